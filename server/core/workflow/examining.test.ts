import { expect, test } from "vitest";
import { EXAMINED, FAILS, followsUp, lands, PASSES, play } from "../../../e2e/support/played";
import { disputeOf, ruledByOwner } from "../../engine/tasks/disputes";
import { examDecided } from "../../engine/tasks/exams";
import { examFailures, examStage } from "../proof/exam";
import { withoutExamQuotes } from "../proof/exam-quotes";
import { findingsOn } from "../proof/findings";
import { headClaim, headCommit } from "../proof/head";
import { outcome } from "../proof/outcome";
import { shipGate } from "../proof/ship-gate";
import { addressesOf } from "./addresses";
import { needs } from "./needs";

const counted = (passed, failures = []) => ({
  status: failures.length > 0 ? "failed" : "passed",
  tests: { passed, failed: failures.length, skipped: 0 },
  failures,
});

/** The exam adds one test to the base's three. It fails on the base, and on work whose name starts with `bad`. */
function withExam({ kind, commit }) {
  if (kind === "exam" || /^bad.*\+exam/.test(commit)) return counted(3, ["test/a.py::adds[7-35]"]);
  return commit.includes("+exam") ? counted(4) : PASSES;
}

const examined = (more = {}) => play({ team: EXAMINED, check: withExam, ...more });
const kinds = ({ run }) => needs(run).map(({ kind }) => kind);

test.each([
  ["builder", "examiner"],
  ["examiner", "builder"],
])("the commit that ships holds the work and the exam when the %s claims before the %s", (...seats) => {
  const story = examined();
  for (const seat of seats) story.claims(seat, { commit: seat === "builder" ? "work" : "exam" });
  expect(outcome(story.judges("oracle", "PASS").run)).toBe("ship");
  expect(story.run.verdicts.map(({ commit }) => commit)).toEqual(["work+exam"]);
});

test("an exam that adds no failure to the base goes back, and then the owner can go on without it", () => {
  const story = examined({ team: { ...EXAMINED, limits: { rounds: 1 } }, check: () => PASSES });
  story.claims("builder", { commit: "work" }).claims("examiner");
  expect(examStage(story.run)).toBe("writing");
  expect(kinds(story.claims("examiner"))).toEqual(["exam"]);
  story.does((run) => examDecided(run, { decision: "waive" })).judges("oracle", "PASS");
  expect(outcome(story.run)).toBe("ship");
  expect(headCommit(story.run)).toBe("work");
});

test("an unattended run whose exam only repeats the base's failures does not ship, and says why", () => {
  const check = ({ commit }) => (commit === "work" ? PASSES : FAILS);
  const story = examined({ team: { ...EXAMINED, limits: { rounds: 0 } }, check, unattended: true });
  story.claims("builder", { commit: "work" }).claims("examiner");
  expect(outcome(story.run)).toBe("no-ship");
  expect(shipGate(story.run)[0]).toEqual({ code: "task-open", detail: expect.stringContaining("add no failure") });
});

test("a failing acceptance test is named without its inputs, and only such a test can be disputed", () => {
  const { run } = examined().claims("examiner").claims("builder", { commit: "bad" });
  expect(examFailures(run, headClaim(run))).toEqual(["adds"]);
  expect(disputeOf(run, { test: "adds", reason: "No" }).judge).toBe("oracle");
  expect(() => disputeOf(run, { test: "subtracts", reason: "No" })).toThrow("has failed on your work");
});

test("once the oracle has sided with a test, a further dispute is the owner's, whose ruling sends the work back", () => {
  const story = examined().claims("examiner").claims("builder", { commit: "bad" });
  const disputes = () =>
    story.claims("builder", { commit: "bad", dispute: disputeOf(story.run, { test: "adds", reason: "No" }) });
  expect(kinds(disputes().judges("oracle", "FAIL", { sidesWith: "test" }))).toEqual([]);
  expect(kinds(disputes())).toEqual(["dispute"]);
  story.does((run) => ruledByOwner(run, { claim: headClaim(run).id, sidesWith: "test" }));
  expect(headClaim(story.run).returnedBy).toBe("checks");
});

test("work on which the acceptance tests do not run needs the owner", () => {
  const check = (each) => (each.kind === "exam" ? withExam(each) : PASSES);
  const { run } = examined({ check }).claims("examiner").claims("builder");
  expect(findingsOn(run, headClaim(run))).toMatchObject([{ kind: "fewer-tests", needs: "owner", before: 4, after: 3 }]);
});

test("an acceptance test that only the builder's helper passes needs the owner, and is named without its inputs", () => {
  const support = [{ path: "test/helper.py", line: 1, before: "a", after: "b", version: "1" }];
  const testSide = { from: "base", commit: "bad", edits: [], support, configures: false, added: 0, merged: 0 };
  const story = examined().claims("examiner");
  const { run } = story.claims("builder", { testSide: { ...testSide, addedWithSkip: 0 } });
  expect(findingsOn(run, headClaim(run))).toMatchObject([{ needs: "owner", test: "adds" }]);
});

test("the exam stands through a follow-up, and once it has landed the next follow-up gets a new one", () => {
  const story = examined().claims("examiner").claims("builder").judges("oracle", "PASS");
  expect(examStage(story.does(followsUp).run)).toBe("accepted");
  story.claims("builder").judges("oracle", "PASS").does(lands).does(followsUp);
  expect(examStage(story.run)).toBe("writing");
  expect(story.seat("examiner").state).toBe("working");
});

test("the examiner and the builder cannot write to each other", () => {
  const { run } = examined();
  expect(addressesOf(run, "examiner")).toEqual(["owner", "oracle"]);
  expect(addressesOf(run, "builder")).toEqual(["owner", "oracle"]);
});

test.each([
  ["It fails on slug( 'Crème brûlée' ) alone", "It fails on [withheld] alone"],
  ["It should give creme-brulee.", "It should give [withheld]."],
  ['"drops the accents of a title" fails in slug.js:3', '"drops the accents of a title" fails in slug.js:3'],
])("an oracle's %j reaches the builder as %j", (said, told) => {
  const added = `import { slug } from "../slug.js";
test("drops the accents of a title", () => expect(slug("Crème brûlée")).toBe("creme-brulee"));`;
  const { run } = examined().claims("examiner", {
    files: [{ path: "a.test.js", added }],
    tests: ["drops the accents of a title"],
  });
  expect(withoutExamQuotes(run, said)).toBe(told);
});
