import { afterAll, beforeAll, expect, test, vi } from "vitest";
import { refusalOf } from "./quota";

const at = (day, hour, minute = 0) => new Date(2026, 0, day, hour, minute);
beforeAll(() => vi.setSystemTime(at(1, 12)));
afterAll(() => vi.useRealTimers());

test.each([
  ["You've hit your limit · resets 3pm", at(1, 15)],
  ["Usage limit reached, try again at 9:30 AM.", at(2, 9, 30)],
  ["Rate limit: try again in 1h 30m", at(1, 13, 30)],
  ["429 Too Many Requests", undefined],
])("%j is a quota", (error, time) => {
  expect(refusalOf(error)).toMatchObject({ type: "quota", resetsAt: time?.toISOString() ?? null });
});

test.each(["401 Incorrect API key", "429 insufficient_quota"])("waiting does not cure %j", (error) => {
  expect(refusalOf(error).type).toBe("refused");
});
