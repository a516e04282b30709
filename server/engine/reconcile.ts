// Carries out `nextSteps` after every change, and once at start-up, which is all that recovery takes.

import { setTimeout as delay } from "node:timers/promises";
import { nextSteps, type Step } from "../core/next-steps";
import { awaitQuota, watchBudget } from "./budget";
import { runChecks } from "./checks";
import { reinstateClaim, returnClaim } from "./claims";
import { closeRun, endRun } from "./ending";
import { type Engine, runOf } from "./engine";
import { runSeat } from "./seat-program";
import { prepareSeat } from "./seat-worktree";
import { remind } from "./seats";

/** A step that throws (on a full disk, say) is tried again after this long. */
const RETRY_MS = 2000;

type Running = { abort: AbortController; done: Promise<unknown> };

/** Gives the function that stops it. Agents go on; checks are ended, and run again at the next start. */
export function reconcileRuns(engine: Engine): () => Promise<void> {
  const jobs = new Map<string, Running>();
  let stopped = false;

  function reconcile(runId: string): void {
    for (const step of stopped ? [] : nextSteps(runOf(engine, runId))) {
      const key = `${runId}/${step.type}/${"seat" in step ? step.seat : ""}`;
      if (jobs.has(key)) continue;
      const abort = new AbortController();
      const others = [...jobs].filter(([other]) => other.startsWith(`${runId}/`)).map(([, job]) => job);
      const done = (step.type === "close" ? cancel(others) : Promise.resolve())
        .then(() => carryOut(engine, runId, step, abort.signal))
        .catch(async (error: unknown) => {
          if (abort.signal.aborted) return;
          console.error(`Muster could not ${step.type} in the run ${runId}, and will try again:`, error);
          await delay(RETRY_MS);
        })
        .finally(() => {
          jobs.delete(key);
          reconcile(runId);
        });
      jobs.set(key, { abort, done });
    }
  }

  engine.events.on("event", ({ runId }) => reconcile(runId));
  for (const runId of engine.runs.keys()) reconcile(runId);
  return async () => {
    stopped = true;
    await Promise.all([...engine.previews.values()].map(({ stop }) => stop()));
    await cancel([...jobs.values()]);
  };
}

async function cancel(jobs: Running[]): Promise<void> {
  for (const job of jobs) job.abort.abort();
  await Promise.all(jobs.map((job) => job.done));
}

function carryOut(engine: Engine, runId: string, step: Step, signal: AbortSignal): Promise<unknown> {
  switch (step.type) {
    case "prepare-seat":
      return prepareSeat(engine, { runId, seat: step.seat }, step.work, signal);
    case "run-seat":
      return runSeat(engine, { runId, seat: step.seat }, signal);
    case "remind":
      return remind(engine, { runId, seat: step.seat });
    case "await-quota":
      return awaitQuota(engine, { runId, seat: step.seat }, signal);
    case "watch-budget":
      return watchBudget(engine, runId, signal);
    case "run-checks":
      return runChecks(engine, runId, signal);
    case "return-claim":
      return returnClaim(engine, runId);
    case "reinstate-claim":
      return reinstateClaim(engine, runId);
    case "end":
      return endRun(engine, runId);
    case "close":
      return closeRun(engine, runId);
  }
}
