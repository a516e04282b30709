import { reminder, resumed } from "../context/signals";
import { Problem } from "../core/errors";
import { assertRunning, byId, inState, newDelivery } from "../core/items";
import type { Run, Seat, Trouble } from "../core/run";
import { isAlive, isDawdling, owes } from "../core/work";
import { withdrawCalls } from "./calls";
import { commit, type Engine, type SeatTarget } from "./engine";

export function troubled(engine: Engine, target: SeatTarget, trouble: Trouble, state?: Seat["state"]): Promise<Run> {
  return commit(engine, target, (run) => {
    if (run.endedAt) return null;
    const seat = byId(run.seats, target.seat, "seat");
    const seats = [{ ...inState(seat, state ?? seat.state), trouble }];
    return { event: { type: "seat.failed", text: trouble.cause }, put: { seats, calls: withdrawCalls(run, seat.id) } };
  });
}

export function remind(engine: Engine, target: SeatTarget): Promise<Run> {
  return commit(engine, target, (run) => {
    const seat = byId(run.seats, target.seat, "seat");
    const debt = owes(run, seat);
    if (!debt || !isDawdling(run, seat)) return null;
    const delivery = newDelivery({
      seat: seat.id,
      kind: "reminder",
      title: `Reminder: no ${debt} yet`,
      text: reminder(run, debt),
    });
    return {
      event: { type: "seat.reminded", text: `${seat.id} was reminded to give its ${debt}` },
      put: { seats: [{ ...seat, reminders: seat.reminders + 1 }], deliveries: [delivery] },
    };
  });
}

export function retrySeat(engine: Engine, target: SeatTarget): Promise<Run> {
  return commit(engine, target, (run) => {
    assertRunning(run);
    const seat = byId(run.seats, target.seat, "seat");
    if (seat.state === "starting") {
      throw new Problem(
        `${seat.id} is still starting.`,
        "Open its terminal and answer what it asks, or quit it there and try again.",
        "conflict",
      );
    }
    const begun = run.deliveries.some((delivery) => delivery.seat === seat.id && delivery.state === "delivered");
    const prompt = newDelivery({
      seat: seat.id,
      kind: "reminder",
      title: "Asked to go on",
      text: resumed(),
      interrupts: isAlive(seat),
    });
    const retried = {
      ...inState(seat, seat.state === "quota" ? "idle" : isAlive(seat) ? seat.state : "new"),
      trouble: null,
      reminders: 0,
    } as const;
    return {
      event: { type: "seat.retried", text: `The owner asked ${seat.id} to go on` },
      put: { seats: [retried], deliveries: begun && owes(run, seat) ? [prompt] : [] },
    };
  });
}
