// Ending the programs of a run that waits long for the owner, and starting them again when the owner has acted.
import { approvedMeanwhile, woken } from "../../context/rest-signals";
import { callRefused } from "../../context/signals";
import type { Change } from "../../core/model/change";
import { byId, inState, newDelivery } from "../../core/model/items";
import type { Run, Seat } from "../../core/model/run";
import { waitsForOwner } from "../../core/queue/places";
import { seatsToRest } from "../../core/queue/resting";
import { mustWake } from "../../core/workflow/next-steps";
import { findCall } from "../../store/calls";
import { digestOf } from "../calls/calls";
import { commit, type Engine, type SeatTarget } from "../engine";

export function putToRest(run: Run): Change | null {
  const seats = seatsToRest(run).map((seat): Seat => {
    const calls = run.calls.filter((call) => call.seat === seat.id);
    return { ...seat, rest: { ended: false, calls: calls.map((call) => ({ id: call.id, digest: digestOf(call) })) } };
  });
  if (seats.length === 0 || !waitsForOwner(run)) return null;
  const text = "The agents' programs are ended while the run waits for the owner, and will resume their conversations";
  return { event: { type: "run.resting", text }, put: { seats } };
}

export function wakeSeat(engine: Engine, target: SeatTarget): Promise<Run> {
  return commit(engine, target, (run) => {
    const seat = byId(run.seats, target.seat, "seat");
    if (run.endedAt || !seat.rest || !mustWake(run, seat)) return null;
    const decided = seat.rest.calls.flatMap(({ id, digest }) => {
      const call = findCall(engine.store, run.id, id);
      return call ? { call, digest, isAllowed: call.state === "allowed" } : [];
    });
    const signals = decided.map(({ call, isAllowed }) => (isAllowed ? approvedMeanwhile(call) : callRefused(call)));
    const text = [woken(), ...signals].join("\n");
    const approved = decided.flatMap(({ digest, isAllowed }) => (isAllowed ? digest : []));
    return {
      event: { type: "seat.woken", seat: seat.id, text: `${seat.id} resumes its conversation` },
      put: {
        seats: [{ ...inState(seat, "new"), approved, restarts: false }],
        deliveries: [newDelivery({ seat: seat.id, kind: "reminder", title: "Started again after a long wait", text })],
      },
    };
  });
}
