// Running a run's checks on this machine, in lanes side by side.

import { rm } from "node:fs/promises";
import type { Check } from "../../core/model/evidence";
import { cancelledCheck, newCheck } from "../../core/model/items";
import { isPending } from "../../core/proof/standing";
import { checkCommit } from "../../workspace/checks/check-commit";
import { laneSeat } from "../../workspace/checks/execute";
import { logOf } from "../../workspace/checks/logs";
import { shelfOf } from "../../workspace/checks/setup";
import { spareInstall } from "../../workspace/installs";
import { writeReport } from "../delivery/report";
import { type Engine, runOf, until } from "../engine";
import { checkRunnerOf } from "./checks";
import { firstAgentStarted } from "./failures";
import { batchForLane, MAX_LANES } from "./lanes";
import { reuseResults } from "./reuse";
import { saveCheck } from "./saving";

/** `isShared` is set once another lane has been at work beside it. */
type Lane = { checks: Check[]; isShared: boolean; done: Promise<unknown> };

/** Until none waits or, with `once`, only the next batch. */
export async function runChecks(engine: Engine, runId: string, signal: AbortSignal, once = false): Promise<void> {
  const cutShort = (check: Check): boolean => check.seat === null && check.kind === "setup" && isPending(check);
  for (const check of runOf(engine, runId).checks.filter(cutShort))
    await saveCheck(engine, runId, cancelledCheck(check));
  const [lanes, alone, over] = [new Map<number, Lane>(), new Set<string | null>(), new AbortController()];
  const stop = AbortSignal.any([signal, over.signal]);
  const due = (): Check[] => {
    const [run, count] = [runOf(engine, runId), once ? 1 : Math.min(engine.slots.cap, MAX_LANES)];
    if (lanes.size >= count || (run.pausedAt && !run.endedAt)) return [];
    return batchForLane(run, { count, alone, taken: [...lanes.values()].flatMap(({ checks }) => checks) });
  };
  try {
    for (let checks = due(); checks.length > 0 || lanes.size > 0; checks = due()) {
      if (checks.length === 0) {
        const woken = new AbortController();
        const news = until(engine, runId, () => due().length > 0, AbortSignal.any([stop, woken.signal]));
        await Promise.race([news, ...[...lanes.values()].map(({ done }) => done)]).finally(() => woken.abort());
        continue;
      }
      let number = 1;
      while (lanes.has(number)) number++;
      const lane: Lane = { checks, isShared: false, done: Promise.resolve() };
      lanes.set(number, lane);
      if (lanes.size > 1) for (const each of lanes.values()) each.isShared = true;
      lane.done = runLane(engine, runId, { number, lane, alone }, stop).then(() => lanes.delete(number));
      if (once) return void (await lane.done);
    }
  } finally {
    over.abort();
    await Promise.allSettled([...lanes.values()].map(({ done }) => done));
  }
}

type Turn = { number: number; lane: Lane; alone: Set<string | null> };

async function runLane(
  engine: Engine,
  runId: string,
  { number, lane, alone }: Turn,
  signal: AbortSignal,
): Promise<void> {
  await firstAgentStarted(engine, runId, signal);
  await reuseResults(engine, runId, lane.checks);
  const [run, runner] = [runOf(engine, runId), checkRunnerOf(engine, runId)];
  // Two checks may have wanted one port or database, so a failure counts only once it has happened alone.
  async function save(check: Check): Promise<Check> {
    const { id, kind, name, command, commit, claim, status } = check;
    if (!lane.isShared || kind === "setup" || (status !== "failed" && status !== "timed-out"))
      return runner.save(check);
    alone.add(claim);
    await rm(logOf(engine.home, run, check), { force: true });
    return runner.save(newCheck({ id, kind, name, command, commit, claim }));
  }
  const left = lane.checks.filter((check) => runner.isWanted?.(check));
  await checkCommit({ ...runner, save, lane: number }, run, left, signal);
  const after = runOf(engine, runId);
  if (run.closed) await writeReport(engine, runId);
  else if (!after.endedAt && left.length > 0) await spareInstall(shelfOf(engine.home, run, laneSeat(number)), signal);
}
