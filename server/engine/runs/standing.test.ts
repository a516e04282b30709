// What Muster says of a run, read off its record alone.

import { expect, test } from "vitest";
import { launched, play } from "../../../e2e/support/played";
import { listingOf, summarize } from "../../core/api/summary";
import { timelineOf } from "../../core/api/timeline";
import { Batch, dueRows, viewBatch } from "../../core/model/batch";
import { applyChange } from "../../core/model/change";
import { now } from "../../core/model/items";
import { withoutPasswords } from "../../core/passwords";
import { checkOnBase } from "../../core/proof/standing";
import { isOpen } from "../../core/workflow/asks";
import { messageSent } from "../seats/messages";
import { claimedOn } from "../tasks/tasks";

const stopped = (run) => ({ ...run, endedAt: now(), stopped: true, closed: true });

function say(run, from, input) {
  const next = applyChange(run, messageSent(run, from, input));
  return { ...next, deliveries: next.deliveries.map((delivery) => ({ ...delivery, state: "delivered" })) };
}
const openCount = (run) => run.messages.filter(isOpen).length;
const [ASK, BLOCKER, REMARK] = [{ ask: "Which?" }, { blocker: "No key" }, { context: "The first" }];

test.each([
  [[ASK], REMARK, 0],
  [[ASK, ASK], REMARK, 2],
  [[BLOCKER], REMARK, 1],
  [[ASK, BLOCKER], REMARK, 2],
  [[ASK], { ...REMARK, ...ASK }, 2],
])("after %j, a message %j that names none leaves %i open", (asked, reply, open) => {
  const run = asked.reduce((each, input) => say(each, "builder", { to: "oracle", ...input }), launched());
  expect(openCount(say(run, "oracle", { to: "builder", ...reply }))).toBe(open);
});

test.each(["owner", "oracle"])("the %s can answer the blocker of a seat that has finished", (from) => {
  const blocked = say(launched(), "builder", { to: "oracle", ...BLOCKER });
  const run = applyChange(blocked, { put: { seats: [{ ...blocked.seats[0], retired: true }] } });
  const replyTo = run.messages[0].id;
  expect(() => say(run, from, { to: "builder", ...REMARK })).toThrow("has finished");
  expect(openCount(say(run, from, { to: "Builder", replyTo, ...REMARK }))).toBe(0);
});

test("a claim stays compared with the base on which it was made", () => {
  const { run: before } = play().claims("builder");
  const merge = { ...before.claims[0], id: "merge", commit: "merged" };
  const run = applyChange(before, claimedOn(before, "tip", merge, ["test"]));
  const bases = run.checks.filter(({ claim }) => claim).map((check) => checkOnBase(run, check)?.commit);
  expect(bases).toEqual(["base", "tip"]);
});

const batchOf = (count, more = {}) =>
  Batch.parse({
    ...{ format: 1, id: "b", repo: "/", factory: "f", file: "f.csv", ignored: [], stopped: false, at: now(), ...more },
    rows: Array.from({ length: count }, (_, line) => ({ line, values: {}, tries: 1, refusal: null })),
  });

test("a run and its batch row stay landed when a follow-up is stopped", () => {
  const followUps = [{ text: "More", landed: "abc1234", at: now() }];
  const run = stopped({ ...launched(), followUps, factory: { batch: { id: "b", row: 0 } } });
  expect(summarize(run)).toMatchObject({ status: "landed", line: "Landed as abc1234; its follow-up was stopped" });
  expect(viewBatch(batchOf(1), [listingOf(run)]).state).toBe("shipped");
});

test("a fault that is no row's own keeps the rows waiting, and holds the batch if it lasts", () => {
  const fault = { text: "Pi is signed out.", since: now(), lasts: false };
  const view = viewBatch(batchOf(2, { fault }), []);
  expect(view).toMatchObject({ state: "running", rows: [{ state: "waiting" }, { state: "waiting" }] });
  expect(view.rows[0].detail).toContain("signed out");
  expect(dueRows(batchOf(2, { fault: { ...fault, lasts: true } }), view.rows)).toEqual([]);
});

test("the owner's lane holds the interview, the goal, the plan and a limit, and not the team's own time", () => {
  const types =
    `run.launched interview.asked interview.answered goal.proposed goal.confirmed plan.proposed plan.challenged
    plan.approved limit.reached limit.set run.ended tests.excused`.split(/\s+/);
  const events = types.map((type, index) => ({ type, text: type, at: new Date(index * 1000).toISOString() }));
  const { spans, ms } = timelineOf(stopped(launched()), [], 0, events).at(-1);
  expect(spans.map(({ label }) => label)).toEqual(["The interview", "The goal", "The plan", "limit.set"]);
  expect(ms).toBe(4000);
});

test.each([
  ["https://me:a@b@chat.invalid/x?to=c@d", "https://me:****@chat.invalid/x?to=c@d"],
  ["It has credentials: http://:pw@chat.invalid/", "It has credentials: http://:****@chat.invalid/"],
  ["http://chat.invalid:8080/@me", "http://chat.invalid:8080/@me"],
])("%s is shown as %s", (text, shown) => {
  expect(withoutPasswords(text)).toBe(shown);
});
