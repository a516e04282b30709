import { describe, expect, test } from "vitest";
import { judges, PASSES, planOf, play } from "../../../e2e/support/played";
import { askedIn, failureWords, remarkWords, roundText } from "../../context/forge-words";
import { findingsAccepted } from "../../engine/checks/amendments";
import { now } from "../model/items";
import { needs } from "../workflow/needs";
import { owes } from "../workflow/work";
import { findingsOn } from "./findings";
import { headClaim, headCommit } from "./head";
import { shipGate } from "./ship-gate";

const edit = (test, more = {}) => ({
  ...{ test, path: "sum.test.js", line: 3, before: "3", after: "4", version: "v", isLooser: true, skip: null },
  ...more,
});
const side = (more = {}) => ({
  ...{ from: "base", commit: "old", edits: [edit("adds")], support: [], configures: false },
  ...{ added: 0, addedWithSkip: 0, merged: 0, ...more },
});
const fails = (...failures) => ({
  status: "failed",
  tests: { passed: 3 - failures.length, failed: failures.length, skipped: 0 },
  failures,
});
const CRASHES = { status: "failed", tests: null, failures: [] };
const GOLDEN = { path: "sum.txt", line: 1, before: "3", after: "4", version: "v" };

/** `base`, `own` and `old` are how the check goes on the base, on the claim, and with the base's tests. */
function claimed({ base = PASSES, own = PASSES, old = PASSES, testSide = side(), ...options }) {
  const check = ({ commit }) => ({ base, old })[commit] ?? own;
  return play({ check, goal: "Round each sum up", ...options }).claims("builder", { testSide });
}
const found = ({ run }) => findingsOn(run, headClaim(run)).map(({ kind, needs }) => `${needs}: ${kind}`);
const codes = ({ run }) => shipGate(run).map(({ code }) => code);
const idOf = ({ run }) => findingsOn(run, headClaim(run))[0].id;
const ruling = (story, more) => ({ rulings: [{ finding: idOf(story), ruling: "intended", reason: "Seen", ...more }] });

test.for([
  ["an edited test whose old form passes", { base: fails("adds") }, ["nobody: test-loosened"]],
  ["a test that failed on the base", { base: fails("adds"), old: fails("adds") }, ["owner: test-eased"]],
  ["a test that passed on the base", { old: fails("adds") }, ["oracle: test-changed"]],
  [
    "the same, beside a mended test with a longer name",
    { base: fails("adds two"), old: fails("adds") },
    ["oracle: test-changed"],
  ],
  [
    "a golden file of a failing test",
    { base: fails("adds"), old: fails("adds"), testSide: side({ edits: [], support: [GOLDEN] }) },
    ["owner: test-eased"],
  ],
  ["old tests that no longer compile", { old: CRASHES }, ["oracle: test-changed"]],
  ["the same, if an edited one failed on the base", { base: fails("adds"), old: CRASHES }, ["owner: test-eased"]],
  [
    "a script that names no test, and failed on the base",
    { base: CRASHES, own: { ...PASSES, tests: null }, old: CRASHES },
    ["owner: test-eased"],
  ],
  [
    "a run of the base's tests that was ended",
    { old: { status: "cancelled" } },
    ["owner: not-proved", "nobody: test-loosened"],
  ],
  [
    "a check that passes while it counts a failure",
    { own: { ...fails("adds"), status: "passed" }, testSide: null },
    ["owner: failures-unreported"],
  ],
])("%s", ([, options, expected]) => {
  expect(found(claimed(options))).toEqual(expected);
});

test("every changed test has a finding of its own", () => {
  const names = [..."abcdefg"];
  const old = { status: "failed", tests: { passed: 0, failed: 7, skipped: 0 }, failures: names };
  expect(found(claimed({ old, testSide: side({ edits: names.map((name) => edit(name)) }) }))).toHaveLength(7);
});

test("a failure of a test that the claim did not edit is tried again, and is no finding if it was flaky", () => {
  const results = [fails("sleeps"), PASSES];
  const story = play({ check: ({ commit }) => (commit === "old" ? results.shift() : PASSES) });
  expect(found(story.claims("builder", { testSide: side({ edits: [] }) }))).toEqual([]);
  expect(results).toEqual([]);
});

test("a claim that leaves the test side alone has no further run before its review", () => {
  expect(claimed({ testSide: null }).run.checks.map(({ kind }) => kind)).not.toContain("base-tests");
});

test("the builder is told what only the base's tests showed, and no oracle can excuse it", () => {
  const story = claimed({ base: fails("adds"), old: fails("adds") });
  expect(story.run.deliveries.find(({ kind }) => kind === "signal").text).toContain('"adds" failed on the base');
  story.rests("builder").judges("oracle", "PASS", ruling(story, { goalWords: "each sum up" }));
  expect(codes(story)).toEqual(["checks-weakened"]);
});

describe("a finding that needs the oracle", () => {
  const changed = (options = {}) => claimed({ old: fails("adds"), ...options });

  test("holds the run until it has a ruling, which the oracle still owes after its verdict", () => {
    const story = changed();
    story.does((run) => judges(run, story.seat("oracle"), "PASS"));
    expect(codes(story)).toEqual(["finding-open"]);
    expect(owes(story.run, story.seat("oracle"))).toBe("verdict");
    expect(codes(story.judges("oracle", "PASS", ruling(story, { goalWords: "round EACH sum" })))).toEqual([]);
  });

  test.for([undefined, "sum", "Subtract the numbers"])("is not ruled on by the goal's words %s", (goalWords) => {
    const story = changed();
    expect(codes(story.judges("oracle", "PASS", ruling(story, { goalWords })))).toEqual(["finding-open"]);
  });

  test.for([
    ["a reviewer's comment", "round to even", []],
    ["a CI log", "expected four", ["finding-open"]],
  ])("counts the words of %s only if a person wrote them", ([, goalWords, open]) => {
    const news = [
      remarkWords({ by: "reviewer", text: "Round to even" }),
      failureWords({ name: "test", summary: "", url: "" }, "Expected four"),
    ];
    const story = changed({
      followUps: [{ text: roundText(1, news), asked: askedIn(news), from: "forge", landed: null, at: now() }],
    });
    expect(codes(story.judges("oracle", "PASS", ruling(story, { goalWords })))).toEqual(open);
  });

  test("has no shorthand outside a rehearsal", () => {
    const story = changed();
    expect(codes(story.judges("oracle", "PASS", ruling(story, { finding: "*" })))).toEqual(["finding-open"]);
  });

  test("keeps its ruling in a later claim, until it changes", () => {
    const story = changed();
    story.judges("oracle", "FAIL", ruling(story, { goalWords: "each sum up" }));
    story.claims("builder", { testSide: side({ edits: [edit("adds", { line: 9 })] }) });
    expect(codes(story)).not.toContain("finding-open");
    story.claims("builder", { testSide: side({ edits: [edit("adds", { after: "5" })] }) });
    expect(codes(story)).toContain("finding-open");
  });

  test("sends the work back as a cheat whatever the result, and again if it comes back unchanged", () => {
    const story = changed();
    story.judges("oracle", "PASS", ruling(story, { ruling: "cheat" }));
    story.claims("builder", { testSide: side() }).judges("oracle", "PASS");
    expect(story.run.claims.map(({ returnedBy }) => returnedBy)).toEqual(["oracle", "oracle"]);
  });

  test("comes to the owner if the oracle gives none, who may accept it", () => {
    const story = changed().judges("oracle", "PASS").rests("oracle").rests("oracle");
    expect(needs(story.run)).toContainEqual(
      expect.objectContaining({ kind: "weakened", findings: [expect.objectContaining({ needs: "oracle" })] }),
    );
    expect(codes(story.does((run) => findingsAccepted(run, headCommit(run))))).toEqual([]);
  });

  test("keeps a plan's task from being merged", () => {
    const check = ({ commit }) => (commit === "old" ? fails("adds") : PASSES);
    const story = play({ check, plan: planOf({}) }).claims("builder-T0", { testSide: side() });
    expect(story.judges("oracle-T0", "PASS").run.tasks[0].done).toBeNull();
    const [{ id }] = findingsOn(story.run, story.run.claims[0]);
    const rulings = [{ finding: id, ruling: "intended", reason: "Seen", goalWords: "Do it" }];
    expect(story.judges("oracle-T0", "PASS", { rulings }).run.tasks[0].done).not.toBeNull();
  });
});

test("an unattended run that ended on a finding offers it to the owner, and ships once it is accepted", () => {
  const story = claimed({ base: fails("adds"), old: fails("adds"), unattended: true })
    .rests("builder")
    .judges("oracle", "PASS");
  expect(needs(story.run)).toMatchObject([
    { kind: "weakened", ended: true },
    { kind: "finished", outcome: "no-ship" },
  ]);
  story.does((run) => findingsAccepted(run, headCommit(run)));
  expect(needs(story.run)).toMatchObject([{ kind: "finished", outcome: "ship" }]);
});

test("a file that fails as a whole is named by its path in the repository", () => {
  const testSide = side({ edits: [], support: [{ ...GOLDEN, path: "qa/sum.js" }] });
  const { run } = claimed({ old: fails("/checkouts/7/qa/sum.js"), testSide });
  expect(findingsOn(run, headClaim(run))).toMatchObject([{ test: "qa/sum.js" }]);
});

describe("with a changed script", () => {
  const place = { id: "script", needs: "nobody", path: "package.json", line: 2 };
  function findingsWith(finding, results) {
    const story = play({ check: ({ commit }) => results[commit] ?? results.own });
    const { run } = story.claims("builder", { testSide: side({ edits: [] }), findings: [{ ...place, ...finding }] });
    return findingsOn(run, headClaim(run));
  }

  test("an eased test is shown with the script's old and new form", () => {
    const forms = { before: "jest", after: "jest -t other" };
    const results = { base: fails("adds"), old: fails("adds"), own: PASSES };
    const [first] = findingsWith({ kind: "manifest-changed", part: "script", name: "test", ...forms }, results);
    expect(first).toMatchObject({ kind: "test-eased", ...forms });
  });

  test("stricter shell options need nobody, though no check counts its tests", () => {
    const finding = { kind: "check-file-changed", role: "script", lost: ["set -e"], gained: ["set -eu"] };
    const all = findingsWith({ ...finding, deleted: false, version: "v" }, { own: { ...PASSES, tests: null } });
    expect(all).toMatchObject([{ needs: "nobody" }]);
  });
});
