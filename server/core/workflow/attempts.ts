// Attempts: the tries at a task. A goal may have several, side by side. Each is read off the seats and claims that have its number.

import type { Claim } from "../model/evidence";
import { lookupBy } from "../model/lookup";
import type { Run, Seat } from "../model/run";
import type { Joined, Task } from "../model/task";
import { phaseOfClaim } from "../proof/claim-state";
import { goalTask, isGoal, taskOf, taskOfSeat } from "./graph";

export type Attempt = {
  task: Task;
  number: number;
  /** Null before it has started, and if Muster claims for the task. A handover gives the attempt another seat. */
  seat: string | null;
  /** Oldest first, without those that have landed. */
  claims: Claim[];
  /** Its latest claim, unless that was sent back or more work was merged on top of it. */
  standing: Claim | undefined;
};

const claimsByTask = lookupBy<Claim>(({ task }) => task);

export function attemptsAt(run: Run, task: Task): [Attempt, ...Attempt[]] {
  const attempt = (number: number, seat: string | null): Attempt => {
    const claims = claimsByTask(run.claims, task.id).filter((claim) => claim.attempt === number && !claim.past);
    const last = claims.at(-1);
    const stands = last && !last.returnedBy && !(isGoal(task) && isBuiltOn(run, last));
    return { task, number, seat, claims, standing: stands ? last : undefined };
  };
  const further = (isGoal(task) && run.attempts?.agents.slice(1)) || [];
  return [attempt(1, task.seat), ...further.map((seat, index) => attempt(index + 2, seat))];
}

function isBuiltOn(run: Run, claim: Claim): boolean {
  return run.claims.findLastIndex(({ merged }) => merged) > run.claims.indexOf(claim);
}

export function attemptOfSeat(run: Run, seat: Seat): Attempt | undefined {
  const task = taskOfSeat(run, seat);
  return task && attemptsAt(run, task).find((attempt) => attempt.seat === seat.id);
}

export function attemptOfClaim(run: Run, claim: Claim): Attempt {
  const attempts = attemptsAt(run, taskOf(run, claim.task) ?? goalTask(run));
  return attempts.find(({ number }) => number === claim.attempt) ?? attempts[0];
}

export function phaseOfAttempt(run: Run, { standing }: Attempt): ReturnType<typeof phaseOfClaim> | "working" {
  return standing ? phaseOfClaim(run, standing) : "working";
}

/** The one that the run puts forward. Its task stands where it does. */
export function leadingAttempt(run: Run, task: Task): Attempt {
  const attempts = attemptsAt(run, task);
  return attempts.find(({ number }) => number === run.attempts?.lead) ?? attempts[0];
}

/** In a run with several attempts, the one that this seat makes or is a specialist of. */
export function attemptServedBy(run: Run, seat: string | null): number | undefined {
  if (!run.attempts || seat === null) return undefined;
  const job = run.jobs.find((each) => each.seat === seat);
  return job ? attemptServedBy(run, job.by) : run.attempts.agents.indexOf(seat) + 1 || undefined;
}

/** They serve different attempts, so neither may learn anything of the other's work. */
export function areRivals(run: Run, seat: string | null, other: string | null): boolean {
  const [own, theirs] = [attemptServedBy(run, seat), attemptServedBy(run, other)];
  return own !== undefined && theirs !== undefined && own !== theirs;
}

export function standingClaim(run: Run, task: Task): Claim | undefined {
  return leadingAttempt(run, task).standing;
}

/** What its next claim must hold. */
export function joinedIn({ task, claims }: Attempt): Joined | null {
  return claims.at(-1)?.joined ?? task.joined;
}
