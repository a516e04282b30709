// Attempts: the tries at a task, which may go on side by side. Each is read off the seats and claims that have its number.

import type { Claim } from "../model/evidence";
import type { Run, Seat } from "../model/run";
import type { Joined, Task } from "../model/task";
import { phaseOfClaim } from "../proof/claim-state";
import { goalTask, isGoal, isSettled, taskOf, taskOfSeat } from "./graph";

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

export function attemptsAt(run: Run, task: Task): [Attempt, ...Attempt[]] {
  const attempt = (number: number, seat: string | null): Attempt => {
    const claims = run.claims.filter((claim) => claim.task === task.id && claim.attempt === number && !claim.past);
    const last = claims.at(-1);
    const stands = last && !last.returnedBy && !(isGoal(task) && isBuiltOn(run, last));
    return { task, number, seat, claims, standing: stands ? last : undefined };
  };
  const further = run.seats.filter(
    (seat) => seat.attempt > 1 && seat.task === task.id && (!seat.retired || isSettled(task)),
  );
  return [attempt(1, task.seat), ...further.map((seat) => attempt(seat.attempt, seat.id))];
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

const FURTHEST_FIRST = ["merging", "proved", "review", "checking", "working", "refused"];

/** The one that is furthest along, and of equals the first to have claimed. Its task stands where it does. */
export function leadingAttempt(run: Run, task: Task): Attempt {
  const [first, ...further] = attemptsAt(run, task);
  const rank = (attempt: Attempt): number => {
    const phase = phaseOfAttempt(run, attempt);
    const isInQueue = attempt.standing?.merged || (attempt.standing?.scope === "merge" && phase !== "refused");
    return isInQueue ? -1 : FURTHEST_FIRST.indexOf(phase);
  };
  const age = ({ claims }: Attempt): number => {
    const last = claims.at(-1);
    return last ? run.claims.indexOf(last) : run.claims.length;
  };
  return further.reduce(
    (best, other) => ((rank(other) - rank(best) || age(other) - age(best)) < 0 ? other : best),
    first,
  );
}

export function standingClaim(run: Run, task: Task): Claim | undefined {
  return leadingAttempt(run, task).standing;
}

/** What its next claim must hold. */
export function joinedIn({ task, claims }: Attempt): Joined | null {
  return claims.at(-1)?.joined ?? task.joined;
}
