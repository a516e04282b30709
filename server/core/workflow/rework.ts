// When a claim goes back to its author, and when it goes to the owner instead.

import type { Claim } from "../model/evidence";
import type { Run } from "../model/run";
import type { Task } from "../model/task";
import { MUSTER } from "../model/team";
import { checksState, leavesOldFailures, phaseOfClaim } from "../proof/claim-state";
import type { Attempt } from "./attempts";
import { phaseOfAttempt } from "./attempts";
import { cleanAttempts, contendersAt, isContested } from "./contenders";
import { isSettled } from "./graph";

export const RETURNED = {
  checks: "the checks failed",
  oracle: "the review failed",
  owner: "the owner wants more",
  conflict: "it conflicts with the completed tasks",
} as const;

/** A round of its pull request sends a claim back as the owner's follow-up does. */
export function isReturnedForForge({ claims, followUps }: Run, { returnedBy, at, task, attempt }: Claim): boolean {
  const next = claims.find((each) => each.at > at && each.task === task && each.attempt === attempt);
  const followUp = followUps.find((each) => each.at > at && (!next || each.at < next.at));
  return returnedBy === "owner" && followUp?.from === "forge";
}

/** Empty for a claim that has not gone back. */
export function whyReturned(run: Run, claim: Claim): string {
  if (isReturnedForForge(run, claim)) return "its pull request needs more";
  return claim.returnedBy ? RETURNED[claim.returnedBy] : "";
}

function sinceOwnerReturned({ claims }: Attempt): Claim[] {
  return claims.slice(claims.findLastIndex(({ returnedBy }) => returnedBy === "owner") + 1);
}

/** Rounds of rework since the owner last sent it back. A conflict or an old failure is nobody's fault, so it is none. */
export function roundsUsed(attempt: Attempt): number {
  return sinceOwnerReturned(attempt).filter(({ returnedBy, free }) => returnedBy && returnedBy !== "conflict" && !free)
    .length;
}

/** The goal may or may not be to mend the tests that failed on the base, so the author hears of them at no cost first. */
export function isDueBack(run: Run, attempt: Attempt): boolean {
  const { standing: claim, seat } = attempt;
  const { rounds } = run.team.limits;
  if (!claim || phaseOfClaim(run, claim) !== "refused") return false;
  // After a FAIL the oracle goes down the ranking, which costs less than rework.
  if (isContested(run) && checksState(run, claim) === "met" && cleanAttempts(run).length > 0) return false;
  if (!leavesOldFailures(run, claim)) return roundsUsed(attempt) < rounds;
  // With no author it would take a new task and a new agent, which the owner's click may save.
  if (!seat && !run.unattended) return false;
  const told = sinceOwnerReturned(attempt).filter(({ free }) => free);
  return told.length < rounds && !told.some(({ commit }) => commit === claim.commit);
}

/** Every attempt at it is refused, and none goes back. */
export function isSpent(run: Run, task: Task): boolean {
  return (
    !isSettled(task) &&
    contendersAt(run, task).every((attempt) => phaseOfAttempt(run, attempt) === "refused" && !isDueBack(run, attempt))
  );
}

/** A claim that the checks sent back stands again once they are met, by an excuse or another run. */
export function clearedClaim(run: Run, { claims, seat }: Attempt): Claim | undefined {
  const claim = claims.at(-1);
  const isAuthors = seat !== null && (claim?.seat === seat || claim?.seat === MUSTER);
  const isReturned = claim?.returnedBy === "checks" && claim.scope !== "merge";
  return isAuthors && isReturned && checksState(run, claim) === "met" ? claim : undefined;
}

/** The claim that the owner can send back: one that stands, or one on which its author is at work again. */
export function returnableClaim({ seat, claims, standing }: Attempt): Claim | undefined {
  return seat ? claims.at(-1) : standing;
}
