// Which runs and agents take up the machine's places, and who is next in line for one.
import type { Run, Seat } from "../model/run";
import { isPending } from "../proof/standing";
import { isPaused } from "../workflow/budget";
import { needs } from "../workflow/needs";
import { awaitsTurn, deliverable, isPrepared, isSeatBusy, queuedFor, workFor } from "../workflow/work";

function awaitsApproval(run: Run, seat: Seat): boolean {
  return run.calls.some((call) => call.seat === seat.id);
}

function isMoving(run: Run, seat: Seat): boolean {
  return (
    isSeatBusy(run, seat) &&
    !seat.trouble &&
    !awaitsApproval(run, seat) &&
    !isPaused(run, seat) &&
    !awaitsTurn(run, seat)
  );
}

function isChecking(run: Run): boolean {
  return run.checks.some(isPending) && !run.calls.some(({ action }) => action.kind === "connect");
}

/** Nothing in it will move until the owner acts. */
export function waitsForOwner(run: Run): boolean {
  return !run.endedAt && !isChecking(run) && !run.seats.some((seat) => isMoving(run, seat)) && needs(run).length > 0;
}

/** Nothing in it will move until one of its agents gets a place. */
export function waitsForPlace(run: Run): boolean {
  const moving = run.seats.filter((seat) => isMoving(run, seat));
  return moving.length > 0 && moving.every(({ awaitsPlace }) => awaitsPlace) && !isChecking(run);
}

/** A run that waits for its model provider keeps its place, since the next one would meet the same outage. */
export function holdsPlace(run: Run): boolean {
  return !run.closed && !run.pausedAt && !waitsForOwner(run);
}

export function agentsAtWork(runs: Run[]): number {
  const isAtWork = (run: Run, seat: Seat): boolean =>
    (seat.state === "starting" || seat.state === "working") &&
    !(seat.trouble || seat.rest || awaitsApproval(run, seat) || isPaused(run, seat));
  return runs.flatMap((run) => (run.endedAt ? [] : run.seats.filter((seat) => isAtWork(run, seat)))).length;
}

/** It is about to start its program, or a turn. */
function wantsPlace(run: Run, seat: Seat): boolean {
  if (seat.state === "idle") return deliverable(run, seat).length > 0;
  const work = seat.state === "new" && !run.endedAt && !seat.trouble && !isPaused(run, seat) && workFor(run, seat);
  return Boolean(work && isPrepared(seat, work));
}

/** Whether the seat must wait for one of `cap` places. The agent whose work has waited longest goes first. */
export function lacksPlace(runs: Run[], own: Run, seat: Seat, cap: number): boolean {
  if (!wantsPlace(own, seat)) return false;
  const line = runs
    .flatMap((run) => run.seats.filter((each) => wantsPlace(run, each)).map((each) => ({ run, each })))
    .map(({ run, each }) => ({ each, since: queuedFor(run, each)[0]?.at ?? each.since }))
    .sort((a, b) => a.since.localeCompare(b.since));
  return agentsAtWork(runs) + line.findIndex(({ each }) => each === seat) >= cap;
}
