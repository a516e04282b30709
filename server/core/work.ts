// Who has work to do, and who owes what. `nextSteps` and `needs` are both read off these.
import { isPaused } from "./budget";
import type { Claim, Delivery, Run, Seat } from "./run";
import { checksPass, headChecks, headClaim, headVerdicts, isComplete, isOpen, isPending, rejects } from "./ship-gate";
import { OWNER } from "./team";

export const MAX_REMINDERS = 2;
/** The same call failing this many times in a row goes to the owner. */
export const MAX_FAILURES = 3;

/** Where a seat's worktree should be and, for an oracle, the claim to judge there. */
export type Work = { commit: string; review: string | null };

/** Null when the seat has nothing to start on. */
export function workFor(run: Run, seat: Seat): Work | null {
  if (seat.mode === "oracle") {
    const claim = headClaim(run);
    if (claim && !claim.returnedBy && checksPass(run)) return { commit: claim.commit, review: claim.id };
    return seat.commit ? { commit: seat.commit, review: seat.review } : null;
  }
  const wanted = run.tasks.some((task) => task.seat === seat.id) || run.deliveries.some((d) => d.seat === seat.id);
  return wanted ? { commit: run.base, review: null } : null;
}

export function isAlive(seat: Seat): boolean {
  return seat.state !== "new" && seat.state !== "exited";
}

export function isPrepared(seat: Seat, work: Work): boolean {
  return seat.commit === work.commit && seat.review === work.review;
}

export function owes(run: Run, seat: Seat): "claim" | "verdict" | null {
  const claim = headClaim(run);
  if (seat.mode === "oracle") {
    if (!claim || claim.returnedBy || seat.review !== claim.id) return null;
    return run.verdicts.some((verdict) => verdict.seat === seat.id && verdict.claim === claim.id) ? null : "verdict";
  }
  const open = run.tasks.some((task) => task.seat === seat.id && !isComplete(run, task));
  return open && (!claim || claim.returnedBy) ? "claim" : null;
}

/** What has refused the head claim, if it has not gone back to its author yet. */
export function refusal(run: Run): { claim: Claim; by: "checks" | "oracle" } | null {
  const claim = headClaim(run);
  if (!claim || claim.returnedBy) return null;
  if (headChecks(run).some((check) => !check || isPending(check) || check.blocked)) return null;
  if (!checksPass(run)) return { claim, by: "checks" };
  const rejected = headVerdicts(run).some((verdict) => verdict.claim === claim.id && rejects(verdict));
  return rejected ? { claim, by: "oracle" } : null;
}

/** A claim that the checks sent back stands again once they are met, by an excuse or another run. */
export function isCleared(run: Run): boolean {
  return headClaim(run)?.returnedBy === "checks" && checksPass(run);
}

/** Rounds of rework since the launch, or since the owner last sent the work back. */
export function roundsUsed(run: Run): number {
  const since = run.claims.findLastIndex((claim) => claim.returnedBy === "owner") + 1;
  return run.claims.slice(since).filter((claim) => claim.returnedBy).length;
}

export function queuedFor(run: Run, seat: Seat): Delivery[] {
  return run.deliveries.filter((delivery) => delivery.seat === seat.id && delivery.state === "queued");
}

/** What a seat should be handed now: everything queued, in order, behind its kickoff. */
export function deliverable(run: Run, seat: Seat): Delivery[] {
  const queued = queuedFor(run, seat);
  const work = workFor(run, seat);
  const free = seat.state === "idle" && !seat.trouble && work !== null && isPrepared(seat, work);
  if (seat.state === "quota" || isPaused(run, seat) || awaitsTurn(run, seat)) return [];
  if (run.endedAt || !(free || queued.some((delivery) => delivery.interrupts))) return [];
  return queued.toSorted((a, b) => Number(b.kind === "kickoff") - Number(a.kind === "kickoff"));
}

/** Whether it is held back because as many agents as may be are at work, or are ahead of it in starting. */
export function awaitsTurn(run: Run, seat: Seat): boolean {
  const isAhead = (other: Seat): boolean =>
    other.state === "idle" &&
    !other.trouble &&
    queuedFor(run, other).length > 0 &&
    run.seats.indexOf(other) < run.seats.indexOf(seat);
  const atWork = run.seats.filter((other) => !isPaused(run, other) && (other.state === "working" || isAhead(other)));
  return seat.state === "idle" && atWork.length >= (run.team.limits.parallel ?? Infinity);
}

/** At a limit, with work that it cannot go on with. */
export function isHeld(run: Run, seat: Seat): boolean {
  const work = workFor(run, seat);
  const hasWork =
    owes(run, seat) !== null || queuedFor(run, seat).length > 0 || (work !== null && !isPrepared(seat, work));
  return hasWork && isPaused(run, seat);
}

export function awaitsOwner(run: Run, seat: Seat): boolean {
  return !run.unattended && run.messages.some((m) => m.from === seat.id && m.to === OWNER && isOpen(m));
}

/** Idle with something owed, and nothing on its way that would wake it. */
export function isDawdling(run: Run, seat: Seat): boolean {
  const quiet = seat.state === "idle" && !seat.trouble && queuedFor(run, seat).length === 0;
  return quiet && owes(run, seat) !== null && !awaitsOwner(run, seat) && !isPaused(run, seat);
}

/** Whether any agent or check is still doing something, or is about to. */
export function isBusy(run: Run): boolean {
  return run.checks.some(isPending) || run.seats.some((seat) => isSeatBusy(run, seat));
}

function isSeatBusy(run: Run, seat: Seat): boolean {
  const work = workFor(run, seat);
  if (seat.state === "starting" && seat.trouble?.kind === "dialog") return true;
  if (!work || seat.trouble || seat.state === "exited") return false;
  if (seat.state !== "working" && isPaused(run, seat)) return false;
  if (seat.state === "interrupted") return queuedFor(run, seat).some(({ interrupts }) => interrupts);
  if (seat.state !== "idle" || !isPrepared(seat, work) || queuedFor(run, seat).length > 0) return true;
  return isDawdling(run, seat) && seat.reminders < MAX_REMINDERS;
}
