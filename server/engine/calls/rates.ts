// How fast one seat may call and send. Only a runaway comes near these limits.
import { signal } from "../../context/signal";
import { LIMITS } from "../../core/limits";
import type { Engine, SeatTarget } from "../engine";

const MINUTE_MS = 60_000;

/** Counts one use, and gives the signal that refuses it if it is past the limit. */
export function overRate(
  { rates }: Engine,
  { runId, seat }: SeatTarget,
  what: keyof typeof LIMITS.perMinute,
): string | null {
  const key = `${runId}/${seat}/${what}`;
  const known = rates.get(key);
  const minute = known && Date.now() - known.since < MINUTE_MS ? known : { since: Date.now(), count: 0 };
  if (minute !== known)
    for (const [other, { since }] of rates) if (Date.now() - since >= MINUTE_MS) rates.delete(other);
  rates.set(key, minute);
  if (++minute.count <= LIMITS.perMinute[what]) return null;
  return signal("rate-limited", `An agent may make at most ${LIMITS.perMinute[what]} ${what} in a minute.`, [
    "Stop, and look for the loop that made so many.",
    "End your turn.",
  ]);
}
