import { describe, expect, test } from "vitest";
import { applied, play } from "../../../e2e/support/played";
import { sinceOf } from "../../engine/morning/morning";
import { costChange } from "../../engine/queue/caps";
import { afterFailure } from "../../engine/queue/launching";
import { putToRest } from "../../engine/seats/resting";
import { Problem } from "../errors";
import { defaultCaps } from "../model/caps";
import { inState, newDelivery } from "../model/items";
import { Entry } from "../model/queue";
import { isCapped, meters } from "../workflow/budget";
import { needs } from "../workflow/needs";
import { nextSteps } from "../workflow/next-steps";
import { withClock } from "./clock";
import { nextTime } from "./cron";
import { readGoalList } from "./goal-list";
import { holdsOf } from "./holds";
import { holdsPlace, lacksPlace } from "./places";
import { runsToRest } from "./resting";

const NOW = "2030-01-01T00:00:00.000Z";
const caps = defaultCaps(2);
const entry = (id, more = {}) => Entry.parse({ id, input: { repo: "/" }, goal: id, command: id, at: NOW, ...more });
const holds = (entries, more = {}) =>
  holdsOf(entries, {
    ...{ paused: false, caps, spent: 0, places: [], now: NOW },
    progressOf: (id) => (id === "gone" ? null : { goal: id, hasLanded: id === "landed", hasFailed: false }),
    batchOf: () => ({ due: [0, 1, 2], parallel: 2 }),
    ...more,
  }).map((held) => held?.hold ?? "starts");

describe("the queue", () => {
  test("starts goals in order until the cap is reached", () => {
    const entries = ["a", "b", "c"].map((id) => entry(id));
    expect(holds(entries, { places: [{}] })).toEqual(["starts", "starts", "room"]);
  });

  test("lets no entry that waits keep another back", () => {
    const fault = { text: "The forge is down.", since: NOW, again: "2031" };
    const stuck = [{ paused: true }, { after: "open" }, { after: "gone" }, { fault }, { batch: { id: "b", row: 9 } }];
    const entries = [...stuck, { after: "landed" }].map((more, index) => entry(`${index}`, more));
    expect(holds(entries)).toEqual(["paused", "after", "after", "fault", "batch", "starts"]);
  });

  test("keeps a batch to its own number of rows, and gives the rest of the places to others", () => {
    const rows = [0, 1, 2].map((row) => entry(`${row}`, { batch: { id: "b", row } }));
    expect(holds([...rows, entry("other")])).toEqual(["starts", "starts", "room", "starts"]);
  });

  test("starts nothing while it is paused, or once the day's money is spent", () => {
    expect(holds([entry("a")], { paused: true })).toEqual(["paused"]);
    expect(holds([entry("a")], { spent: 50 })).toEqual(["cost"]);
    expect(holds([entry("a")], { spent: 500, caps: { ...caps, cost: null } })).toEqual(["starts"]);
  });

  const old = { fault: { text: "", since: NOW, again: NOW } };
  const row = { batch: { id: "b", row: 0 } };
  test.for([
    ["a closed issue", new Problem("Closed.", "", "conflict"), {}, true],
    ["a forge's outage, however long", new Problem("Down.", "", "unavailable"), old, false],
    ["a full disk, however long", new Problem("Full.", "", "no-room"), old, false],
    ["an unknown fault, at first", new Error("Locked."), {}, false],
    ["an unknown fault that lasts", new Error("Locked."), old, true],
    ["a sign-in under a batch, at first", new Problem("Signed out.", ""), row, false],
    ["a sign-in under a batch that lasts", new Problem("Signed out.", ""), { ...row, ...old }, true],
  ])("decides whether to give up on %s", ([, error, more, ends]) => {
    const { refusal } = afterFailure(entry("a", more), error, Date.parse(NOW) + 3_600_000);
    expect(refusal !== null).toBe(ends);
  });
});

describe("a run", () => {
  const call = { id: "c", seat: "builder", at: NOW, state: "waiting", action: { kind: "shell", command: "git push" } };
  const access = { unconfined: false, network: true, write: [], git: "own" };
  const asking = (more = {}) =>
    applied(play({ queued: true, ...more }).run, {
      put: { calls: [{ ...call, judgement: { fingerprint: "f", access } }] },
    });

  test("holds a place while it works or its provider is away, and none while it waits for the owner", () => {
    const { run } = play();
    expect(holdsPlace(run)).toBe(true);
    expect(holdsPlace(applied(run, { put: { seats: [inState(run.seats[0], "quota")] } }))).toBe(true);
    expect(holdsPlace(asking())).toBe(false);
    expect(holdsPlace(play({ checks: [] }).claims("builder").judges("oracle", "PASS").run)).toBe(false);
  });

  test("rests once it has waited long, or when too many others wait awake", () => {
    const since = Date.parse(NOW);
    expect(runsToRest([asking()], caps, since + 60_000)).toEqual([]);
    expect(runsToRest([asking()], caps, since + 16 * 60_000)).toHaveLength(1);
    expect(runsToRest([asking({ queued: false })], caps, since + 16 * 60_000)).toEqual([]);
    expect(
      runsToRest(
        [1, 2, 3, 4, 5].map(() => asking()),
        caps,
        since,
      ),
    ).toHaveLength(2);
  });

  test("from the queue uses up no minutes while it waits for the owner or for a place", () => {
    const morning = Date.now() + 8 * 3_600_000;
    const changed = (run, put, at) => applied(run, withClock(run, { put }, at));
    const minutes = (run, at = morning) => meters(run, at).map(({ used }) => Math.round(used));
    const limited = (run) => ({
      ...applied(run, { put: { seats: [{ ...run.seats[0], budget: { minutes: 60 } }] } }),
      budget: { minutes: 60 },
    });
    const waiting = changed(limited(asking()), {});
    expect(minutes(waiting)).toEqual([0, 0]);
    const allowed = changed(waiting, { calls: [{ ...call, state: "allowed" }] }, morning);
    expect(minutes(allowed, morning + 60_000)).toEqual([1, 1]);
    const { run } = play({ queued: true, budget: { minutes: 60 } });
    expect(minutes(changed(run, {}))).toEqual([480]);
    expect(minutes(changed(run, { seats: [{ ...inState(run.seats[0], "new"), awaitsPlace: true }] }))).toEqual([0]);
  });

  test("that rests needs the same of the owner, and wakes only for the owner's word", () => {
    const story = play({ queued: true, checks: [] }).claims("builder").judges("oracle", "PASS");
    const before = needs(story.run);
    story.does(putToRest);
    expect(story.run.seats.map(({ rest }) => rest?.ended)).toEqual([true, true]);
    expect(needs(story.run)).toEqual(before);
    expect(nextSteps(story.run)).toEqual([{ type: "watch-run" }]);
    const deliveries = [newDelivery({ seat: "builder", kind: "message", title: "", text: "" })];
    expect(nextSteps(applied(story.run, { put: { deliveries } }))).toContainEqual({
      type: "wake-seat",
      seat: "builder",
    });
  });

  test("from the queue is paused at the day's cap, and goes on when there is money again", () => {
    expect(costChange(play().run, 50)).toBeNull();
    const { run } = play({ queued: true });
    const capped = applied(run, costChange(run, 50));
    expect(isCapped(capped)).toBe(true);
    expect(applied(capped, costChange(capped, null)).pausedAt).toBeNull();
  });

  test("is not paused again that day once the owner has resumed it, nor resumed from the owner's own pause", () => {
    const { run } = play({ queued: true });
    expect(costChange({ ...applied(run, costChange(run, 50)), pausedAt: null }, 50)).toBeNull();
    expect(costChange({ ...run, pausedAt: NOW }, null)).toBeNull();
  });
});

test("agents of different runs take the machine's places in the order in which their work came", () => {
  const wanting = (at) => {
    const { run } = play();
    const deliveries = [newDelivery({ seat: "builder", kind: "message", title: "", text: "", at })];
    return applied(run, { put: { seats: [inState(run.seats[0], "idle")], deliveries } });
  };
  const runs = [play().run, wanting("2"), wanting("1")];
  expect(runs.map((run) => lacksPlace(runs, run, run.seats[0], 2))).toEqual([false, true, false]);
});

test.for([
  ["plain lines", "Fix a\nFix b"],
  ["a BOM, CRLF and blank lines", "\uFEFFFix a\r\n\r\nFix b\r\n"],
  ["bullets under a heading", "# Backlog\n- Fix a\n* Fix b"],
  ["numbers, all indented", "  1. Fix a\n  2) Fix b"],
  ["a task list with one ticked", "- [ ] Fix a\n- [X] Done\n  and more\n- [ ] Fix b"],
])("a list with %s gives its goals", ([, text]) => {
  expect(readGoalList(text)).toEqual({ goals: ["Fix a", "Fix b"], issues: [] });
});

test("in a list, an indented line continues a goal, and only a bare number is an issue", () => {
  expect(readGoalList("- Fix a\n  - as in b\n- #12\n#13 is wrong")).toEqual({
    goals: ["Fix a\n- as in b", "#13 is wrong"],
    issues: [12],
  });
});

test("a cron line keeps to its zone's clock across a change of daylight time", () => {
  const line = { cron: "0 22 * * *", timeZone: "Europe/Paris" };
  expect(nextTime(line, new Date("2030-03-30T00:00Z"))).toBe("2030-03-30T21:00:00.000Z");
  expect(nextTime(line, new Date("2030-03-30T21:00Z"))).toBe("2030-03-31T20:00:00.000Z");
  expect(() => nextTime({ ...line, timeZone: "Paris" }, new Date())).toThrow("not a time zone");
  expect(() => nextTime({ ...line, cron: "0 25 * * *" }, new Date())).toThrow("not a cron line");
});

test("the morning starts at the last visit, and a reload is no new visit", () => {
  const look = { at: NOW, since: "the visit before" };
  expect(sinceOf(look, Date.parse(NOW) + 60_000)).toBe("the visit before");
  expect(sinceOf(look, Date.parse(NOW) + 8 * 3_600_000)).toBe(NOW);
});
