// What has happened since the owner last looked.
import { type Digest, type MorningView, Standing } from "../../core/api/morning";
import { now } from "../../core/model/items";
import type { Need } from "../../core/model/need";
import type { Run } from "../../core/model/run";
import type { Settings } from "../../core/model/settings";
import { headCommit } from "../../core/proof/head";
import { digestOf, standingOf } from "../../report/digest";
import { countEntries, refusedSince } from "../../store/entries";
import { unattendedEvents } from "../../store/events";
import { countWaiting, settledSince } from "../../store/run-lists";
import { orNull } from "../../workspace/git";
import { sizeOfChange } from "../../workspace/repository";
import { type Engine, findRun } from "../engine";
import { startedView } from "../queue/standing";
import { listRuns, openNeeds } from "../runs/lists";
import { readSettings, writeSettings } from "../settings";

const HOUR_MS = 3_600_000;
/** Each is loaded whole, and the engine keeps few more than this in memory. */
const MOST_RUNS = 40;
/** Of the runs that need the owner, and of those that have settled, the page chooses among so many of the latest. */
const RANKED_RUNS = 200;

/** Looks that are less than an hour apart are one visit, so a reload loses nothing. The first visit shows a day. */
export function sinceOf(look: Settings["look"], at: number): string {
  if (!look) return new Date(at - 24 * HOUR_MS).toISOString();
  return at - Date.parse(look.at) < HOUR_MS ? look.since : look.at;
}

export async function noteLook(engine: Engine): Promise<{ since: string }> {
  const since = sinceOf(readSettings(engine).look, Date.now());
  await writeSettings(engine, { look: { at: now(), since } });
  return { since };
}

export async function morningView(engine: Engine, given?: string): Promise<MorningView> {
  const since = given ? new Date(given).toISOString() : sinceOf(readSettings(engine).look, Date.now());
  const open = new Map<string, Need[]>();
  for (const need of openNeeds(engine, {}, { limit: RANKED_RUNS }))
    open.set(need.runId, [...(open.get(need.runId) ?? []), need]);
  const settled = settledSince(engine.store, since, RANKED_RUNS);
  const unranked = Math.max(0, countWaiting(engine.store, {}) - RANKED_RUNS) + settled.count - settled.ids.length;
  const ranked = listRuns(engine, { ids: [...engine.active.keys(), ...open.keys(), ...settled.ids] }).map(
    ({ summary: { id, startedAt, endedAt } }) => ({
      ...{ id, startedAt, isNews: !endedAt || endedAt >= since },
      rank: Standing.options.indexOf(standingOf(endedAt, open.get(id) ?? [])),
    }),
  );
  // What the owner has left lying for long makes way for the news.
  const shown = ranked
    .sort((a, b) => Number(b.isNews) - Number(a.isNews) || a.rank - b.rank || b.startedAt.localeCompare(a.startedAt))
    .slice(0, MOST_RUNS)
    .sort((a, b) => a.rank - b.rank || a.startedAt.localeCompare(b.startedAt));
  const runs: Digest[] = [];
  for (const { id } of shown) {
    const run = findRun(engine, id);
    if (run) runs.push(await digestFor(engine, run));
  }
  const refused = refusedSince(engine.store, since, MOST_RUNS);
  return {
    ...{ since, runs, more: unranked + ranked.length - shown.length, waiting: countEntries(engine.store, true) },
    refused: refused.entries.map((entry) => startedView(engine, entry)),
    ...(refused.count > MOST_RUNS && { moreRefused: refused.count - MOST_RUNS }),
  };
}

/** The page asks after every event of every run, and a run is never changed in place. */
const known = new WeakMap<Run, Digest>();

export async function digestFor(engine: Engine, run: Run): Promise<Digest> {
  const head = headCommit(run);
  const digest = known.get(run) ?? {
    ...digestOf(run, unattendedEvents(engine.store, run.id)),
    size: head === run.base ? null : await sizeOfChange(run.repo, run.base, head).catch(orNull),
  };
  known.set(run, digest);
  return digest;
}
