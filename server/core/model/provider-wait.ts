// Waiting for a provider that is busy or out of reach, or whose quota is used up: when to try again, and when to give up.
import { z } from "zod";

/** It lasts from a provider's first error until its next answer. */
export const ProviderWait = z.object({
  /**
   * An `outage` is overload, a server's error, a lost connection or a limit per minute.
   * With `garbled`, the provider could not read its own model's tool call.
   */
  kind: z.enum(["outage", "quota", "garbled"]),
  error: z.string(),
  /** The pauses that have run their course. Unlike the clock, their sum does not grow while a laptop sleeps. */
  tries: z.int(),
  waitedMs: z.number(),
  pauseMs: z.number(),
});
export type ProviderWait = z.infer<typeof ProviderWait>;

const FIRST_BACKOFF_MS = 5000;
const LONGEST_BACKOFF_MS = 5 * 60_000;

const HOUR_MS = 3_600_000;
/** A subscription's quota resets every five hours. */
const PATIENCE_HOURS = { outage: 1, quota: 6 };
/** A model that garbles this many calls in a row is not helped by time. */
const GARBLED_TRIES = 3;
/** An unattended run waits for a daily quota, but not for a weekly one. */
const LONGEST_UNATTENDED_MS = 24 * HOUR_MS;

type Failure = Pick<ProviderWait, "kind" | "error"> & { resetsAt: string | null };

export function nextWait(last: ProviderWait | null, { kind, error, resetsAt }: Failure, now: number): ProviderWait {
  const { tries, waitedMs } = last?.kind === kind ? last : { tries: 0, waitedMs: 0 };
  const backoff = Math.min(FIRST_BACKOFF_MS * 2 ** tries, LONGEST_BACKOFF_MS);
  const unstated = kind === "quota" ? LONGEST_BACKOFF_MS : 0;
  return { kind, error, tries, waitedMs, pauseMs: Math.max(backoff, resetsAt ? Date.parse(resetsAt) - now : unstated) };
}

export function isHopeless({ kind, tries, waitedMs, pauseMs }: ProviderWait, unattended: boolean): boolean {
  if (kind === "garbled") return tries >= GARBLED_TRIES;
  return waitedMs >= PATIENCE_HOURS[kind] * HOUR_MS || (unattended && pauseMs > LONGEST_UNATTENDED_MS);
}

export function patienceFor(kind: ProviderWait["kind"]): string {
  if (kind === "garbled") return `${GARBLED_TRIES} times`;
  return PATIENCE_HOURS[kind] === 1 ? "for an hour" : `for ${PATIENCE_HOURS[kind]} hours`;
}

/** When a seat in the state `quota` is tried again. One that an earlier Muster stored has no `providerWait`. */
export function retryAt(seat: { since: string; resetsAt: string | null; providerWait: ProviderWait | null }): number {
  if (!seat.providerWait && seat.resetsAt) return Date.parse(seat.resetsAt);
  return Date.parse(seat.since) + (seat.providerWait?.pauseMs ?? LONGEST_BACKOFF_MS);
}
