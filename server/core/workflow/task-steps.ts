// What should be happening to a plan's tasks, and to delegated jobs.

import type { Run, Seat } from "../model/run";
import type { Task } from "../model/task";
import { oraclesOf } from "../model/team";
import { isPlanned, stageOf } from "../plan/planning";
import { finalClaim } from "../proof/ship-gate";
import { MAX_REMINDERS } from "./asks";
import { describeMeter, reachedBy } from "./budget";
import { freePlaces, hasWorker, isSettled, isSpent, nextToMerge, phaseOf } from "./task-state";
import { isIdleWithWorkOwed, queuedFor } from "./work";

export type PlanStep =
  | { type: "start-task" | "review-task" | "return-task" | "complete-task" | "start-job" | "fail-job"; id: string }
  /** Take the next task of the merge queue. */
  | { type: "merge" }
  /** Put the merge of all tasks up for the final checks and review. */
  | { type: "claim-whole" };

export function planSteps(run: Run): PlanStep[] {
  if (!isPlanned(run) || stageOf(run) !== "work") return [];
  if (run.tasks.every(isSettled)) return finalClaim(run) || isChiefBusy(run) ? [] : [{ type: "claim-whole" }];
  const ready = run.tasks.filter((task) => phaseOf(run, task) === "ready");
  const placed = ready.filter((task) => hasWorker(run, task)).slice(0, Math.max(0, freePlaces(run)));
  return [
    ...ready
      .filter((task) => !hasWorker(run, task) || placed.includes(task))
      .map(({ id }): PlanStep => ({ type: "start-task", id })),
    ...run.tasks.flatMap((task) => proofSteps(run, task)),
    ...(nextToMerge(run) ? [{ type: "merge" } as const] : []),
  ];
}

/** It may be about to add a task. */
function isChiefBusy(run: Run): boolean {
  const chief = run.seats.find(({ id }) => id === run.team.chief);
  return chief !== undefined && (chief.state === "working" || queuedFor(run, chief).length > 0);
}

function proofSteps(run: Run, task: Task): PlanStep[] {
  const { id } = task;
  switch (phaseOf(run, task)) {
    case "review": {
      const isSeated = run.seats.some((seat) => seat.task === id && seat.mode === "oracle" && !seat.retired);
      return isSeated || oraclesOf(run.team).length === 0 ? [] : [{ type: "review-task", id }];
    }
    case "refused":
      return isSpent(run, task) ? [] : [{ type: "return-task", id }];
    case "proved":
      return task.type === "write" ? [] : [{ type: "complete-task", id }];
    default:
      return [];
  }
}

export function jobSteps(run: Run): PlanStep[] {
  const open = run.jobs.filter(({ result }) => !result);
  return open.flatMap((job): PlanStep[] => {
    const seat = run.seats.find(({ id }) => id === job.seat);
    if (seat) return jobFailure(run, seat) ? [{ type: "fail-job", id: job.id }] : [];
    const hasPlace = open.filter(({ by }) => by === job.by).indexOf(job) < run.team.limits.jobs;
    return hasPlace ? [{ type: "start-job", id: job.id }] : [];
  });
}

/** A specialist that cannot go on fails its job, and its delegator is told. The owner need not be. */
export function jobFailure(run: Run, seat: Seat): string | null {
  const limit = reachedBy(run, seat).find((meter) => meter.seat === seat.id);
  if (limit) return describeMeter(limit);
  if (seat.trouble && seat.trouble.kind !== "dialog") return seat.trouble.cause;
  return isIdleWithWorkOwed(run, seat) && seat.reminders >= MAX_REMINDERS
    ? "It stopped without giving a result."
    : null;
}
