// Holding a run to its limits.

import { limitNear } from "../../context/signals";
import type { RaiseInput } from "../../core/api/inputs";
import { Problem } from "../../core/errors";
import type { NewEvent } from "../../core/model/event";
import { assertRunning, byId, newDelivery } from "../../core/model/items";
import type { Meter } from "../../core/model/need";
import type { Run } from "../../core/model/run";
import { alertOf, describeMeter, formatAmount, levelOf, meters } from "../../core/workflow/budget";
import { commit, type Engine, runOf, type Target } from "../engine";
import { overduePassedOver } from "../tasks/attempts";
import { waitAwake } from "./sleep";

/** The clock is read again and again, since a timer stands still while a laptop sleeps. */
export const TICK_MS = 500;

/** Announces each limit as it comes near and as it is reached, and passes over an attempt that is overdue. It ends with the run. */
export async function watchBudget(engine: Engine, runId: string, signal: AbortSignal): Promise<void> {
  const fresh = (run: Run): Meter | undefined =>
    meters(run).find((meter) => levelOf(meter) !== "ok" && !run.alerts.includes(alertOf(meter)));
  while (!runOf(engine, runId).endedAt) {
    if (!fresh(runOf(engine, runId))) await waitAwake(engine, runId, TICK_MS, signal);
    await commit(engine, { runId }, (run) => {
      const meter = fresh(run);
      if (!meter || run.endedAt) return overduePassedOver(run);
      const text = describeMeter(meter);
      const told =
        levelOf(meter) === "near"
          ? run.seats.filter(({ id, state }) => state === "working" && (meter.seat ?? id) === id)
          : [];
      const deliveries = told.map(({ id }) =>
        newDelivery({ seat: id, kind: "signal", topic: "limit", title: text, text: limitNear(text), interrupts: true }),
      );
      return {
        event: { type: levelOf(meter) === "near" ? "limit.near" : "limit.reached", text },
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
      throw new Problem(`${formatAmount(measure, used)} are used already.`, "Give a limit above that.");
    }
    const text = `The owner set the limit of ${seat ?? "the run"} to ${limit === null ? `any ${measure}` : formatAmount(measure, limit)}`;
    const event: NewEvent = { type: "limit.set", text };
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
