// How each measure is named and entered, and what to raise its limit to.
import type { Meter } from "@/server/core/model/need";
import type { Measure } from "@/server/core/model/team";

/** `room` is the least that a raise should add, for work to get somewhere before it pauses again. */
type Terms = { name: string; field: string; range: { min: number; step: "any" }; room: number };

export const MEASURES: Record<Measure, Terms> = {
  cost: { name: "Cost", field: "Cost ($)", range: { min: 0.01, step: "any" }, room: 1 },
  tokens: { name: "Tokens", field: "Tokens", range: { min: 1, step: "any" }, room: 100_000 },
  turns: { name: "Turns", field: "Turns", range: { min: 1, step: "any" }, room: 20 },
  minutes: { name: "Time", field: "Minutes", range: { min: 0.01, step: "any" }, room: 15 },
};

/** Half as much again, rounded up to two digits. */
export function suggestedLimit({ measure, used, limit }: Meter): number {
  const wanted = Math.max(used, limit) + Math.max(limit / 2, MEASURES[measure].room);
  const unit = 10 ** Math.max(0, Math.floor(Math.log10(wanted)) - 1);
  return Math.ceil(wanted / unit) * unit;
}
