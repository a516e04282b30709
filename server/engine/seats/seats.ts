import { modeChanged } from "../../context/plan-signals";
import { reminder, resumed } from "../../context/signals";
import { Problem } from "../../core/errors";
import type { Change } from "../../core/model/change";
import type { NewEvent } from "../../core/model/event";
import { assertRunning, byId, inState, newDelivery, newSignal } from "../../core/model/items";
import type { Run, Seat, SeatTrouble } from "../../core/model/run";
import { changesWork, type Mode } from "../../core/model/team";
import { standingClaim } from "../../core/workflow/attempts";
import { isGoal } from "../../core/workflow/graph";
import { modeObstacle } from "../../core/workflow/seats";
import { isAlive, owes } from "../../core/workflow/work";
import { withdrawCalls } from "../calls/calls";
import { commit, type Engine, type SeatTarget } from "../engine";

export function recordSeatTrouble(engine: Engine, target: SeatTarget, trouble: SeatTrouble): Promise<Run> {
  return commit(engine, target, (run) => {
    if (run.endedAt) return null;
    const seat = byId(run.seats, target.seat, "seat");
    const seats = [{ ...inState(seat, seat.state), trouble }];
    return {
      event: { type: "seat.failed", seat: seat.id, text: trouble.cause },
      put: { seats, calls: withdrawCalls(run, seat.id) },
    };
  });
}

export function seatReminded(run: Run, seat: Seat): Change | null {
  const debt = owes(run, seat);
  if (!debt) return null;
  const delivery = newDelivery({
    seat: seat.id,
    kind: "reminder",
    topic: debt,
    title: `Reminder: no ${debt} yet`,
    text: reminder(run, debt),
  });
  return {
    event: { type: "seat.reminded", seats: [seat.id], text: `${seat.id} was reminded to give its ${debt}` },
    put: { seats: [{ ...seat, reminders: seat.reminders + 1 }], deliveries: [delivery] },
  };
}

/** The gate holds it to the new mode at once. Its role and tools change when its program starts again. */
export function setMode(engine: Engine, target: SeatTarget, mode: Mode): Promise<Run> {
  return commit(engine, target, (run) => {
    assertRunning(run);
    const seat = byId(run.seats, target.seat, "seat");
    if (seat.mode === mode) return null;
    const obstacle = modeObstacle(run, seat, mode);
    if (obstacle) throw new Problem(obstacle, "Leave its mode as it is.", "conflict");
    // With no plan there is one task, which goes to whoever can do it.
    const idle = run.tasks.find(
      (task) =>
        isGoal(task) && !standingClaim(run, task) && !run.seats.some((s) => s.id === task.seat && changesWork(s.mode)),
    );
    const event: NewEvent = {
      type: "seat.switched",
      seat: seat.id,
      text: `The owner changed the mode of ${seat.id} to ${mode}`,
    };
    return {
      event,
      put: {
        seats: [{ ...seat, mode, switched: true, restarts: isAlive(seat), reminders: 0 }],
        tasks: idle && changesWork(mode) ? [{ ...idle, seat: seat.id }] : [],
        deliveries: seat.commit ? [newSignal(seat.id, event.text, modeChanged(mode))] : [],
      },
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
    // The turn that a provider cut short is taken up again, whatever it was for.
    const hasWork = owes(run, seat) !== null || seat.state === "quota";
    return {
      event: { type: "seat.retried", seat: seat.id, text: `The owner asked ${seat.id} to go on` },
      put: { seats: [retried], deliveries: begun && hasWork ? [prompt] : [] },
    };
  });
}
