import { expect, test } from "vitest";
import { Team } from "../../core/model/team";
import { afterProviderError, waitedOut } from "./provider-errors";

const SEAT = {
  ...{ id: "builder", agent: "builder", runtime: "claude", state: "idle", turnsAt: [], workedMs: 0 },
  ...{ trouble: null, providerWait: null, earlier: [] },
};
const runWith = (fallback, unattended = true) => {
  const team = Team.parse({ name: "t", agents: { builder: { mode: "implement", runtime: "claude", fallback } } });
  return { unattended, team, seats: [], jobs: [], specialists: [] };
};
const inHours = (hours) => new Date(Date.now() + hours * 3_600_000).toISOString();

/** Fails with the same error after each pause, until Muster gives up or hands the seat over. */
function failForEver(report, unattended = true, fallback = [], first = SEAT) {
  const pauses = [];
  for (let seat = first; ; seat = { ...seat, providerWait: waitedOut(seat.providerWait) }) {
    seat = afterProviderError(runWith(fallback, unattended), seat, { type: "quota", resetsAt: null, ...report }).seat;
    if (seat.trouble || seat.leaving) return { pauses, trouble: seat.trouble, leaving: seat.leaving };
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

test.for([
  [{ kind: "quota" }, [], "quota"],
  [{ kind: "outage" }, [5, 10, 20, 40], "outage"],
  [{ kind: "garbled" }, [5, 10, 20], "refused"],
  [{ type: "refused", kind: "billing" }, [], "quota"],
  [{ type: "refused", kind: "window" }, [], "refused"],
])("after %o and pauses of %j the fallback takes over", ([report, expected, why]) => {
  const { pauses, leaving } = failForEver({ error: "No", ...report }, true, "codex:deep, pi");
  expect({ pauses, leaving }).toMatchObject({
    pauses: expected,
    leaving: { why, to: { runtime: "codex", model: "deep" } },
  });
});

const onCodexAfter = (backAt) => ({
  ...{ ...SEAT, runtime: "codex", program: { runtime: "codex" } },
  earlier: [{ program: { runtime: "claude" }, backAt }],
});
const weekly = () => ({ type: "quota", kind: "quota", error: "Weekly limit", resetsAt: inHours(100) });

test("a program whose quota has reset takes the seat back, and the run waits for one that soon will", () => {
  const after = (backAt) => afterProviderError(runWith("codex"), onCodexAfter(backAt), weekly()).seat;
  expect(after(inHours(-1)).leaving.to.runtime).toBe("claude");
  expect(after(inHours(2)).providerWait.pauseMs / 3_600_000).toBeCloseTo(2);
  expect(after(null).trouble.cause).toContain("The quota of builder is used up");
});

test("with every provider down, the last program waits its hour, and the seat does not go round in circles", () => {
  const { pauses, leaving } = failForEver({ kind: "outage", error: "Offline" }, true, "codex", onCodexAfter(null));
  expect([pauses.length, leaving]).toEqual([17, undefined]);
});
