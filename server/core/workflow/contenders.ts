// Of several attempts: which could go to the oracle, and which are set aside because the run goes on with another.

import type { Claim } from "../model/evidence";
import type { Run } from "../model/run";
import type { Task } from "../model/task";
import { openFindings } from "../proof/findings";
import { isOpen } from "./asks";
import { type Attempt, attemptServedBy, attemptsAt, phaseOfAttempt } from "./attempts";
import { goalTask } from "./graph";

/** Its claim has met the checks, and no oracle has refused it. */
export function isCandidate(run: Run, attempt: Attempt): attempt is Attempt & { standing: Claim } {
  return ["review", "proved"].includes(phaseOfAttempt(run, attempt));
}

export function openBlockersOf(run: Run, { number }: Attempt): number {
  return run.messages.filter((each) => each.blocker && isOpen(each) && attemptServedBy(run, each.from) === number)
    .length;
}

/** A candidate that an oracle's verdict alone could ship. */
export function isClean(run: Run, attempt: Attempt): boolean {
  return (
    isCandidate(run, attempt) &&
    openBlockersOf(run, attempt) === 0 &&
    !openFindings(run, attempt.standing).some(({ needs }) => needs === "owner")
  );
}

export function cleanAttempts(run: Run): Attempt[] {
  return run.attempts ? attemptsAt(run, goalTask(run)).filter((attempt) => isClean(run, attempt)) : [];
}

/** Muster, and not the owner, still says which attempt leads. */
export function isContested(run: Run): boolean {
  return run.attempts?.picked === false;
}

/** Every rule asks for these, and a run is never changed in place. */
const known = new WeakMap<Run, number[]>();

/** Such an attempt is given no work, and nothing waits for it. */
export function isSetAside(run: Run, number: number | undefined): boolean {
  if (!run.attempts || number === undefined) return false;
  const aside = known.get(run) ?? setAside(run, run.attempts);
  known.set(run, aside);
  return aside.includes(number);
}

function setAside(run: Run, { agents, lead, picked, late }: NonNullable<Run["attempts"]>): number[] {
  const others = agents.map((_, index) => index + 1).filter((number) => number !== lead);
  if (picked || run.endedAt) return others;
  const clean = cleanAttempts(run);
  if (clean.some((attempt) => attempt.number === lead && phaseOfAttempt(run, attempt) === "proved")) return others;
  const isReady = (number: number): boolean => clean.some((attempt) => attempt.number === number);
  return clean.length > 0 ? others.filter((number) => late.includes(number) && !isReady(number)) : [];
}

export function isSeatSetAside(run: Run, seat: string | null): boolean {
  return isSetAside(run, attemptServedBy(run, seat));
}

/** The attempts at a task that are not set aside. */
export function contendersAt(run: Run, task: Task): Attempt[] {
  return attemptsAt(run, task).filter(({ number }) => !isSetAside(run, number));
}

/** Of several attempts, the oracle reviews only the one that the ranking or the owner has chosen. */
export function isChosen({ attempts }: Run, claim: Claim): boolean {
  return !attempts || (attempts.picked ? claim.attempt === attempts.lead : claim.id === attempts.review);
}

/** The facts with which the run goes on with its lead alone, as when the owner asks that attempt for more. */
export function withLeadKept({ attempts }: Run): Pick<Run, "attempts"> {
  return attempts ? { attempts: { ...attempts, picked: true, review: null } } : {};
}

/** After a landing, a follow-up starts from a base on which the other attempts never worked. */
export function hasAttemptsToCompare(run: Run): boolean {
  return run.attempts !== undefined && !run.followUps.some(({ landed }) => landed);
}
