// Limits on what a run, or one agent in it, may spend. Near one the owner is warned, and at one the work pauses.
import type { Meter } from "../model/need";
import type { Run, Seat } from "../model/run";
import { Measure } from "../model/team";
import { meteredCost } from "./shifts";

/** The share of a limit at which it warns. */
const WARN_AT = 0.8;

const MEASURES = Measure.options;

export function meters(run: Run, now = Date.now()): Meter[] {
  return [null, ...run.seats].flatMap((seat) => metersOf(run, seat, now));
}

function metersOf(run: Run, seat: Seat | null, now: number): Meter[] {
  const found: Meter[] = [];
  for (const measure of MEASURES) {
    const limit = (seat ? seat.budget : run.budget)[measure];
    if (limit !== undefined)
      found.push({ seat: seat?.id ?? null, measure, limit, used: usedBy(run, seat, measure, now) });
  }
  return found;
}

function usedBy(run: Run, seat: Seat | null, measure: Measure, now: number): number {
  if (measure === "minutes") {
    const stoppedAt = run.stillAt ?? run.pausedAt ?? run.endedAt;
    const end = stoppedAt ? Date.parse(stoppedAt) : now;
    return (seat ? workedMs(seat, end) : end - Date.parse(run.startedAt) - run.restedMs) / 60_000;
  }
  const costOf = run.meteredOnly && !seat ? meteredCost : knownCost;
  const usedOf = (counted: Seat): number => (measure === "cost" ? costOf(counted) : (counted[measure] ?? 0));
  return (seat ? [seat] : run.seats).reduce((sum, counted) => sum + usedOf(counted), 0);
}

/** What the seat has cost at least. */
export function knownCost(seat: Seat): number {
  return seat.cost ?? seat.pricedCost;
}

export function workedMs(seat: Seat, now: number): number {
  return seat.workedMs + (seat.state === "working" && !seat.paused ? Math.max(0, now - Date.parse(seat.since)) : 0);
}

export function levelOf({ used, limit }: Meter): "ok" | "near" | "reached" {
  return used >= limit ? "reached" : used >= limit * WARN_AT ? "near" : "ok";
}

/** Names a meter's level, so that each is announced once. */
export function alertOf(meter: Meter): string {
  return `${meter.seat ?? ""}/${meter.measure}/${meter.limit}/${levelOf(meter)}`;
}

/** The limits that pause this seat. */
export function reachedBy(run: Run, seat: Seat): Meter[] {
  return [...metersOf(run, null, Date.now()), ...metersOf(run, seat, Date.now())].filter(
    (meter) => levelOf(meter) === "reached",
  );
}

export function isPausedByOwner(run: Run, seat: Seat): boolean {
  return Boolean(run.pausedAt || seat.paused);
}

/** Its pause is not the owner's: the machine's cap on a day's cost is reached. */
export function isCapped({ pausedAt, cappedAt }: Run): boolean {
  return pausedAt !== null && pausedAt === cappedAt;
}

/** By the owner, or at a limit. */
export function isPaused(run: Run, seat: Seat): boolean {
  return isPausedByOwner(run, seat) || reachedBy(run, seat).length > 0;
}

export function formatAmount(measure: Measure, value: number): string {
  return measure === "cost"
    ? `$${value.toFixed(2)}`
    : `${(Math.round(value * 10) / 10).toLocaleString("en")} ${value === 1 ? measure.slice(0, -1) : measure}`;
}

export function describeMeter({ seat, measure, used, limit }: Meter): string {
  return `${seat ?? "The run"} has used ${formatAmount(measure, used)}, of a limit of ${formatAmount(measure, limit)}.`;
}
