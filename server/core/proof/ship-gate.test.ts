import { describe, expect, test } from "vitest";
import {
  applied,
  claims,
  FAILS,
  followsUp,
  judges,
  LOST_TEST,
  lands,
  PASSES,
  planOf,
  play,
} from "../../../e2e/support/played";
import { findingsAccepted, overridden } from "../../engine/checks/amendments";
import { stoppedByOwner } from "../../engine/runs/ending";
import { messageSent } from "../../engine/seats/messages";
import { wordedRun } from "../api/worded-run";
import { repeatedCheck } from "../model/items";
import { needs } from "../workflow/needs";
import { toolsOf } from "../workflow/seats";
import { openFindings } from "./findings";
import { headCommit } from "./head";
import { judgeEnding, outcome } from "./outcome";
import { shipGate, ships } from "./ship-gate";

const codes = ({ run }) => shipGate(run).map(({ code }) => code);
const accepts = (run) => findingsAccepted(run, headCommit(run));
const proved = (options?, claim?) => play(options).claims("builder", claim).judges("oracle", "PASS");

test("a claim ships once its checks pass and an oracle has passed it", () => {
  const story = play();
  expect(codes(story.claims("builder"))).toEqual(["no-verdict", "task-open"]);
  expect(codes(story.judges("oracle", "PASS"))).toEqual([]);
});

test("a verdict with notes holds nothing back", () => {
  expect(
    codes(
      play()
        .claims("builder")
        .judges("oracle", "WARN", { notes: ["Slow"] }),
    ),
  ).toEqual([]);
});

describe("a run does not ship", () => {
  test("before its first claim, though the base's checks pass", () => {
    expect(codes(play())).toEqual(["no-verdict", "task-open"]);
  });

  test.for(["failed", "timed-out", "cancelled"])("when a check has %s", (status) => {
    const story = play({ check: ({ claim }) => (claim ? { status } : { status: "passed" }) });
    expect(codes(story.claims("builder"))).toEqual(["check-failed", "no-verdict", "task-open"]);
  });

  test("with no check at all", () => {
    expect(codes(proved({ checks: [] }))).toEqual(["no-checks"]);
  });

  test.for([{ result: "FAIL" }, { result: "PASS", blocking: ["It overflows"] }])("with the verdict %j", (verdict) => {
    expect(codes(play().claims("builder").judges("oracle", verdict.result, verdict))).toEqual([
      "verdict-fail",
      "task-open",
    ]);
  });

  test("while one of two oracles refuses", () => {
    const agents = { builder: { mode: "implement" }, oracle: { mode: "oracle" }, second: { mode: "oracle" } };
    expect(codes(proved({ team: { agents } }).judges("second", "FAIL"))).toEqual(["verdict-fail", "task-open"]);
  });

  test("with a verdict by the author", () => {
    const { run } = proved();
    const verdicts = run.verdicts.map((verdict) => ({ ...verdict, seat: "builder" }));
    expect(judgeEnding({ ...run, verdicts }).outcome).toBe("no-ship");
    expect(toolsOf(run, run.seats[0])).not.toContain("verdict");
  });

  test("with a verdict on an older commit", () => {
    const story = proved().does(followsUp).claims("builder");
    expect(shipGate(story.run)[0]).toEqual({
      code: "no-verdict",
      detail: expect.stringContaining("The last one was on"),
    });
  });

  test("with a verdict from before a follow-up, even on the same commit", () => {
    const story = proved({}, { commit: "same" });
    story.run.verdicts[0].at = new Date(0).toISOString();
    expect(codes(story.does(followsUp).claims("builder", { commit: "same" }))).toContain("no-verdict");
  });

  test("with a blocker that nobody has answered", () => {
    const story = play().does((run) => messageSent(run, "builder", { to: "owner", blocker: "No key" }));
    expect(codes(story.claims("builder").judges("oracle", "PASS"))).toEqual(["blocker-open"]);
  });

  test("while a part of its plan is open", () => {
    const story = play({ plan: planOf({}, {}) })
      .claims("builder-T0")
      .judges("oracle-T0", "PASS");
    expect(shipGate(story.run).at(-1)).toEqual({ code: "task-open", detail: "T1 is not claimed yet." });
  });
});

describe("a finding", () => {
  const weakened = () => proved({}, { findings: [LOST_TEST] });

  test("holds the run until the owner accepts it", () => {
    const story = weakened();
    expect(shipGate(story.run)).toEqual([
      { code: "checks-weakened", detail: 'In sum.test.js, the test "adds" is gone.' },
    ]);
    expect(codes(story.does(accepts))).toEqual([]);
  });

  test("stays accepted in a later claim", () => {
    const story = weakened().does(accepts).does(followsUp);
    expect(codes(story.claims("builder", { findings: [LOST_TEST] }).judges("oracle", "PASS"))).toEqual([]);
  });

  test("is accepted by its id, and not by its sentence", () => {
    const story = weakened().does(accepts).does(followsUp);
    const findings = [{ ...LOST_TEST, id: "another" }];
    expect(codes(story.claims("builder", { findings }).judges("oracle", "PASS"))).toEqual(["checks-weakened"]);
  });

  test.for([{ passed: 2, failed: 0, skipped: 1 }, null])(
    "is made if a check counts %j, and the base three",
    (tests) => {
      const { run } = proved({ check: ({ claim }) => (claim ? { ...PASSES, tests } : PASSES) });
      expect(openFindings(run)).toMatchObject([{ kind: "fewer-tests", before: 3, after: tests && 2 }]);
    },
  );

  test("is made if a later part undoes an earlier one's Verify commands", () => {
    const check = ({ name, commit }) => (name === "verify T0" && commit === "second" ? FAILS : PASSES);
    const story = play({ plan: planOf({ Verify: "true" }, { "Depends On": "T0" }), check });
    story.claims("builder-T0").judges("oracle-T0", "PASS");
    story.claims("builder-T1", { commit: "second" }).judges("oracle-T1", "PASS").judges("oracle", "PASS");
    expect(shipGate(story.run)).toEqual([
      { code: "checks-weakened", detail: expect.stringContaining('"verify T0" passed when its task was completed') },
    ]);
  });

  test("is also given as a sentence, under the keys that programs read", () => {
    const sentence = 'In sum.test.js, the test "adds" is gone.';
    expect(wordedRun(weakened().does(accepts).run)).toMatchObject({
      accepted: [sentence],
      claims: [{ weakenings: [{ path: "sum.test.js", detail: sentence }] }],
    });
  });
});

test("an override holds only for the commit that the owner saw", () => {
  const { run } = play().claims("builder", { commit: "one" });
  const waved = applied(run, overridden(run, { commit: "one", reason: "Urgent" }));
  expect(ships(waved)).toBe(true);
  expect(ships(applied(waved, claims(waved, waved.seats[0])))).toBe(false);
});

test("a question needs only its answer", () => {
  const story = play({ question: true });
  expect(codes(story)).toEqual(["task-open"]);
  expect(outcome(story.claims("builder").run)).toBe("answered");
});

describe("an ended run's outcome", () => {
  /** As if a later Muster asked for one more check. */
  const underStricterRules = (run) => ({
    ...run,
    project: { ...run.project, checks: [...run.project.checks, { name: "lint" }] },
  });

  test("stands under a stricter rule, through later changes", () => {
    const run = underStricterRules(proved().run);
    expect(judgeEnding(run).outcome).toBe("no-ship");
    expect(applied(run, { facts: { archived: true } }).ending).toEqual({ outcome: "ship", reasons: [] });
    expect([outcome(run), ships(run), needs(run)[0].outcome]).toEqual(["ship", true, "ship"]);
  });

  test("follows the owner's acceptance after the end", () => {
    const story = proved({ unattended: true }, { findings: [LOST_TEST] });
    expect(story.run.ending.outcome).toBe("no-ship");
    expect(story.does(accepts).run.ending).toEqual({ outcome: "ship", reasons: [] });
  });

  const failsAgain = (run) => ({ put: { checks: [{ ...repeatedCheck(run.checks.at(-1)), ...FAILS }] } });

  test("follows a check that fails when it is run again", () => {
    expect(outcome(proved().does(failsAgain).run)).toBe("no-ship");
  });

  test("no longer changes once the run has landed", () => {
    expect(outcome(proved().does(lands).does(failsAgain).run)).toBe("ship");
  });

  test("names a private BLOCKER, and holds none of its words", () => {
    const { run } = play({ private: true }).claims("builder");
    const blocked = applied(run, messageSent(run, "builder", { to: "owner", blocker: "hush-hush" }));
    const waved = applied(blocked, { facts: { override: { commit: headCommit(run), reason: "Fine" } } });
    const { ending, messages } = applied(waved, lands(waved));
    expect(ending.reasons).toContainEqual({
      code: "blocker-open",
      detail: `builder is blocked, as message ${messages[0].id} says.`,
    });
    expect(JSON.stringify(ending)).not.toContain("hush-hush");
  });

  test("is `ship` after a stop only if the work was proved", () => {
    const { run } = play().claims("builder");
    const passed = applied(run, judges(run, run.seats[1], "PASS"));
    expect([run, passed].map((each) => outcome(applied(each, stoppedByOwner(each))))).toEqual(["stopped", "ship"]);
  });

  test("is gone when a follow-up opens the run again", () => {
    expect(proved().does(followsUp).run.ending).toBe(null);
  });
});
