import { describe, expect, test } from "vitest";
import {
  applied,
  FAILS,
  followsUp,
  judges,
  lands,
  launched,
  PASSES,
  planOf,
  play,
  stepsOf,
  updates,
} from "../../../e2e/support/played";
import { stoppedByOwner } from "../../engine/runs/ending";
import { now, repeatedCheck } from "../model/items";
import { finalClaim, headCommit } from "../proof/head";
import { outcome } from "../proof/outcome";
import { shipGate, ships } from "../proof/ship-gate";
import { attemptOfSeat, joinedIn } from "./attempts";
import { nextSteps } from "./next-steps";
import { phaseOf } from "./task-state";
import { owes } from "./work";

const types = (run) => stepsOf(run).map(({ type }) => type);
const returns = ({ run }) => run.claims.map(({ returnedBy }) => returnedBy);
const isStarted = (story, id) => story.seat(id).launches > 0;

test("a launch checks the base and sets up only the seat that has work", () => {
  expect(stepsOf(launched())).toEqual([
    { type: "run-checks" },
    { type: "prepare-seat", seat: "builder", work: { commit: "base", review: null } },
  ]);
});

test("a paused run only watches", () => {
  expect(types({ ...launched(), pausedAt: now() })).toEqual([]);
});

test("a landing that a crash cut short comes before all else", () => {
  expect(nextSteps({ ...launched(), landing: { branch: "main", commit: "c" } })).toEqual([{ type: "settle-landing" }]);
});

test("a proved run ends only once its team is quiet", () => {
  const story = play().claims("builder");
  story.does((run) => judges(run, story.seat("oracle"), "PASS"));
  expect(story.run.endedAt).toBe(null);
  expect(story.rests("oracle").run.closed).toBe(true);
});

test("an unattended run ends when an agent can go no further", () => {
  const { run } = play({ unattended: true });
  expect(types(applied(run, { put: { seats: [{ ...run.seats[0], trouble: { kind: "exited" } }] } }))).toEqual(["end"]);
});

test("an oracle that gives no verdict is reminded twice, and then an unattended run ends", () => {
  const story = play({ unattended: true }).claims("builder").rests("oracle").rests("oracle").rests("oracle");
  expect(story.run.deliveries.filter(({ topic }) => topic === "verdict")).toHaveLength(2);
  expect(story.run.ending.reasons.map(({ code }) => code)).toEqual(["no-verdict", "task-open"]);
});

describe.each([
  { name: "the goal", options: {}, author: "builder", reviewer: "oracle" },
  { name: "a part of a plan", options: { plan: planOf({}) }, author: "builder-T0", reviewer: "oracle-T0" },
])("a claim of $name", ({ options, author, reviewer }) => {
  test("that fails a check goes back to its author, and wakes no oracle", () => {
    const story = play(options).claims(author, { commit: "bad" });
    expect(returns(story)).toEqual(["checks"]);
    expect(story.run.seats.filter(({ launches }) => launches > 0)).toMatchObject([{ id: author, state: "working" }]);
  });

  test("that the oracle fails goes back to its author", () => {
    const story = play(options).claims(author).judges(reviewer, "FAIL");
    expect(returns(story)).toEqual(["oracle"]);
    expect(owes(story.run, story.seat(author))).toBe("claim");
  });

  test("goes back only as often as the team has rounds", () => {
    const story = play(options);
    for (let count = 0; count < 4; count++) story.claims(author, { commit: `bad-${count}` });
    expect(returns(story)).toEqual(["checks", "checks", "checks", null]);
  });

  test("is reviewed if its check passes at the second try", () => {
    const results = [PASSES, FAILS, PASSES];
    expect(isStarted(play({ ...options, check: () => results.shift() }).claims(author), reviewer)).toBe(true);
  });

  test("stands again once the check that sent it back has passed", () => {
    const story = play(options).claims(author, { commit: "bad" });
    story.does((run) => ({ put: { checks: [{ ...repeatedCheck(run.checks.at(-1)), ...PASSES }] } }));
    expect(returns(story)).toEqual([null]);
    expect(isStarted(story, reviewer)).toBe(true);
  });

  test("has its review called off by a newer claim", () => {
    const story = play(options).claims(author).claims(author, { commit: "bad" });
    expect(() => story.judges(reviewer, "PASS")).toThrow("no longer stands");
  });
});

test("a landing gives the follow-up a fresh set of rounds", () => {
  const story = play({ team: { limits: { rounds: 1 } } })
    .claims("builder", { commit: "bad" })
    .claims("builder");
  story.judges("oracle", "PASS").does(lands).does(followsUp).claims("builder", { commit: "bad-again" });
  expect(returns(story).at(-1)).toBe("checks");
});

describe("a plan", () => {
  const proves = (story, task, claim?) => story.claims(`builder-${task}`, claim).judges(`oracle-${task}`, "PASS");

  test("starts a task only after those that it depends on, from their merge", () => {
    const story = play({ plan: planOf({}, { "Depends On": "T0" }) });
    expect(story.run.tasks.map(({ seat }) => seat)).toEqual(["builder-T0", null]);
    expect(proves(story, "T0", { commit: "first" }).seat("builder-T1").from).toBe("first");
  });

  test("starts no more tasks than may run at once", () => {
    const { run } = play({ plan: planOf({}, {}, {}), team: { limits: { parallel: 2 } } });
    expect(run.tasks.map((task) => phaseOf(run, task))).toEqual(["working", "working", "ready"]);
  });

  test("does not ship two tasks that pass alone and fail together", () => {
    const story = play({ plan: planOf({}, {}), check: ({ commit }) => (commit.startsWith("merged") ? FAILS : PASSES) });
    proves(proves(story, "T0", { commit: "first" }), "T1");
    expect(shipGate(story.run).at(-1).detail).toContain("the checks failed on top of the tasks before it");
    expect(headCommit(story.run)).toBe("first");
  });

  test("has its merged whole checked and reviewed as one more claim", () => {
    const story = proves(play({ plan: planOf({}) }), "T0");
    expect(finalClaim(story.run)).toMatchObject({ seat: "muster", scope: "run" });
    expect(outcome(story.judges("oracle", "PASS").run)).toBe("ship");
  });

  test("gets a repair task if the whole is refused", () => {
    const story = proves(play({ plan: planOf({}) }), "T0").judges("oracle", "FAIL");
    expect(story.run.tasks.at(-1)).toMatchObject({ id: "R1", origin: "repair", seat: "builder-R1" });
  });
});

describe.each([
  { name: "a pair", start: () => play().claims("builder"), resolver: "builder" },
  {
    name: "a plan",
    start: () =>
      play({ plan: planOf({}) })
        .claims("builder-T0")
        .judges("oracle-T0", "PASS"),
    resolver: "builder-R1",
  },
])("an update of $name that conflicts", ({ start, resolver }) => {
  const conflicted = () =>
    start()
      .judges("oracle", "PASS")
      .does((run) => updates(run, ["sum.js"]));

  test("does not ship, and an agent must build on the target", () => {
    const story = conflicted();
    expect(ships(story.run)).toBe(false);
    expect(joinedIn(attemptOfSeat(story.run, story.seat(resolver))).commit).toBe(story.run.nextBase);
  });

  test("can be taken up again only after a stop, and then ships", () => {
    const story = conflicted();
    expect(() => updates(story.run, [])).toThrow("still at work");
    story.does(stoppedByOwner).does((run) => updates(run, []));
    expect(ships(story.judges("oracle", "PASS").run)).toBe(true);
  });
});
