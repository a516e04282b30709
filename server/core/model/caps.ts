// The caps that hold for the whole machine.
import { z } from "zod";

function count(most: number) {
  const error = `give a whole number from 1 to ${most}`;
  return z.int(error).min(1, error).max(most, error);
}

export const Caps = z.object({
  /** Runs at work at once. One that waits for the owner does not count. */
  runs: count(100),
  /** Agents that are starting or in a turn. */
  agents: count(200),
  checks: count(64),
  /** Dollars a day, without what a subscription covers; null for no cap. */
  cost: z.number("give a number of dollars").positive("give a number of dollars above 0").nullable(),
  /** How long a queued run waits for the owner before its agents' programs are ended. */
  restMinutes: z.number("give a number of minutes").min(0, "give a number of minutes"),
});
export type Caps = z.infer<typeof Caps>;

/** Agents mostly wait for their model, and six is what the largest profile uses. A check tends to use several cores. */
export function defaultCaps(cores: number): Caps {
  const checks = Math.min(64, Math.max(2, Math.floor(cores / 2)));
  return { runs: 3, agents: Math.min(200, Math.max(6, cores)), checks, cost: 50, restMinutes: 15 };
}

/** The date in this machine's time zone, as 2030-01-31. */
export function dayOf(at: Date | string): string {
  const date = new Date(at);
  return new Date(date.getTime() - date.getTimezoneOffset() * 60_000).toISOString().slice(0, 10);
}
