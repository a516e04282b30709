import { expect, test } from "vitest";
import { PASSES, play } from "../../e2e/support/played";
import { wordedRun } from "../core/api/worded-run";
import { NO_ITEMS, Run, RunFacts } from "../core/model/run";
import { outcome } from "../core/proof/outcome";
import { attemptsAt, joinedIn } from "../core/workflow/attempts";
import { upgradeRun } from "./format-3-runs";

const SENTENCE = 'test/sum.js no longer has "adds".';
const FEWER = 'The check "test" ran 2 tests; on the base it ran 3.';

/** An ended run as format 2 stored it. */
function stored({ weakenings = [], accepted = [], check = undefined } = {}) {
  const { run } = play({ unattended: true, ...(check && { check }) })
    .claims("builder")
    .judges("oracle", "PASS");
  const { seats, tasks, claims, checks, verdicts } = run;
  const { ending: _, acceptedFindings: __, ...facts } = RunFacts.parse(run);
  const older = claims.map(({ findings: _, attempt: __, ...claim }) => ({ ...claim, weakenings }));
  return { facts: { ...facts, accepted }, lists: { seats, tasks, claims: older, checks, verdicts } };
}

function upgraded(raw, status?) {
  const { facts, lists } = upgradeRun(raw, status);
  return Run.parse({ ...facts, ...NO_ITEMS, ...lists });
}

const weakenings = [{ path: "test/sum.js", detail: SENTENCE }];

test("a weakening that was not accepted still holds its run, in the same words", () => {
  const run = upgraded(stored({ weakenings }));
  expect(run.ending).toEqual({ outcome: "no-ship", reasons: [{ code: "checks-weakened", detail: SENTENCE }] });
  expect(wordedRun(run).claims[0].weakenings).toMatchObject(weakenings);
});

test("what was accepted stays accepted, whether it came from the diff or from a count of tests", () => {
  const check = ({ claim }) => (claim ? { ...PASSES, tests: { passed: 2, failed: 0, skipped: 0 } } : PASSES);
  const run = upgraded(stored({ weakenings, accepted: [SENTENCE, FEWER], check }));
  expect(outcome(run)).toBe("ship");
  expect(wordedRun(run).accepted).toEqual([SENTENCE, FEWER]);
});

test("a run whose report says that its commit ships keeps that outcome under today's rules", () => {
  const ending = (commit) => {
    const raw = stored({ weakenings });
    return outcome(upgraded(raw, { outcome: "ship", reasons: [], commit: commit ?? raw.lists.claims[0].commit }));
  };
  expect(ending(undefined)).toBe("ship");
  expect(ending("an older commit")).toBe("no-ship");
});

test("what an update merged into a task's worktree must still be in its next claim", () => {
  const [raw, joined] = [stored(), { commit: "tip", conflicts: ["sum.js"] }];
  raw.lists.tasks[0].joined = joined;
  const run = upgraded(raw);
  expect(joinedIn(attemptsAt(run, run.tasks[0])[0])).toEqual(joined);
});
