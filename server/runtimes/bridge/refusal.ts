// Telling from a provider's error whether waiting will cure it, and when.
import type { ProviderWait } from "../../core/model/provider-wait";
import type { SeatReport } from "../runtime";

/** Where each program puts the HTTP status. A bare number elsewhere may be a count of tokens. */
const STATUS = /(?:^|(?:status|error|code|http)\W{1,4})([45]\d\d)\b/i;
const BILLING = /insufficient_quota|billing|credit balance|insufficient (credits|balance|funds)|spend limit/i;
/** Gemini speaks of billing in every 429, and says one of these too. */
const NOT_BILLING = /RESOURCE_EXHAUSTED|rate-limits/;
const ALLOWANCE = /usage.?limit|hit your .*limit|(weekly|daily|monthly|hour) limit|per.?day/i;
const PER_MINUTE = /per.?(min|sec)|\b[RT]PM\b/i;
const QUOTA = /quota/i;
const RATE = /rate.?limit|too many requests|resource.?exhausted|throttl/i;
const WINDOW = /context.?(size|length|window)|prompt is too long|maximum number of tokens/i;
/** As llama.cpp, Ollama, Gemini and Groq word it. Some give it the status of a server's error. */
const GARBLED =
  /failed to parse (input at|tool call)|error parsing tool call|malformed.(function|tool).call|tool_use_failed|failed to call a function/i;
const OUTAGE =
  /overload|at capacity|high demand|unavailable|server.?error|internal error|bad gateway|upstream|time[sd]?.?out|connect|network|socket|fetch failed|terminated|other side closed|stream.*(ended|closed)|ended without|error sending request|provider returned error|\b(EPIPE|EAI_AGAIN|ENOTFOUND|E(NET|HOST)UNREACH|ECONN\w+)\b/i;
/** A limit that lifts sooner than this is one of rate, not a used-up quota. */
const BRIEF_MS = 5 * 60_000;
const UNIT_MS: Record<string, number> = { s: 1000, m: 60_000, h: 3_600_000, d: 86_400_000 };

/** `resetsAt` is when a used-up allowance resets, in seconds since 1970, where the program gives it. */
export function refusalOf(error: string, resetsAt?: number | null): SeatReport {
  const status = Number(STATUS.exec(error)?.[1] ?? 0);
  const stated = afterDelay(error) ?? atClockTime(error);
  // A time that has just passed is right; an older one is left over from an earlier refusal.
  const wait = (kind: ProviderWait["kind"], at: number | null): SeatReport => ({
    type: "quota",
    kind,
    error,
    resetsAt: at !== null && at > Date.now() - 60_000 ? new Date(at).toISOString() : null,
  });

  // It quotes the model, whose words could be taken for any other fault.
  if (GARBLED.test(error)) return wait("garbled", null);
  if (BILLING.test(error) && stated === null && !NOT_BILLING.test(error))
    return { type: "refused", kind: "billing", error };
  if (status === 429 || [ALLOWANCE, QUOTA, RATE].some((words) => words.test(error))) {
    const at = resetsAt ? resetsAt * 1000 : stated;
    const isBrief = at === null ? PER_MINUTE.test(error) || !QUOTA.test(error) : at - Date.now() <= BRIEF_MS;
    return wait(isBrief && !ALLOWANCE.test(error) ? "outage" : "quota", at);
  }
  if (WINDOW.test(error)) return { type: "refused", kind: "window", error };
  const isOutage = status ? status >= 500 || status === 408 : OUTAGE.test(error);
  return isOutage ? wait("outage", stated) : { type: "refused", kind: "other", error };
}

function afterDelay(text: string): number | null {
  const delay = /(?:(?:again|retry|resets?) (?:in|after) ~?|retryDelay\W+)((?:[\d.]+ ?[smhd][a-z]*,? ?)+)/i.exec(
    text,
  )?.[1];
  const parts = [...(delay ?? "").matchAll(/([\d.]+) ?(ms|milli|[smhd])/g)];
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
