// What the owner reads.

import type { HomeQuery } from "../../core/api/inputs";
import { type Lane, timelineOf } from "../../core/api/timeline";
import type { Diff, Fault, HomeView, Output, RunResult, RunView } from "../../core/api/views";
import { wordedRun } from "../../core/api/worded-run";
import { Problem } from "../../core/errors";
import type { Call } from "../../core/model/call";
import type { RunEvent } from "../../core/model/event";
import { byId } from "../../core/model/items";
import type { Run } from "../../core/model/run";
import { diffBaseOf } from "../../core/proof/claim-state";
import { workOf } from "../../core/proof/exam";
import { headCommit } from "../../core/proof/head";
import { attemptOfSeat, joinedIn } from "../../core/workflow/attempts";
import { isGoal } from "../../core/workflow/graph";
import { awaitsPush } from "../../core/workflow/publishing";
import { maskKnown } from "../../policy/secrets";
import { readCalls } from "../../store/calls";
import { readEvents } from "../../store/events";
import { countRuns, countWaiting, reposWithRuns } from "../../store/run-lists";
import { lackOfRoom } from "../../system/disk";
import { logOf } from "../../workspace/checks/logs";
import { readLog } from "../../workspace/command";
import { orNull } from "../../workspace/git";
import { diff, missingRepository } from "../../workspace/repository";
import { secretsOf } from "../../workspace/sandbox/confine";
import { baselineOf, currentTree } from "../../workspace/snapshot";
import { openWorktree } from "../../workspace/worktrees";
import { withNoteMasked } from "../calls/audit";
import { damageFaults } from "../damage";
import { resultOf } from "../delivery/report";
import { type Engine, runOf, until } from "../engine";
import { allNeeds, listManyRuns, listRuns, openNeeds } from "./lists";

/** The ended runs whose needs one page of Home holds. */
const ENDED_NEEDING = 20;
const RECENT_CALLS = 200;
const OUTPUT_PIECE = 256 * 1024;
const EVENT_PAGE = 1000;

/** The needs are those of every run. With a `limit`, those of ended runs come in pages too, and only of the run with the `id`. */
export async function homeView(
  engine: Engine,
  dir: string,
  { limit, offset, needsOffset = 0, ...filter }: HomeQuery,
): Promise<HomeView> {
  const { store } = engine;
  const runs = (await listManyRuns(engine, filter, { limit, offset })).map(({ summary }) => summary);
  if (limit === undefined) return { dir, needs: await allNeeds(engine), runs };
  const [named, shown] = [{ id: filter.id }, Math.min(limit, ENDED_NEEDING)];
  const needs = openNeeds(engine, named, { limit: shown, offset: needsOffset });
  const needing = listRuns(engine, { ids: needs.map(({ runId }) => runId) }).map(({ summary }) => summary);
  const more = Math.max(0, countWaiting(store, named) - needsOffset - shown);
  return { dir, needs, runs, total: countRuns(store, filter), needing, more, repos: reposWithRuns(store) };
}

export function faultsOf(engine: Engine): Fault[] {
  const { home, active, faults } = engine;
  const repos = new Set([...active.values()].flatMap(({ repo, closed }) => (closed ? [] : repo)));
  const full = lackOfRoom(home.root, ...repos);
  const obstacles = full ? [full] : [...repos].flatMap((repo) => missingRepository(repo) ?? []);
  const told = obstacles.map(({ message, fix }) => ({ runId: null, error: message, fix }));
  return [...told, ...(full ? [] : faults.values()), ...damageFaults(engine)];
}

export function runView(engine: Engine, runId: string): RunView {
  return {
    run: wordedRun(runOf(engine, runId)),
    report: engine.home.report(runId),
    preview: engine.previews.get(runId)?.view ?? null,
  };
}

export function recentCalls(engine: Engine, runId: string): Call[] {
  const run = runOf(engine, runId);
  return readCalls(engine.store, runId, RECENT_CALLS).map((call) => withNoteMasked(call, run));
}

export function timelineView(engine: Engine, runId: string): Lane[] {
  const { store } = engine;
  return timelineOf(runOf(engine, runId), readCalls(store, runId), Date.now(), readEvents(store, { runId }));
}

export function eventsAfter(engine: Engine, after: number): RunEvent[] {
  return readEvents(engine.store, { after, limit: EVENT_PAGE });
}

/** Waits for an event after the given number, unless the run is over and has nothing to push. The result comes with the last page. */
export async function followRun(
  engine: Engine,
  runId: string,
  after: number,
  signal: AbortSignal,
): Promise<{ events: RunEvent[]; result: RunResult | null }> {
  for (;;) {
    const run = runOf(engine, runId);
    const events = readEvents(engine.store, { runId, after, limit: EVENT_PAGE });
    if (run.closed && !awaitsPush(run) && events.length < EVENT_PAGE) return { events, result: resultOf(engine, run) };
    if (events.length > 0) return { events, result: null };
    await until(engine, runId, (latest) => latest !== run, signal);
  }
}

/** Of the head commit, of the latest claim of a task or an attempt or, while a seat has one, of its worktree as it is now. */
export async function diffView(
  engine: Engine,
  runId: string,
  of: { seat?: string; task?: string; attempt?: number },
): Promise<Diff> {
  const run = runOf(engine, runId);
  if (of.attempt !== undefined) return attemptDiff(run, of.attempt);
  const seat = of.seat === undefined ? undefined : byId(run.seats, of.seat, "seat");
  const task = of.task === undefined ? seat?.task : byId(run.tasks, of.task, "task").id;
  const claim = run.claims.findLast((each) => each.task === task);
  const worktree = seat?.commit && (await openWorktree(run.repo, seat.worktree).catch(orNull));
  // An update that conflicts has put the target's commits into its author's worktree.
  const attempt = seat && attemptOfSeat(run, seat);
  const isMerging = attempt && isGoal(attempt.task) && joinedIn(attempt);
  const from = (isMerging && run.nextBase) || (claim ? diffBaseOf(run, claim) : (seat?.from ?? run.base));
  const to =
    seat && worktree
      ? await currentTree(worktree, baselineOf(run, seat))
      : (claim?.commit ?? (task ? from : headCommit(run)));
  return maskKnown(await diff(run.repo, from, to), secretsOf(run));
}

async function attemptDiff(run: Run, number: number): Promise<Diff> {
  const claim = run.claims.findLast(({ attempt, scope }) => attempt === number && scope === "run");
  if (!claim)
    throw new Problem(`This run has no claim of an attempt ${number}.`, "Choose another attempt.", "not-found");
  return maskKnown(await diff(run.repo, diffBaseOf(run, claim), workOf(claim)), secretsOf(run));
}

export function outputView(engine: Engine, runId: string, checkId: string, from: number): Promise<Output> {
  const run = runOf(engine, runId);
  return readLog(logOf(engine.home, run, byId(run.checks, checkId, "check")), from, OUTPUT_PIECE);
}
