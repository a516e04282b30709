// Of several attempts: which ones Muster waits for, when they are compared, and which goes to the oracle.

import type { Check } from "../model/evidence";
import type { Run, Seat } from "../model/run";
import { awaitsExam, openDispute } from "../proof/exam";
import { durationOf } from "../proof/mutation";
import { otherTestsOn } from "../proof/other-tests";
import { rankAttempts } from "../proof/ranking";
import { isPending } from "../proof/standing";
import { awaitedBy, isAbandoned } from "./asks";
import { type Attempt, attemptServedBy } from "./attempts";
import { reachedBy, workedMs } from "./budget";
import { cleanAttempts, contendersAt, isCandidate, isClean, isContested } from "./contenders";
import { goalTask } from "./graph";
import { awaitsMutation } from "./mutation-steps";
import { clearedClaim, isDueBack } from "./rework";
import { isHeld, isSeatBusy } from "./work";

/** `id` is that of the claim on which the others' tests are to run. */
export type AttemptStep = { type: "choose-attempt" } | { type: "run-other-tests"; id: string };

/** Stated in docs/attempts.md. A slower model may still do better, so the margin is wide. */
const PATIENCE = { timesTheOthers: 2, plusMs: 10 * 60_000 };

export function attemptSteps(run: Run): AttemptStep[] {
  if (!isContested(run)) return [];
  const compared = isWaitingForAttempts(run) ? [] : candidatesOf(run);
  const untested = compared.filter(({ standing }) =>
    otherTestsOn(run, standing).some(({ result }) => result === "due"),
  );
  return [
    ...(dueChoice(run) ? [{ type: "choose-attempt" } as const] : []),
    ...untested.map(({ standing }) => ({ type: "run-other-tests", id: standing.id }) as const),
  ];
}

function candidatesOf(run: Run) {
  return contendersAt(run, goalTask(run)).filter((attempt) => isCandidate(run, attempt));
}

/** The attempt that should lead, and the claim that should be with the oracle; null if that is so already. */
export function dueChoice(run: Run): { lead: number; review: string | null } | null {
  const ranking = rankAttempts(run);
  const candidates = ranking.filter((attempt) => isCandidate(run, attempt));
  const reviewed = candidates.find(({ standing }) => standing.id === run.attempts?.review);
  // A review that can ship the work is never broken off for a latecomer.
  if (reviewed && isClean(run, reviewed)) return null;
  const top = candidates.find((attempt) => isClean(run, attempt)) ?? candidates[0];
  const isSettled = top === reviewed || !(isWaitingForAttempts(run) || isComparing(run));
  const choice = { lead: (top ?? ranking[0])?.number ?? 1, review: top && isSettled ? top.standing.id : null };
  return choice.lead === run.attempts?.lead && choice.review === run.attempts.review ? null : choice;
}

/** The ranking still lacks a result that could change it. */
export function isComparing(run: Run): boolean {
  const claims = candidatesOf(run).map(({ standing }) => standing);
  return (
    claims.length > 1 &&
    claims.some(
      (claim) =>
        awaitsMutation(run, claim) ||
        otherTestsOn(run, claim).some(({ result }) => result === "due" || result === "running"),
    )
  );
}

export function isWaitingForAttempts(run: Run): boolean {
  return awaitedAttempts(run).length > 0;
}

/** Those that are on their way to a claim that could win, and need nothing of the owner to get there. */
export function awaitedAttempts(run: Run): Attempt[] {
  if (!isContested(run) || run.endedAt) return [];
  return contendersAt(run, goalTask(run)).filter(
    (attempt) => !run.attempts?.late.includes(attempt.number) && !isClean(run, attempt) && isUnderWay(run, attempt),
  );
}

function isUnderWay(run: Run, attempt: Attempt): boolean {
  const { standing } = attempt;
  if (standing && (awaitsExam(run, standing) || openDispute(run, standing)?.judge === "oracle")) return true;
  if (ownChecks(run, attempt).some(isPending) || isDueBack(run, attempt) || clearedClaim(run, attempt)) return true;
  const seats = seatsOf(run, attempt).filter(({ retired }) => !retired);
  if (seats.some((seat) => waitsForOwner(run, seat))) return false;
  return seats.some((seat) => {
    const ask = awaitedBy(run, seat);
    const hasDelegated = run.jobs.some(({ by, result }) => by === seat.id && !result);
    return isSeatBusy(run, seat) || isHeld(run, seat) || hasDelegated || (ask !== undefined && !isAbandoned(run, ask));
  });
}

function waitsForOwner(run: Run, seat: Seat): boolean {
  const isAtOwnLimit = !seat.job && reachedBy(run, seat).some((meter) => meter.seat === seat.id);
  return seat.paused || isAtOwnLimit || run.calls.some((call) => call.seat === seat.id);
}

function seatsOf(run: Run, { number }: Attempt): Seat[] {
  return run.seats.filter(({ id }) => attemptServedBy(run, id) === number);
}

/** The checks of its claims, without those that only compare it with the others. */
export function ownChecks(run: Run, { claims }: Attempt): Check[] {
  return run.checks.filter(
    ({ kind, claim, seat }) =>
      !seat && kind !== "mutation" && kind !== "other-tests" && claims.some(({ id }) => id === claim),
  );
}

/** The awaited attempts that have had far more time than any that is ready with a change. Waiting for a turn to start counts for nothing. */
export function overdueAttempts(run: Run, now: number): Attempt[] {
  const ready = run.pausedAt ? [] : cleanAttempts(run).filter(({ standing }) => standing?.size?.files !== 0);
  if (ready.length === 0) return [];
  const longest = Math.max(...ready.map((attempt) => spentMs(run, attempt, now)));
  const allowed = PATIENCE.timesTheOthers * longest + PATIENCE.plusMs;
  return awaitedAttempts(run).filter((attempt) => spentMs(run, attempt, now) > allowed);
}

/**
 * A run's checks take turns, so one that hangs holds up every attempt. This is one that has run far longer than it ever
 * has, either on another attempt's tests or, for the first time, while another attempt's checks wait behind it.
 */
export function hangingCheck(run: Run, now: number): Check | undefined {
  if (!isContested(run) || run.endedAt) return undefined;
  const attemptOf = ({ claim }: Check): number | undefined => run.claims.find(({ id }) => id === claim)?.attempt;
  const own = run.checks.filter((check) => !check.seat && check.kind !== "mutation" && check.kind !== "setup");
  return own.find((check) => {
    if (check.status !== "running" || !attemptOf(check)) return false;
    const namesakes = own.filter(({ name }) => name === check.name);
    const longest = Math.max(
      0,
      ...namesakes.filter(({ status }) => ["passed", "failed"].includes(status)).map(durationOf),
    );
    if (now - Date.parse(`${check.startedAt}`) <= PATIENCE.timesTheOthers * longest + PATIENCE.plusMs) return false;
    const hasMadeWay = namesakes.some(({ claim, status }) => claim === check.claim && status === "cancelled");
    const holdsUp = own.some((other) => isPending(other) && attemptOf(other) !== attemptOf(check));
    return check.kind === "other-tests" || (holdsUp && !hasMadeWay);
  });
}

function spentMs(run: Run, attempt: Attempt, now: number): number {
  const ofSeats = seatsOf(run, attempt).map((seat) => {
    const isWaiting = seat.state === "quota" || (seat.state === "idle" && seat.awaitsCommand && !attempt.standing);
    return workedMs(seat, now) + (seat.providerWait?.waitedMs ?? 0) + (isWaiting ? now - Date.parse(seat.since) : 0);
  });
  const ofChecks = ownChecks(run, attempt).map((check) =>
    durationOf({ ...check, endedAt: check.endedAt ?? new Date(now).toISOString() }),
  );
  return [...ofSeats, ...ofChecks].reduce((sum, ms) => sum + ms, 0);
}
