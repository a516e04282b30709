// What should be happening to a run's tasks, and to delegated jobs.

import type { Run, Seat } from "../model/run";
import type { Task } from "../model/task";
import { oraclesOf } from "../model/team";
import { MAX_REMINDERS } from "./asks";
import type { Attempt } from "./attempts";
import { describeMeter, reachedBy } from "./budget";
import { graphOf, hasWorker, isGoal, isSettled, taskOfSeat } from "./graph";
import { nextMerge } from "./merge-order";
import { clearedClaim, isDueBack } from "./rework";
import { freePlaces, openAttempts, phaseOf } from "./task-state";
import { isIdleWithWorkOwed, queuedFor } from "./work";

export type TaskStep =
  | { type: "start-task" | "review-task" | "complete-task" | "start-job" | "fail-job"; id: string }
  /** `id` is the claim's. */
  | { type: "return-claim" | "reinstate-claim"; id: string }
  /** Make the merge queue's next move. */
  | { type: "merge" }
  /** Put the merge of all parts up for the final checks and review. */
  | { type: "claim-whole" };

export function taskSteps(run: Run): TaskStep[] {
  const graph = graphOf(run).filter((task) => !isSettled(task));
  const ready = graph.filter((task) => phaseOf(run, task) === "ready");
  const placed = ready.filter((task) => hasWorker(run, task)).slice(0, Math.max(0, freePlaces(run)));
  return [
    ...ready.filter((task) => !hasWorker(run, task) || placed.includes(task)).flatMap((task) => startSteps(run, task)),
    ...graph.flatMap((task) => [
      ...reviewerSteps(run, task),
      ...openAttempts(run, task).flatMap((attempt) => reworkSteps(run, attempt)),
      ...(task.type !== "write" && phaseOf(run, task) === "proved"
        ? [{ type: "complete-task", id: task.id } as const]
        : []),
    ]),
    ...(nextMerge(run) ? [{ type: "merge" } as const] : []),
  ];
}

function startSteps(run: Run, task: Task): TaskStep[] {
  if (!isGoal(task)) return [{ type: "start-task", id: task.id }];
  return isChiefBusy(run) ? [] : [{ type: "claim-whole" }];
}

/** It may be about to add a task. */
function isChiefBusy(run: Run): boolean {
  const chief = run.seats.find(({ id }) => id === run.team.chief);
  return chief !== undefined && (chief.state === "working" || queuedFor(run, chief).length > 0);
}

function reviewerSteps(run: Run, task: Task): TaskStep[] {
  if (phaseOf(run, task) !== "review" || oraclesOf(run.team).length === 0) return [];
  const isSeated = run.seats.some(
    (seat) => seat.mode === "oracle" && !seat.retired && taskOfSeat(run, seat)?.id === task.id,
  );
  return isSeated ? [] : [{ type: "review-task", id: task.id }];
}

function reworkSteps(run: Run, attempt: Attempt): TaskStep[] {
  if (attempt.standing) return isDueBack(run, attempt) ? [{ type: "return-claim", id: attempt.standing.id }] : [];
  const cleared = clearedClaim(run, attempt);
  return cleared ? [{ type: "reinstate-claim", id: cleared.id }] : [];
}

export function jobSteps(run: Run): TaskStep[] {
  const open = run.jobs.filter(({ result }) => !result);
  return open.flatMap((job): TaskStep[] => {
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
