// Who has work to do, and who owes what. `nextSteps` and `needs` are both read off these.

import type { Check, Claim } from "../model/evidence";
import { lookupBy } from "../model/lookup";
import type { Delivery, OwedWork, Run, Seat } from "../model/run";
import { changesWork } from "../model/team";
import { planningSeat, planningStageOf } from "../plan/planning";
import { checksState, hasJudged } from "../proof/claim-state";
import { examStage, openDispute } from "../proof/exam";
import { isComplete } from "../proof/ship-gate";
import { isPending } from "../proof/standing";
import { awaitedBy, awaitsHelp, MAX_REMINDERS } from "./asks";
import { attemptOfClaim, attemptOfSeat, attemptServedBy } from "./attempts";
import { isPaused, isPausedByOwner, reachedBy } from "./budget";
import { isChosen, isSeatSetAside, isSetAside } from "./contenders";
import { headFor, isExaminer } from "./examining";
import { goalTask, taskOfSeat } from "./graph";
import { freePlaces, openAttempts, phaseOf } from "./task-state";

/** The same call failing this many times in a row goes to the owner. */
export const MAX_FAILURES = 3;

/** Where a seat's worktree should be and, for an oracle, the claim to judge there. */
export type Work = { commit: string; review: string | null };

/** Null when the seat has nothing to start on. */
export function workFor(run: Run, seat: Seat): Work | null {
  if (seat.retired || isSeatSetAside(run, seat.id) || isStale(run, seat)) return null;
  const claim = reviewFor(run, seat);
  if (claim) return { commit: claim.commit, review: claim.id };
  const hasNews = queuedFor(run, seat).length > 0;
  if (seat.state === "new" && !hasNews && !owes(run, seat)) return null;
  const last = seat.commit ?? seat.from;
  // An oracle whose first review was called off is not started for its kickoff alone.
  const isUnasked = !seat.review && hasNews && queuedFor(run, seat).every(({ kind }) => kind === "kickoff");
  if (seat.mode === "oracle") return last && !isUnasked ? { commit: last, review: seat.review } : null;
  // One that only reads and advises is shown the parts that are merged so far.
  const follows = hasNews && !goalTask(run).seat && seat.from === null && !seat.switched && !changesWork(seat.mode);
  return { commit: (follows ? null : last) ?? headFor(run, seat), review: null };
}

/** A claim that has met its checks, and that this seat's agent has yet to judge; or one whose dispute waits for an oracle. */
function reviewFor(run: Run, seat: Seat): Claim | undefined {
  const task = seat.mode === "oracle" && taskOfSeat(run, seat);
  const isJudged = ({ id }: Claim): boolean =>
    run.seats.some((other) => other.agent === seat.agent && hasJudged(run, other, id));
  return (task ? openAttempts(run, task) : [])
    .flatMap(({ standing }) => standing ?? [])
    .find(
      (claim) =>
        openDispute(run, claim)?.judge === "oracle" ||
        (claim.scope !== "merge" && isChosen(run, claim) && checksState(run, claim) === "met" && !isJudged(claim)),
    );
}

/** A `fresh` oracle that has judged one claim, and must make way for a new seat now that there is another. */
export function isStale(run: Run, seat: Seat): boolean {
  if (seat.retired || !run.team.agents[seat.agent]?.fresh) return false;
  return reviewFor(run, seat) !== undefined && run.verdicts.some((verdict) => verdict.seat === seat.id);
}

export function isAlive(seat: Seat): boolean {
  return seat.state !== "new" && seat.state !== "exited" && !seat.rest?.ended;
}

export function isPrepared(seat: Seat, work: Work): boolean {
  return seat.commit === work.commit && seat.review === work.review;
}

export function owes(run: Run, seat: Seat): OwedWork | null {
  if (seat.retired || isSeatSetAside(run, seat.id)) return null;
  if (seat.job) return "claim";
  if (isExaminer(run, seat)) return examStage(run) === "writing" ? "claim" : null;
  if (seat.id === planningSeat(run)) {
    const stage = planningStageOf(run);
    return stage === "interview" ? "goal" : stage === "challenge" ? "verdict" : "plan";
  }
  if (seat.mode === "oracle") {
    const claim = run.claims.find(({ id }) => id === seat.review);
    return claim && attemptOfClaim(run, claim).standing === claim && !hasJudged(run, seat, claim.id) ? "verdict" : null;
  }
  if (seat.id === run.team.chief)
    return run.tasks.some((task) => phaseOf(run, task) === "unassigned") && freePlaces(run) > 0 ? "handover" : null;
  const attempt = attemptOfSeat(run, seat);
  if (!attempt || attempt.standing || attempt.task.blocked !== null || isComplete(run, attempt.task)) return null;
  // While the owner keeps it read-only, it cannot finish a task that writes.
  if (attempt.task.type === "write" && !changesWork(seat.mode)) return null;
  // Whether old failures are its to mend is for it to say, by claiming again or by resting.
  const last = attempt.claims.at(-1);
  return last?.returnedBy === "checks" && last.free ? null : "claim";
}

const deliveriesBySeat = lookupBy<Delivery>(({ seat }) => seat);

export function queuedFor(run: Run, seat: Seat): Delivery[] {
  return deliveriesBySeat(run.deliveries, seat.id).filter(({ state }) => state === "queued");
}

/** What a seat should be handed now: everything queued, in order, behind its kickoff. */
export function deliverable(run: Run, seat: Seat): Delivery[] {
  const queued = queuedFor(run, seat);
  const isIdle = seat.state === "idle";
  // Every seat asks after every change, so the cheap reasons come first.
  if (!queued.some(({ interrupts }) => interrupts || (isIdle && !seat.trouble))) return [];
  const work = workFor(run, seat);
  if (run.endedAt || !work || seat.state === "quota" || seat.rest || seat.leaving) return [];
  if (isPaused(run, seat) || awaitsTurn(run, seat)) return [];
  if (!seat.commit || (isIdle && (seat.restarts || !isPrepared(seat, work)))) return [];
  return queued.toSorted((a, b) => Number(b.kind === "kickoff") - Number(a.kind === "kickoff"));
}

/** Whether it is held back because as many agents as may be are at work, or are ahead of it in starting. */
export function awaitsTurn(run: Run, seat: Seat): boolean {
  if (seat.state !== "idle") return false;
  const isAhead = (other: Seat): boolean =>
    other.state === "idle" &&
    !other.trouble &&
    !other.retired &&
    queuedFor(run, other).length > 0 &&
    run.seats.indexOf(other) < run.seats.indexOf(seat);
  const atWork = run.seats.filter(
    (other) => (other.state === "working" || isAhead(other)) && !isPaused(run, other) && !makesWay(run, other),
  );
  return atWork.length >= (run.team.limits.parallel ?? Infinity);
}

/** One of several attempts gives up its place while it is set aside or waits for an approval. */
function makesWay(run: Run, { id }: Seat): boolean {
  const attempt = attemptServedBy(run, id);
  return attempt !== undefined && (isSetAside(run, attempt) || run.calls.some(({ seat }) => seat === id));
}

/** Paused, with work that it cannot go on with. */
export function isHeld(run: Run, seat: Seat): boolean {
  if (!isPaused(run, seat)) return false;
  const work = workFor(run, seat);
  return owes(run, seat) !== null || queuedFor(run, seat).length > 0 || (work !== null && !isPrepared(seat, work));
}

/** Idle with something owed, and nothing on its way that would wake it. */
export function isIdleWithWorkOwed(run: Run, seat: Seat): boolean {
  const quiet = seat.state === "idle" && !seat.trouble && !seat.awaitsCommand && queuedFor(run, seat).length === 0;
  return quiet && owes(run, seat) !== null && !awaitsHelp(run, seat) && !awaitedBy(run, seat) && !isPaused(run, seat);
}

/** Whether any agent or check is still doing something, or is about to. */
export function isBusy(run: Run): boolean {
  const counts = (check: Check): boolean => isPending(check) && !isCheckSetAside(run, check);
  return run.checks.some(counts) || run.seats.some((seat) => isSeatBusy(run, seat));
}

function isCheckSetAside(run: Run, { seat, claim }: Check): boolean {
  return seat ? isSeatSetAside(run, seat) : isSetAside(run, run.claims.find(({ id }) => id === claim)?.attempt);
}

export function isSeatBusy(run: Run, seat: Seat): boolean {
  const attempt = attemptServedBy(run, seat.id);
  if (attempt && (isSetAside(run, attempt) || reachedBy(run, seat).length > 0)) return false;
  const work = workFor(run, seat);
  if (seat.retired) return !seat.cleared;
  if (seat.state === "starting" && seat.trouble?.kind === "dialog") return true;
  if (!work || seat.trouble || seat.state === "exited") return false;
  if (seat.state !== "working" && isPaused(run, seat)) return isPausedByOwner(run, seat) && isHeld(run, seat);
  if (seat.state === "interrupted") return queuedFor(run, seat).some(({ interrupts }) => interrupts);
  if (seat.state !== "idle" || !isPrepared(seat, work) || queuedFor(run, seat).length > 0) return true;
  // A server that an agent leaves running after its claim holds nothing up.
  if (seat.awaitsCommand) return owes(run, seat) !== null;
  return isIdleWithWorkOwed(run, seat) && seat.reminders < MAX_REMINDERS;
}
