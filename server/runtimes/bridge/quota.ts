// Telling a used-up quota from other refusals, and reading when it resets from the provider's words.
import type { SeatReport } from "../runtime";

const QUOTA = /usage limit|rate.?limit|hit your .*limit|quota.*(exceeded|exhausted)|\b429\b/i;
/** Waiting does not cure these. */
const BILLING = /insufficient_quota|billing|credit balance|spend limit/i;
const UNIT_MS: Record<string, number> = { s: 1000, m: 60_000, h: 3_600_000, d: 86_400_000 };

/** `resetsAt` is in seconds since 1970, where the program gives it. */
export function refusalOf(error: string, resetsAt?: number | null): SeatReport {
  if (!QUOTA.test(error) || BILLING.test(error)) return { type: "refused", error };
  const at = resetsAt ? resetsAt * 1000 : (afterDelay(error) ?? atClockTime(error));
  // A time that has just passed is right; an older one is left over from an earlier refusal.
  return {
    type: "quota",
    error,
    resetsAt: at !== null && at > Date.now() - 60_000 ? new Date(at).toISOString() : null,
  };
}

function afterDelay(text: string): number | null {
  const delay = /(?:again|retry|resets?) (?:in|after) ~?((?:[\d.]+ ?[smhd][a-z]*,? ?)+)/i.exec(text)?.[1];
  const parts = [...(delay ?? "").matchAll(/([\d.]+) ?(ms|[smhd])/g)];
  return delay
    ? parts.reduce((at, [, count, unit = ""]) => at + Number(count) * (UNIT_MS[unit] ?? 1), Date.now())
    : null;
}

/** "resets 3:30pm", which the program has put in this machine's time. */
function atClockTime(text: string): number | null {
  const [, hour, minute = "0", half] = /(?:resets|again) (?:at )?(\d{1,2})(?::(\d\d))? ?([ap])m/i.exec(text) ?? [];
  if (!half) return null;
  const today = new Date().setHours((Number(hour) % 12) + (half.toLowerCase() === "p" ? 12 : 0), Number(minute), 0, 0);
  return today > Date.now() ? today : today + (UNIT_MS.d ?? 0);
}
