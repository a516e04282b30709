// A queued run's clocks stand still while it waits for the owner or for a place, so a night's wait uses up no limit on minutes.
import { applyChange, type Change, mergePuts } from "../model/change";
import type { Run } from "../model/run";
import { waitsForOwner, waitsForPlace } from "./places";

/** Every change takes the wait so far off the clocks, and notes whether the run waits on. */
export function withClock(before: Run, change: Change, now = Date.now()): Change {
  if (!before.queued) return change;
  const settled = before.stillAt ? withoutWait(before, change, now - Date.parse(before.stillAt)) : change;
  const after = applyChange(before, settled);
  const isStill = !after.endedAt && !after.pausedAt && (waitsForOwner(after) || waitsForPlace(after));
  return isStill ? { ...settled, facts: { ...settled.facts, stillAt: new Date(now).toISOString() } } : settled;
}

/** An agent that waits for an approval is in the middle of a turn. */
function withoutWait(before: Run, change: Change, waitedMs: number): Change {
  const after = applyChange(before, change);
  const inTurn = before.seats.flatMap(({ id, state, paused }) => (state === "working" && !paused ? id : []));
  const seats = after.seats
    .filter(({ id }) => inTurn.includes(id))
    .map((seat) => ({ ...seat, workedMs: seat.workedMs - waitedMs }));
  return {
    ...change,
    facts: { ...change.facts, stillAt: null, restedMs: after.restedMs + waitedMs },
    put: mergePuts(change.put ?? {}, { seats }),
  };
}
