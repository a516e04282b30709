import { expect, test } from "vitest";
import { afterProviderError, waitedOut } from "./provider-errors";

const SEAT = { id: "builder", state: "idle", turnsAt: [], workedMs: 0, trouble: null, providerWait: null };

/** Fails with the same error after each pause, until Muster gives up. */
function failForEver(report, unattended = true) {
  const pauses = [];
  for (let seat = SEAT; ; seat = { ...seat, providerWait: waitedOut(seat.providerWait) }) {
    seat = afterProviderError({ unattended }, seat, { type: "quota", resetsAt: null, ...report }).seat;
    if (seat.trouble) return { pauses, trouble: seat.trouble };
    pauses.push(Math.round(seat.providerWait.pauseMs / 1000));
  }
}

test("an outage is tried again at growing intervals for an hour, and then named as the cause", () => {
  const { pauses, trouble } = failForEver({ kind: "outage", error: "529 Overloaded" });
  expect(pauses).toEqual([5, 10, 20, 40, 80, 160, ...Array(11).fill(300)]);
  expect(trouble.cause).toMatch(/busy or out of reach, after 60 minutes of waiting: 529 Overloaded/);
  expect(trouble.fix).not.toContain("key");
});

test("a quota that never returns is given up after six hours", () => {
  const { trouble } = failForEver({ kind: "quota", error: "Usage limit reached" });
  expect(trouble.cause).toBe("The quota of builder is used up, after 6 hours of waiting: Usage limit reached");
});

test("a quota that resets in days is waited for only while the owner attends", () => {
  const weekly = {
    kind: "quota",
    error: "Weekly limit",
    resetsAt: new Date(Date.now() + 3 * 86_400_000).toISOString(),
  };
  expect(failForEver(weekly).pauses).toEqual([]);
  expect(failForEver(weekly, false).pauses).toHaveLength(1);
});

test("a malformed tool call is tried again three times, and then named as the cause", () => {
  const { pauses, trouble } = failForEver({ kind: "garbled", error: "Failed to parse input" });
  expect(pauses).toEqual([5, 10, 20]);
  expect(trouble.cause).toContain("made a malformed tool call, 4 times in a row");
});
