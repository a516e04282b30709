import { afterAll, beforeAll, expect, test, vi } from "vitest";
import { refusalOf } from "./refusal";

const at = (day, hour, minute = 0) => new Date(2026, 0, day, hour, minute);
beforeAll(() => vi.setSystemTime(at(1, 12)));
afterAll(() => vi.useRealTimers());

const GEMINI =
  "429 You exceeded your current quota, please check your plan and billing details. For more information on this error, head to: https://ai.google.dev/gemini-api/docs/rate-limits.";

test.each([
  ["You've hit your limit · resets 3pm (rate_limit)", at(1, 15)],
  ["Usage limit reached, try again at 9:30 AM.", at(2, 9, 30)],
  ["Rate limit: try again in 1h 30m", at(1, 13, 30)],
  ["429 Quota exhausted", undefined],
  [`${GEMINI} quotaId: GenerateRequestsPerDayPerProjectPerModel`, undefined],
])("%j is a quota", (error, time) => {
  expect(refusalOf(error)).toMatchObject({ kind: "quota", resetsAt: time?.toISOString() ?? null });
});

test.each([
  '529 {"type":"error","error":{"type":"overloaded_error","message":"Overloaded"}}',
  "API Error: Repeated 529 Overloaded errors (unknown)",
  "500 status code (no body)",
  "unexpected status 502 Bad Gateway: <html>",
  "503 Loading model",
  "We're currently experiencing high demand, which may cause temporary errors.",
  "Connection error.",
  "terminated",
  "Request timed out.",
  "Stream ended without finish_reason",
  "stream disconnected before completion: error sending request",
  "API Error: Unable to connect to API (ECONNRESET)",
  "429 Too Many Requests",
  "exceeded retry limit, last status: 429 Too Many Requests",
  "429 Rate limit reached on tokens per min (TPM). Please try again in 820ms. Add a card at /account/billing.",
  "Quota exceeded for requests per minute",
])("%j passes by itself", (error) => {
  expect(refusalOf(error)).toMatchObject({ type: "quota", kind: "outage" });
});

test.each([`${GEMINI} Please retry in 41.5s.`, `${GEMINI} \\"retryDelay\\": \\"41.5s\\"`])(
  "Gemini's limit per minute is waited out for as long as it says",
  (error) => {
    expect(refusalOf(error)).toMatchObject({ kind: "outage", resetsAt: new Date(+at(1, 12) + 41_500).toISOString() });
  },
);

test.each([
  ["401 Incorrect API key", "other"],
  ["400 Unknown parameter: connection_timeout", "other"],
  ["404 No model named coder-503", "other"],
  ["429 insufficient_quota", "billing"],
  ["429 You exceeded your current quota, please check your plan and billing details.", "billing"],
  ["400 request (8500 tokens) exceeds the available context size (8192 tokens)", "window"],
])("waiting does not cure %j", (error, kind) => {
  expect(refusalOf(error)).toMatchObject({ type: "refused", kind });
});

test.each([
  'Failed to parse input at pos 22: <tool_call>{"name": <fix-billing>}',
  "500 error parsing tool call: raw='{'",
  "Provider finish_reason: MALFORMED_FUNCTION_CALL",
])("%j is the model's slip", (error) => {
  expect(refusalOf(error)).toMatchObject({ type: "quota", kind: "garbled" });
});
