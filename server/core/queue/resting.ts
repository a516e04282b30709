// Which agents give up their memory because their run waits for the owner.
import type { Caps } from "../model/caps";
import type { Run, Seat } from "../model/run";
import { isAlive } from "../workflow/work";
import { waitsForOwner } from "./places";

/**
 * A seat in trouble is put right in its terminal. A command that asks for a host is still running, and a rehearsal's
 * script could not make its call again.
 */
export function seatsToRest(run: Run): Seat[] {
  const isInUse = (seat: Seat): boolean =>
    run.calls.some(({ seat: id, action }) => id === seat.id && (action.kind === "connect" || run.rehearsal));
  return run.seats.filter(
    (seat) =>
      isAlive(seat) &&
      (seat.state === "idle" || seat.state === "working") &&
      !(seat.rest || seat.retired || seat.restarts || seat.trouble || isInUse(seat)),
  );
}

/** The queued runs that have waited long. So that a long queue cannot fill the memory, no more wait awake than may be at work. */
export function runsToRest(runs: Run[], caps: Caps, now: number): Run[] {
  const lastMove = ({ seats, calls, checks }: Run): number =>
    Math.max(
      ...[...seats.map(({ since }) => since), ...calls.map(({ at }) => at), checks.at(-1)?.endedAt].map((at) =>
        at ? Date.parse(at) : 0,
      ),
    );
  return runs
    .filter((run) => run.queued && seatsToRest(run).length > 0 && waitsForOwner(run))
    .sort((a, b) => lastMove(b) - lastMove(a))
    .filter((run, index) => index >= caps.runs || now - lastMove(run) >= caps.restMinutes * 60_000);
}
