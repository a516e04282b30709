// Carries out `nextSteps` after every change, and once at start-up, which is all that recovery takes.

import { setTimeout as delay } from "node:timers/promises";
import { messageOf } from "../core/errors";
import type { Change } from "../core/model/change";
import { byId, now } from "../core/model/items";
import type { Run } from "../core/model/run";
import { graphOf } from "../core/workflow/graph";
import { nextSteps, type Step } from "../core/workflow/next-steps";
import type { WorktreeOf } from "../core/workflow/seats";
import { assertUnobstructed, diskOrRepoProblem } from "../workspace/obstacles";
import { mutateNext } from "./checks/mutating";
import { resumeCleanUps, settleLanding } from "./delivery/landing";
import { catchUpBranches } from "./delivery/target";
import { commit, type Engine, runOf } from "./engine";
import { dispatchChecks } from "./remote/dispatch";
import { watchBudget } from "./runs/budget";
import { closeRun, ended } from "./runs/ending";
import { clearSeat, seatRenewed, stopSeat, withSeat } from "./seats/ending";
import { askReminded } from "./seats/messages";
import { runSeat } from "./seats/program";
import { awaitQuota } from "./seats/provider-errors";
import { watchWorktrees } from "./seats/recovery";
import { wakeSeat } from "./seats/resting";
import { watchCommands } from "./seats/running";
import { seatReminded } from "./seats/seats";
import { takeOver } from "./seats/takeover";
import { prepareSeat } from "./seats/worktree";
import { chooseAttempt, runOtherTests } from "./tasks/attempts";
import { reinstated, returnClaim } from "./tasks/claim-returns";
import { examineClaim } from "./tasks/examined-claims";
import { returnExam } from "./tasks/exams";
import { jobFailed, jobStarted } from "./tasks/jobs";
import { claimWhole, mergeNext } from "./tasks/merge-queue";
import { reviewerSeated, taskCompleted, taskStarted } from "./tasks/tasks";
import { verdictSettled } from "./tasks/verdicts";

/** A step that throws is tried again after this long. */
const RETRY_MS = 2000;
/** After so many failures in a row the owner is shown the cause, and after so many an unattended run ends. */
const FAILURES = { shown: 2, fatal: 8 };
/** A step that ran for this long before it failed starts a new count. */
const HEALTHY_MS = 10 * 60_000;

type Running = { abort: AbortController; done: Promise<unknown> };

/** Gives the function that stops it. Agents go on; checks are ended, and run again at the next start. */
export function reconcileRuns(engine: Engine): () => Promise<void> {
  const underWay = new Map<string, Running>();
  const failures = new Map<string, number>();
  let stopped = false;

  async function failed(key: string, runId: string, step: Step, error: unknown): Promise<void> {
    if (diskOrRepoProblem(engine.home, runOf(engine, runId))) return;
    const count = (failures.get(key) ?? 0) + 1;
    const cause = `Muster's step "${step.type}" keeps failing: ${messageOf(error)}`;
    failures.set(key, count);
    if (count === 1) console.error(`Muster could not ${step.type} in the run ${runId}, and will try again:`, error);
    if (count >= FAILURES.shown)
      engine.faults.set(key, {
        runId,
        error: cause,
        fix: "Put that right, and it goes on by itself; or stop the run.",
      });
    if (count < FAILURES.fatal) return;
    const change: Change = { event: { type: "run.failed", text: cause }, facts: { endedAt: now(), failure: cause } };
    await commit(engine, { runId }, ({ unattended, endedAt }) => (unattended && !endedAt ? change : null)).catch(
      console.error,
    );
  }

  function reconcile(runId: string): void {
    for (const step of stopped ? [] : nextSteps(runOf(engine, runId))) {
      const key = `${runId}/${step.type}/${subjectOf(step)}`;
      if (underWay.has(key)) continue;
      const [abort, startedAt] = [new AbortController(), Date.now()];
      const others = [...underWay].filter(([other]) => other.startsWith(`${runId}/`)).map(([, each]) => each);
      const done = (step.type === "close" ? cancel(others) : Promise.resolve())
        .then(async () => {
          if (step.type !== "close" && step.type !== "stop-seat") assertUnobstructed(engine.home, runOf(engine, runId));
          await carryOut(engine, runId, step, abort.signal);
          failures.delete(key);
        })
        .catch(async (error: unknown) => {
          if (abort.signal.aborted) return;
          if (Date.now() - startedAt > HEALTHY_MS) failures.delete(key);
          await failed(key, runId, step, error);
          await delay(RETRY_MS);
        })
        .finally(() => {
          abort.abort();
          underWay.delete(key);
          reconcile(runId);
          if (!underWay.has(key) || !failures.has(key)) engine.faults.delete(key);
        });
      underWay.set(key, { abort, done });
    }
  }

  engine.events.on("event", ({ runId }) => reconcile(runId));
  for (const runId of engine.active.keys()) reconcile(runId);
  void catchUpBranches(engine);
  resumeCleanUps(engine).catch(console.error);
  return async () => {
    stopped = true;
    await Promise.all([...engine.previews.values()].map(({ stop }) => stop()));
    await cancel([...underWay.values()]);
  };
}

async function cancel(underWay: Running[]): Promise<void> {
  for (const each of underWay) each.abort.abort();
  await Promise.all(underWay.map((each) => each.done));
}

function carryOut(engine: Engine, runId: string, step: Step, signal: AbortSignal): Promise<unknown> {
  switch (step.type) {
    case "prepare-seat":
      return withSeat(engine, { runId, seat: step.seat }, () =>
        prepareSeat(engine, { runId, seat: step.seat }, step.work, signal),
      );
    case "run-seat":
      return runSeat(engine, { runId, seat: step.seat }, signal);
    case "stop-seat":
      return stopSeat(engine, { runId, seat: step.seat }, signal);
    case "wake-seat":
      return wakeSeat(engine, { runId, seat: step.seat });
    case "take-over":
      return takeOver(engine, { runId, seat: step.seat });
    case "clear-seat":
      return clearSeat(engine, { runId, seat: step.seat });
    case "merge":
      return mergeNext(engine, runId);

    case "claim-whole":
      return claimWhole(engine, runId);
    case "await-quota":
      return awaitQuota(engine, { runId, seat: step.seat }, signal);
    case "watch-run":
      return Promise.race([
        watchBudget(engine, runId, signal),
        watchWorktrees(engine, runId, signal),
        watchCommands(engine, runId, signal),
      ]);
    case "run-checks":
      return dispatchChecks(engine, runId, signal);
    case "mutate":
      return mutateNext(engine, runId, signal);
    case "return-claim":
      return returnClaim(engine, { runId }, step.id);
    case "return-exam":
      return returnExam(engine, runId);
    case "examine-claim":
      return examineClaim(engine, runId, step.id);
    case "run-other-tests":
      return runOtherTests(engine, runId, step.id);
    case "choose-attempt":
      return chooseAttempt(engine, runId);
    case "settle-landing":
      return settleLanding(engine, runId);

    case "close":
      return closeRun(engine, runId);
    default:
      return commit(engine, { runId }, (run) => {
        const isDue = nextSteps(run).some((due) => due.type === step.type && subjectOf(due) === subjectOf(step));
        return isDue ? changeFor(run, step, engine.home.worktree) : null;
      });
  }
}

function subjectOf(step: Step): string {
  return "seat" in step ? step.seat : "id" in step ? step.id : "";
}

/** The change that a step comes to; null for one that has work to do outside the run's record. */
export function changeFor(run: Run, step: Step, worktreeOf: WorktreeOf): Change | null {
  switch (step.type) {
    case "end":
      return ended(run);
    case "remind":
      return seatReminded(run, byId(run.seats, step.seat, "seat"));
    case "renew-seat":
      return seatRenewed(run, byId(run.seats, step.seat, "seat"), worktreeOf);
    case "chase":
      return askReminded(run, byId(run.messages, step.id, "message"));
    case "start-task":
      return taskStarted(run, byId(run.tasks, step.id, "task"), worktreeOf);
    case "review-task":
      return reviewerSeated(run, byId(graphOf(run), step.id, "task"), worktreeOf);
    case "complete-task":
      return taskCompleted(run, byId(run.tasks, step.id, "task"));
    case "reinstate-claim":
      return reinstated(run, byId(run.claims, step.id, "claim"));
    case "settle-verdict":
      return verdictSettled(byId(run.verdicts, step.id, "verdict"));
    case "start-job":
      return jobStarted(run, byId(run.jobs, step.id, "job"), worktreeOf);
    case "fail-job":
      return jobFailed(run, byId(run.jobs, step.id, "job"));
    default:
      return null;
  }
}
