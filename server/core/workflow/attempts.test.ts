import { describe, expect, test } from "vitest";
import {
  applied,
  claims,
  EXAMINED,
  FAILS,
  followsUp,
  LOST_TEST,
  lands,
  launched,
  PASSES,
  picks,
  play,
  updates,
} from "../../../e2e/support/played";
import { reviewBrief } from "../../context/briefs";
import { placeLayers, specsOf } from "../../context/layers";
import { stoppedByOwner } from "../../engine/runs/ending";
import { messageSent } from "../../engine/seats/messages";
import { overduePassedOver } from "../../engine/tasks/attempts";
import { withoutAttempts } from "../model/attempts";
import { byId, now } from "../model/items";
import { resolveTeam } from "../model/profiles";
import { headCommit } from "../proof/head";
import { outcome } from "../proof/outcome";
import { attemptRows, describeChoice } from "./attempt-text";
import { needs } from "./needs";
import { workFor } from "./work";

const sized = (commit, lines, more = {}) => ({ commit, size: { files: 1, lines, testLines: 0 }, ...more });
const withTests = (commit) => ({ newTests: { files: ["test.js"], commit } });
const withSeat = (story, id, fields) => story.does(() => ({ put: { seats: [{ ...story.seat(id), ...fields }] } }));
const inReview = (story) => story.run.claims.find(({ id }) => id === story.seat("oracle").review)?.commit;
const returns = ({ run }) => run.claims.map(({ returnedBy }) => returnedBy);
const kinds = ({ run }) => needs(run).map(({ kind }) => kind);
const CHEAT = { ...LOST_TEST, kind: "product-cheat", needs: "oracle", how: "special-case", code: "", clue: "" };
const TROUBLE = { kind: "exited", cause: "It died.", output: "", fix: "" };

/** Two attempts that are both ready, of which the second is the smaller. */
const two = (options = {}) =>
  play({ attempts: 2, ...options })
    .claims("builder", sized("large", 9))
    .claims("builder-2", sized("small", 1));

describe("the ranking", () => {
  const check = ({ commit }) => (commit.startsWith("bad") || commit === "first with strict" ? FAILS : PASSES);
  const survivors = [{ commit: "loose", path: "a.js", line: 1, how: "drop", code: "a", mutant: "", nth: 0 }];
  // In each row the first attempt is better in all that counts for less.
  test.each([
    ["checks", sized("bad", 1), sized("second", 9, { findings: [CHEAT] })],
    ["checks", sized("base", 0), sized("second", 9)],
    ["findings", sized("first", 1, { findings: [LOST_TEST] }), sized("second", 9, { findings: [CHEAT] })],
    ["findings", sized("first", 1, { findings: [CHEAT] }), sized("loose", 9)],
    ["otherTests", sized("first", 1, withTests("easy")), sized("loose", 9, withTests("strict"))],
    ["unnoticed", sized("loose", 1), sized("second", 9)],
    ["size", sized("first", 2), sized("second", 1)],
  ])("puts the second attempt first by %s, and says so", (by, first, second) => {
    const story = play({ attempts: 2, check, survivors, mutationCap: null, team: { limits: { rounds: 0 } } });
    withSeat(story, "builder", { tokens: 1, cost: 1 }).claims("builder", first);
    withSeat(story, "builder-2", { tokens: 1, cost: 2 }).claims("builder-2", second);
    expect(attemptRows(story.run)[0]).toMatchObject({ attempt: 2, chosen: true, why: { by } });
    expect(inReview(story)).toBe(second.commit);
  });

  test.each([
    [2, 1, 'Attempt 2 is above attempt 1 by cost: "$1.00" against "$2.00".'],
    [null, 5, 'Attempt 2 is above attempt 1 by cost: "$5.00" against "unknown".'],
    [null, null, "Attempt 1 equals attempt 2, and has the lower number."],
  ])("goes last by cost: %s against %s", (first, second, text) => {
    const story = play({ attempts: 2 });
    withSeat(story, "builder", { tokens: 1, cost: first }).claims("builder", sized("a", 1));
    withSeat(story, "builder-2", { tokens: 1, cost: second }).claims("builder-2", sized("b", 1));
    expect(attemptRows(story.run)[0].why.text).toBe(text);
  });

  test("runs nobody on the tests of an attempt that weakens the checks", () => {
    const story = play({ attempts: 2, check }).claims("builder", sized("first", 1));
    story.claims("builder-2", sized("second", 1, { findings: [LOST_TEST], ...withTests("strict") }));
    expect(story.run.checks.map(({ kind }) => kind)).not.toContain("other-tests");
  });
});

describe("the oracle", () => {
  test("waits for every attempt, also for one that starts only after another has claimed", () => {
    const story = play({ attempts: 2, team: { limits: { parallel: 1 } } });
    expect(story.seat("builder-2").state).toBe("idle");
    story.claims("builder");
    expect(inReview(story)).toBeUndefined();
    expect(describeChoice(story.run)).toBe("The ranking waits for attempt 2.");
    expect(workFor(story.run, { ...story.seat("builder-2"), commit: null }).commit).toBe("base");
  });

  test("reviews only the top if that passes", () => {
    const { run } = two().judges("oracle", "PASS");
    expect([outcome(run), headCommit(run), run.verdicts.length]).toEqual(["ship", "small", 1]);
  });

  test("goes down on a FAIL, with no rework and no word of the other attempt", () => {
    const story = two().judges("oracle", "FAIL");
    expect([inReview(story), ...returns(story)]).toEqual(["large", null, null]);
    expect(reviewBrief(story.run, story.seat("oracle"), story.run.claims[0])).not.toContain("small");
    const { run } = story.judges("oracle", "PASS");
    expect([outcome(run), headCommit(run)]).toEqual(["ship", "large"]);
    expect(describeChoice(run)).toContain("rank 2, since the oracle refused what ranks higher");
  });

  test("has all go back once it has failed them all, each on its own rounds", () => {
    const story = two().judges("oracle", "FAIL").judges("oracle", "FAIL");
    expect(returns(story)).toEqual(["oracle", "oracle"]);
    story.claims("builder", sized("mended", 1)).claims("builder-2", sized("worse", 5));
    expect(headCommit(story.judges("oracle", "PASS").run)).toBe("mended");
  });

  test("gets an attempt that weakens the checks only when no other can be reworked", () => {
    const story = play({ attempts: 2, team: { limits: { rounds: 1 } } });
    story.claims("builder", sized("cheat", 1, { findings: [LOST_TEST] }));
    expect(kinds(story)).toEqual([]);
    story.claims("builder-2", sized("honest", 9)).judges("oracle", "FAIL");
    expect([story.run.attempts.review, ...returns(story)]).toEqual([null, null, "oracle"]);
    story.claims("builder-2", sized("again", 9)).judges("oracle", "FAIL");
    expect([inReview(story), ...kinds(story)]).toEqual(["cheat", "weakened"]);
  });

  test("reviews the best attempt with the examiner's tests", () => {
    const check = ({ kind, commit }) => (kind === "exam" || commit.startsWith("small+") ? FAILS : PASSES);
    const story = two({ check, team: { ...EXAMINED, limits: { rounds: 0 } } }).claims("examiner", { commit: "exam" });
    expect(inReview(story)).toBe("large+exam");
  });
});

describe.each([true, false])("with unattended: %s, the others ship although one attempt", (unattended) => {
  const stuck = (story, fields) => withSeat(story, "builder", fields);
  const says = (story, input) => story.does((run) => messageSent(run, "builder", { to: "owner", ...input }));
  const stalls = (story) => story.rests("builder").rests("builder").rests("builder");
  test.each([
    ["has died", (story) => stuck(story, { state: "exited", trouble: TROUBLE })],
    ["stalls", stalls],
    ["is blocked", (story) => stalls(says(story, { blocker: "No key" }))],
    ["is at its own limit", (story) => stuck(story, { turns: 5, budget: { turns: 5 } })],
    ["is paused", (story) => stuck(story, { paused: true })],
    [
      "waits for an approval",
      (story) =>
        story.does(() => ({ put: { calls: [{ id: "c", seat: "builder", state: "waiting", action: {}, at: now() }] } })),
    ],
  ])("%s", (_, hinder) => {
    const story = hinder(play({ attempts: 2, unattended, team: { limits: { parallel: 1 } } }));
    const { run } = story.claims("builder-2").judges("oracle", "PASS");
    expect(needs(run)).toMatchObject([{ kind: "finished", outcome: "ship" }]);
  });

  test("never stops working", () => {
    const story = play({ attempts: 2, unattended }).claims("builder-2");
    const after = (minutes) => (run) => overduePassedOver(run, Date.now() + minutes * 60_000);
    expect(inReview(story.does(after(9)))).toBeUndefined();
    expect(story.does(after(11)).seat("builder").state).toBe("new");
    expect(outcome(story.judges("oracle", "PASS").run)).toBe("ship");
  });
});

test("a check that hangs makes way once for another attempt's, and on another's tests it counts as failed", () => {
  const start = launched({ attempts: 2 });
  const hanging = { status: "running", startedAt: now() };
  const withCheck = (run, id, more) => applied(run, { put: { checks: [{ ...byId(run.checks, id), ...more }] } });
  const claimed = ["builder", "builder-2"].reduce((run, id) => applied(run, claims(run, byId(run.seats, id))), start);
  const later = (run) => applied(run, overduePassedOver(run, Date.now() + 11 * 60_000));
  const once = later(withCheck(claimed, claimed.checks[1].id, hanging));
  const states = ({ checks }) => checks.slice(1).map(({ status }) => status);
  expect(states(once)).toEqual(["cancelled", "queued", "queued"]);
  expect(states(later(withCheck(once, once.checks[3].id, hanging)))).toEqual(["cancelled", "queued", "running"]);
  const other = withCheck(claimed, claimed.checks[1].id, { ...hanging, kind: "other-tests" });
  expect(states(later(other))).toEqual(["timed-out", "queued"]);
});

test("an unattended run ends once every attempt is lost", () => {
  const story = play({ attempts: 2, unattended: true });
  expect(outcome(withSeat(story, "builder", { state: "exited", trouble: TROUBLE }).run)).toBe(null);
  expect(outcome(withSeat(story, "builder-2", { turns: 5, budget: { turns: 5 } }).run)).toBe("no-ship");
});

test("attempts cannot reach each other by name, room or discovery, and the owner reaches all", () => {
  const { run } = play({ attempts: 2, team: { rooms: { work: ["builder", "oracle"] } } });
  const readers = (from, to) => messageSent(run, from, { to, context: "Hi" }).put.deliveries.map(({ seat }) => seat);
  expect(() => readers("builder-2", "builder")).toThrow("do not let");
  expect(() => readers("builder", "#attempts")).toThrow("do not let");
  expect(readers("builder-2", "#work")).toEqual([]);
  expect(readers("owner", "#attempts")).toEqual(["builder", "builder-2"]);
  const found = applied(run, { put: { discoveries: [{ id: "d", seat: "builder", text: "The trick", at: now() }] } });
  const hears = (seat) => JSON.stringify(placeLayers(found, seat, specsOf(found, seat), "")).includes("The trick");
  expect(found.seats.filter(hears).map(({ id }) => id)).toEqual(["builder", "oracle"]);
});

describe("the owner's pick", () => {
  test("reopens an ended run for a verdict of its own, and picking back needs none", () => {
    const story = two().judges("oracle", "PASS").does(picks(1));
    expect([outcome(story.run), inReview(story)]).toEqual([null, "large"]);
    const { run } = story.judges("oracle", "PASS").does(picks(2));
    expect([outcome(run), headCommit(run), run.verdicts.length]).toEqual(["ship", "small", 2]);
  });

  test("stands after a FAIL, which goes back to its author", () => {
    const story = two().does(picks(1)).rests("oracle").judges("oracle", "FAIL");
    expect([headCommit(story.run), ...returns(story)]).toEqual(["large", "oracle", null]);
  });

  test("stops the others, and a stopped run goes on with an attempt that had not claimed", () => {
    const story = play({ attempts: 2 }).claims("builder").does(picks(1));
    expect(story.seat("builder-2").state).toBe("new");
    story.does(stoppedByOwner).does(picks(2)).claims("builder-2", { commit: "late" });
    expect(headCommit(story.judges("oracle", "PASS").run)).toBe("late");
  });

  test("takes the base back that an update had moved for another attempt", () => {
    const story = two().judges("oracle", "PASS");
    story.does((run) => updates(run, [])).judges("oracle", "PASS");
    const updated = story.run.base;
    expect(story.does(picks(1)).run.base).toBe("base");
    expect(story.judges("oracle", "PASS").does(picks(2)).run).toMatchObject({
      base: updated,
      ending: { outcome: "ship" },
    });
  });

  test("has the picked attempt meet a follow-up that only the other was given", () => {
    const story = two().judges("oracle", "PASS").does(followsUp);
    expect(returns(story)).toEqual([null, "owner"]);
    story.claims("builder-2").judges("oracle", "PASS").does(picks(1));
    expect(story.run.deliveries.at(-1)).toMatchObject({ seat: "builder", title: "Follow-up: More" });
  });

  test("is refused after a landing, whose follow-up goes to the attempt that landed", () => {
    const story = two().judges("oracle", "PASS").does(lands);
    expect(() => story.does(picks(1))).toThrow("Attempt 2 has landed");
    story.does(followsUp).claims("builder-2", { commit: "more" }).judges("oracle", "PASS");
    expect([outcome(story.run), headCommit(story.run)]).toEqual(["ship", "more"]);
  });
});

test("a further attempt runs as the writer does, unless it has a choice of its own", () => {
  const { team } = launched({ team: { rooms: { work: ["builder"] } } });
  const agents = {
    builder: { runtime: "claude", model: "opus" },
    "builder-2": { fallback: [{ runtime: "pi" }] },
    "builder-3": { runtime: "codex" },
  };
  const resolved = resolveTeam(team, { attempts: 3, agents }).team;
  expect(Object.values(resolved.agents).map(({ runtime, model }) => `${runtime} ${model}`)).toEqual([
    "claude opus",
    "claude opus",
    "codex undefined",
    "pi undefined",
  ]);
  const single = withoutAttempts(resolved, { agents: resolved.rooms.attempts });
  expect([Object.keys(single.agents), single.rooms]).toEqual([["builder", "oracle"], { work: ["builder"] }]);
});
