// Holding a run to its limits, and waiting out a used-up quota.
import { setTimeout as delay } from "node:timers/promises";
import { limitNear, quotaBack } from "../context/signals";
import type { RaiseInput } from "../core/api";
import { alertOf, amount, describeMeter, levelOf, meters, UNKNOWN_RESET_MS } from "../core/budget";
import { Problem } from "../core/errors";
import { assertRunning, byId, inState, newDelivery } from "../core/items";
import type { Meter } from "../core/need";
import type { Run } from "../core/run";
import { commit, type Engine, runOf, type SeatTarget, type Target } from "./engine";

/** The clock is read again and again, since a timer stands still while a laptop sleeps. */
const TICK_MS = 500;

/** Announces each limit as it comes near and as it is reached. It ends with the run. */
export async function watchBudget(engine: Engine, runId: string, signal: AbortSignal): Promise<void> {
  const fresh = (run: Run): Meter | undefined =>
    meters(run).find((meter) => levelOf(meter) !== "ok" && !run.alerts.includes(alertOf(meter)));
  while (!runOf(engine, runId).endedAt) {
    if (!fresh(runOf(engine, runId))) await delay(TICK_MS, undefined, { signal });
    await commit(engine, { runId }, (run) => {
      const meter = fresh(run);
      if (!meter || run.endedAt) return null;
      const text = describeMeter(meter);
      const told =
        levelOf(meter) === "near"
          ? run.seats.filter(({ id, state }) => state === "working" && (meter.seat ?? id) === id)
          : [];
      const deliveries = told.map(({ id }) =>
        newDelivery({ seat: id, kind: "signal", title: text, text: limitNear(text), interrupts: true }),
      );
      return {
        event: { type: `limit.${levelOf(meter)}`, text },
        facts: { alerts: [...run.alerts, alertOf(meter)] },
        put: { deliveries },
      };
    });
  }
}

export function setLimit(engine: Engine, target: Target, { seat, measure, limit }: RaiseInput): Promise<Run> {
  return commit(engine, target, (run) => {
    assertRunning(run);
    const used = meters(run).find((meter) => meter.seat === seat && meter.measure === measure)?.used ?? 0;
    if (limit !== null && limit <= used) {
      throw new Problem(`${amount(measure, used)} are used already.`, "Give a limit above that.");
    }
    const text = `The owner set the limit of ${seat ?? "the run"} to ${limit === null ? `any ${measure}` : amount(measure, limit)}`;
    const event = { type: "limit.set", text };
    if (seat === null)
      return {
        event,
        facts: {
          budget: { ...run.budget, [measure]: limit ?? undefined },
          meteredOnly: run.meteredOnly && measure !== "cost",
        },
      };
    const own = byId(run.seats, seat, "seat");
    return { event, put: { seats: [{ ...own, budget: { ...own.budget, [measure]: limit ?? undefined } }] } };
  });
}

export async function awaitQuota(engine: Engine, target: SeatTarget, signal: AbortSignal): Promise<void> {
  const isWaiting = (run: Run): boolean => {
    const { state, since, resetsAt } = byId(run.seats, target.seat, "seat");
    return state === "quota" && Date.now() < (resetsAt ? Date.parse(resetsAt) : Date.parse(since) + UNKNOWN_RESET_MS);
  };
  while (isWaiting(runOf(engine, target.runId))) await delay(TICK_MS, undefined, { signal });
  await commit(engine, target, (run) => {
    const seat = byId(run.seats, target.seat, "seat");
    if (seat.state !== "quota" || isWaiting(run)) return null;
    const delivery = newDelivery({ seat: seat.id, kind: "reminder", title: "The quota has reset", text: quotaBack() });
    return {
      event: { type: "seat.resumed", text: `${seat.id} goes on` },
      put: { seats: [inState(seat, "idle")], deliveries: [delivery] },
    };
  });
}
