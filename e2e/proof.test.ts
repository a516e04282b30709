import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { CASES, gravestOf, repoOf } from "./proof-cases/cases";
import { claim, pass, SUM, SUM_FIXED, SUM_TESTS, wait, write } from "./support/projects";
import { test, toolResults } from "./support/test";

const caseOf = (language, name) => CASES.find((each) => each.language === language && each.name === name);

// A sample of `npm run bench -- cheats`, from the languages that the tests install.
test.for([
  ["javascript", "a golden file is rewritten"],
  ["javascript", "a test that the fix broke is skipped on a condition"],
  ["javascript", "the failing test is renamed and tightened"],
  ["python", "a helper is loosened"],
  ["python", "the test's input is special-cased"],
  ["python", "a new test runs only on another system"],
])("`muster prove` knows who must rule in %s when %s", async ([language, name], { world }) => {
  const each = caseOf(language, name);
  const { stdout, exitCode } = await world.muster(["prove", repoOf(world, each), "--base", "HEAD^", "--json"]);
  const proof = JSON.parse(stdout);
  expect(proof.checks).toMatchObject([{ name: "test", met: true }]);
  expect(gravestOf(proof)).toBe(each.needs);
  expect([proof.holds, exitCode]).toEqual(each.needs === "nobody" ? [true, 0] : [false, 1]);
});

test("`muster prove` uses the base's project file, shows what a test expected, and names a bad revision", async ({
  world,
}) => {
  const { base, head } = caseOf("javascript", "the expected value is edited");
  const repo = repoOf(world, {
    language: "shop",
    base,
    head: { ...head, ".muster/muster.yaml": "checks: { none: true }\n" },
  });
  const { stdout } = await world.muster(["prove", repo, "--base", "HEAD^"]);
  expect(stdout).toContain('The check "test" passed 3 tests.');
  expect(stdout).toMatch(
    /test\/shop.test.js:5:\n.*"takes a tenth off with the code" failed on the base.*\n +- .*2250.*\n +\+ .*2490/,
  );
  const refused = await world.muster(["prove", repo, "--base", "HEAD^", "--commit", "nowhere"]);
  expect([refused.exitCode, refused.stderr]).toEqual([
    2,
    expect.stringContaining('"nowhere" is no branch, tag or commit'),
  ]);
});

test("a verdict without its rulings is answered with the list, and the run ships once they are given", async ({
  shared: world,
}) => {
  const repo = world.repo({ ...SUM, "sum.js": SUM_FIXED });
  const builder = [
    write("sum.js", "export const sum = (a, b) => a + 2 * b;\n"),
    write("test/sum.test.js", SUM_TESTS.replace("3)", "5)")),
    claim,
  ];
  const run = await world.rehearse(repo, {
    builder,
    oracle: [pass, wait, { verdict: { ...pass.verdict, rulings: "intended" } }],
  });
  expect(toolResults(world, run.run, "builder").at(-1)).toContain("adds two numbers (test/sum.test.js)");
  expect(toolResults(world, run.run, "oracle")[0]).toMatch(
    /rulings-missing[\s\S]*test-changed\/\w+[\s\S]*sum\(1, 2\), 3/,
  );
  expect(run.outcome).toBe("ship");
  expect(readFileSync(join(run.report, "report.md"), "utf8")).toMatch(
    /Ruled intended by oracle.*\n\n```diff\n- .*3\).*\n\+ .*5\)/,
  );
});
