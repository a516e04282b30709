import { expect, test } from "vitest";
import { judges, planOf, play } from "../../../e2e/support/played";
import { findingsOn } from "../proof/findings";
import { budgetMs } from "../proof/mutation";
import { shipGate } from "../proof/ship-gate";
import { mutationSteps } from "./mutation-steps";

const SURVIVOR = { path: "a.js", line: 1, how: "drop", code: "f();", mutant: "", nth: 1 };
const withSurvivor = (more = {}) => play({ mutationCap: null, survivors: [SURVIVOR], ...more });
const codes = (run) => shipGate(run).map(({ code }) => code);
const blocking = (run) => ({ facts: { project: { ...run.project, mutation: { block: true } } } });

test("mutants are tried only for a claim whose checks are met", () => {
  const { run } = withSurvivor().claims("builder", { commit: "bad" });
  expect(run.checks.filter(({ kind }) => kind === "mutation")).toEqual([]);
});

test("a PASS lets the work through only once the oracle has had its turn with the survivors", () => {
  const story = withSurvivor().claims("builder");
  story.does((run) => judges(run, story.seat("oracle"), "PASS"));
  expect(codes(story.run)).toEqual(["no-verdict"]);
  story.rests("oracle");
  expect(story.run.ending.outcome).toBe("ship");
  expect(findingsOn(story.run, story.run.claims[0])).toMatchObject([{ kind: "unnoticed-change", needs: "nobody" }]);
});

test("a task is not merged while its oracle looks at the survivors, so a FAIL still sends it back", () => {
  const story = withSurvivor({ plan: planOf({ Type: "write" }) }).claims("builder-T0");
  const oracle = story.run.seats.find(({ review }) => review).id;
  story.does((run) => judges(run, story.seat(oracle), "PASS"));
  expect(story.run.claims[0].merged).toBe(false);
  expect(story.judges(oracle, "FAIL").run.claims[0].returnedBy).toBe("oracle");
});

test("where the project asks, a survivor holds the work until the oracle rules on it", () => {
  const story = withSurvivor().does(blocking).claims("builder").judges("oracle", "PASS");
  expect(codes(story.run)).toEqual(["finding-open"]);
  const [{ id }] = findingsOn(story.run, story.run.claims[0]);
  story.judges("oracle", "PASS", { rulings: [{ finding: id, ruling: "cheat", reason: "It matters" }] });
  expect(story.run.claims[0].returnedBy).toBe("oracle");
});

test("mutation that a stop cut short goes on, unless the project has switched it off", () => {
  const { run } = withSurvivor().claims("builder");
  const checks = run.checks.map((check) => (check.kind === "mutation" ? { ...check, status: "cancelled" } : check));
  expect(mutationSteps({ ...run, checks })).toEqual([{ type: "mutate" }]);
  expect(mutationSteps({ ...run, checks, project: { ...run.project, mutation: { seconds: 0 } } })).toEqual([]);
});

test.for([
  [undefined, 100, null, 8],
  [undefined, 20_000, null, 100],
  [undefined, 300_000, null, 600],
  [30, 300_000, null, 30],
  [30, 100, 10, 10],
])("with the setting %s, checks of %s ms and the cap %s, the budget is %s s", ([seconds, roundMs, cap, expected]) => {
  expect(budgetMs({ mutation: { seconds } }, roundMs, cap)).toBe(expected * 1000);
});
