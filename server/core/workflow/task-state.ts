// Where each task stands, read off its attempts.

import type { Run } from "../model/run";
import type { Task } from "../model/task";
import { failuresOf } from "../proof/claim-state";
import type { Attempt } from "./attempts";
import { leadingAttempt, phaseOfAttempt, standingClaim } from "./attempts";
import { contendersAt } from "./contenders";
import { isGoal, isSettled, waitsFor } from "./graph";
import { isSpent, whyReturned } from "./rework";

export type Phase =
  /** Not started: for the plan or its dependencies, for the owner, for the chief, or for a free place. */
  | "waiting"
  | "decision"
  | "unassigned"
  | "ready"
  | "working"
  | "checking"
  | "review"
  /** Its proof has failed, and it has not gone back yet. */
  | "refused"
  /** Proved on its own. A part that writes waits in the merge queue, and is `merging` while its merge is checked. */
  | "proved"
  | "merging"
  | "blocked"
  | "done"
  | "dropped";

export function phaseOf(run: Run, task: Task): Phase {
  if (isSettled(task)) return task.dropped ? "dropped" : "done";
  if (task.blocked !== null) return "blocked";
  if (run.tasks.length === 0 || waitsFor(run, task).length > 0) return "waiting";
  if (task.type === "decision") return "decision";
  const attempt = leadingAttempt(run, task);
  if (attempt.standing || attempt.seat) return phaseOfAttempt(run, attempt);
  return task.handed ? "ready" : "unassigned";
}

/** The attempts that may move on. One that is blocked, or waits for another task, stands still. */
export function openAttempts(run: Run, task: Task): Attempt[] {
  const isHeld = isSettled(task) || task.blocked !== null || waitsFor(run, task).length > 0;
  return isHeld ? [] : contendersAt(run, task);
}

/** How many more tasks may start. One that waits for the owner holds no place. */
export function freePlaces(run: Run): number {
  const active = run.tasks.filter(
    (task) => task.seat && !isSettled(task) && task.blocked === null && !isSpent(run, task),
  );
  return (run.team.limits.parallel ?? Infinity) - active.length;
}

/** Where a task stands, to follow its id: "waits for T001". */
export function describeTask(run: Run, task: Task): string {
  const claim = standingClaim(run, task);
  const failed = claim ? failuresOf(run, claim).map(({ name }) => `"${name}"`) : [];
  const words: Record<Phase, string> = {
    waiting: `waits for ${waitsFor(run, task).join(", ")}`,
    decision: "waits for the owner's decision",
    unassigned: "waits to be handed out",
    ready: "waits for a free place",
    working: `is not claimed yet${lastReturn(run, task)}`,
    checking: "is being checked",
    review: "waits for its review",
    refused:
      failed.length > 0
        ? `failed ${failed.join(", ")}${claim?.scope === "merge" ? " once merged" : ""}`
        : "failed its review",
    proved: isGoal(task) ? "is proved" : "waits in the merge queue",
    merging: "is being checked on top of the tasks before it",
    blocked: `is blocked: ${task.blocked}`,
    done: "is complete",
    dropped: "was dropped by the owner",
  };
  return words[phaseOf(run, task)];
}

function lastReturn(run: Run, task: Task): string {
  const claim = run.claims.findLast((each) => each.task === task.id);
  if (!claim?.returnedBy) return "";
  const merged = claim.scope === "merge" && claim.returnedBy === "checks" ? " on top of the tasks before it" : "";
  return `; its last claim went back because ${whyReturned(run, claim)}${merged}`;
}
