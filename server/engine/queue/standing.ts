// Reading what the queue's rules need to know, and what the owner sees of the queue.
import type { EntryView, QueueView } from "../../core/api/queue";
import { hasShipped, type Listing } from "../../core/api/summary";
import { dueRows, viewBatch } from "../../core/model/batch";
import { now } from "../../core/model/items";
import { type Entry, Schedule } from "../../core/model/queue";
import type { Run } from "../../core/model/run";
import { explanationOf } from "../../core/proof/account";
import { answerOf, lastLanded } from "../../core/proof/outcome";
import { type Held, holdsOf, passesByItself, type Standing } from "../../core/queue/holds";
import { agentsAtWork, holdsPlace, waitsForOwner } from "../../core/queue/places";
import { needTitle } from "../../core/workflow/need-text";
import { needs } from "../../core/workflow/needs";
import { isMerged } from "../../core/workflow/publishing";
import { findBatch } from "../../store/batches";
import { readDocuments } from "../../store/documents";
import { countEntries, findEntry, startedEntries, waitingEntries } from "../../store/entries";
import { type Engine, findRun } from "../engine";
import { listRuns } from "../runs/lists";
import { readSettings } from "../settings";
import { readCaps, returningRuns, runsInPlay, spentToday } from "./caps";

export function placesTaken(engine: Engine): Standing["places"] {
  return [
    ...returningRuns(engine).map(() => ({ batch: undefined })),
    ...runsInPlay(engine)
      .filter(holdsPlace)
      .map(({ factory }) => ({ batch: factory?.batch?.id })),
    ...[...engine.launching.values()].map(({ batch }) => ({ batch: batch?.id })),
  ];
}

/** For the queue, a run has not ended until its pull request is open. */
export function goingRuns({ active, opening }: Engine): string[] {
  return [...[...active.values()].filter(({ closed }) => !closed).map(({ id }) => id), ...opening];
}

/** The waiting entries in order, each with what it waits for. Those that are being launched are left out. */
export function lineOf(engine: Engine): { entry: Entry; held: Held | null }[] {
  const waiting = waitingEntries(engine.store).filter(({ id }) => !engine.launching.has(id));
  if (waiting.length === 0) return [];
  const holds = holdsOf(waiting, {
    ...{ paused: readSettings(engine).queuePaused, caps: readCaps(engine), spent: spentToday(engine), now: now() },
    places: placesTaken(engine),
    progressOf: remembered((id) => progressOf(engine, id)),
    batchOf: remembered((id) => {
      const batch = findBatch(engine.store, id);
      const due = batch ? dueRows(batch, viewBatch(batch, listRuns(engine, { batch: id })).rows) : [];
      return { due, parallel: batch?.parallel ?? 0 };
    }),
  });
  return waiting.map((entry, index) => ({ entry, held: holds[index] ?? null }));
}

function remembered<Value>(read: (id: string) => Value): (id: string) => Value {
  const known = new Map<string, { value: Value }>();
  return (id) => {
    const found = known.get(id) ?? { value: read(id) };
    known.set(id, found);
    return found.value;
  };
}

export function runOfEntry(engine: Engine, id: string): Run | undefined {
  const runId = findEntry(engine.store, id)?.run;
  return runId ? findRun(engine, runId) : undefined;
}

function progressOf(engine: Engine, id: string): ReturnType<Standing["progressOf"]> {
  const [entry, run] = [findEntry(engine.store, id), runOfEntry(engine, id)];
  if (!entry) return null;
  if (!run) return { goal: entry.goal, hasLanded: false, hasFailed: entry.refusal !== null };
  const hasNothingToLand = hasShipped(run) && Boolean(explanationOf(run) ?? answerOf(run));
  const hasLanded = lastLanded(run) !== null || isMerged(run) || hasNothingToLand;
  return { goal: entry.goal, hasLanded, hasFailed: run.closed && !hasShipped(run) };
}

/** Whether the queue will launch something without the owner. */
export function willLaunch(engine: Engine): boolean {
  return (
    engine.launching.size > 0 ||
    readSchedules(engine).some(({ next }) => next) ||
    lineOf(engine).some(({ held }) => passesByItself(held))
  );
}

export function readSchedules({ store }: Engine): Schedule[] {
  return readDocuments(store, "Schedule", Schedule);
}

export function queueView(engine: Engine, latest?: number): QueueView {
  const going = goingRuns(engine);
  const started = startedEntries(engine.store, going, latest);
  const listings = new Map(
    listRuns(engine, { ids: started.flatMap(({ run }) => run ?? []) }).map((each) => [each.summary.id, each]),
  );
  const left = started.map((entry) => startedView(engine, entry, listings.get(entry.run ?? "")));
  const launching = waitingEntries(engine.store).filter(({ id }) => engine.launching.has(id));
  const runs = runsInPlay(engine);
  return {
    entries: [
      ...left,
      ...launching.map((entry) => waitingView(entry, null)),
      ...lineOf(engine).map(({ entry, held }) => waitingView(entry, held)),
    ],
    ended: countEntries(engine.store, false) - left.filter(({ state }) => state === "running").length,
    paused: readSettings(engine).queuePaused,
    caps: readCaps(engine),
    load: {
      runs: runs.filter(holdsPlace).length,
      agents: agentsAtWork(runs),
      checks: runs.flatMap(({ checks }) =>
        checks.filter(({ kind, status }) => status === "running" && kind !== "setup"),
      ).length,
      cost: spentToday(engine),
    },
    schedules: readSchedules(engine),
  };
}

export function waitingView(
  { id, goal, issue, after, paused, run, input, batch }: Entry,
  held: Held | null,
): EntryView {
  return {
    ...{ id, goal, issue, after, paused, run, repo: input.repo, batch: batch?.id ?? null },
    ...{ state: "waiting", outcome: null, needsOwner: false, hold: null, detail: "Starting…" },
    ...held,
  };
}

export function startedView(engine: Engine, entry: Entry, listing?: Listing): EntryView {
  const view = waitingView(entry, null);
  if (!listing) {
    const detail = entry.refusal?.text ?? "The record of its run is damaged or lost.";
    return { ...view, state: "ended", outcome: "refused", detail };
  }
  const { id, status, line } = listing.summary;
  const run = engine.active.get(id);
  if (run && !run.closed) {
    const [need] = waitsForOwner(run) ? needs(run) : [];
    return { ...view, state: "running", needsOwner: need !== undefined, detail: need ? needTitle(need) : line };
  }
  if (engine.opening.has(id)) return { ...view, state: "running", detail: line };
  const outcome = status === "landed" ? "ship" : status === "running" || status === "paused" ? null : status;
  return { ...view, state: "ended", outcome, detail: line };
}
