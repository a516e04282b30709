import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { claim, pass, SUM, SUM_FIXED, wait, write } from "./support/projects";
import { test, toolResults } from "./support/test";

const UNTESTED = `${SUM_FIXED}export const isExact = true;\n`;

test("the oracle is shown the lines that no test notices, and sends the work back for a test", async ({ world }) => {
  world.env.MUSTER_MUTATION_SECONDS = "";
  // The tests load a copy that the set-up makes, so a mutant counts only if the set-up runs again.
  const repo = world.repo({
    ...SUM,
    "sum.js": SUM_FIXED,
    ".gitignore": "built.js\n",
    "test/sum.test.js": SUM["test/sum.test.js"].replace("../sum.js", "../built.js"),
    ".muster/muster.yaml": "setup: cp sum.js built.js\nchecks:\n  test: node --test\nmutation: { seconds: 120 }\n",
  });
  const tested = 'import { isExact } from "../built.js";\nif (!isExact) process.exit(1);\n';
  const run = await world.rehearse(repo, {
    builder: [write("sum.js", UNTESTED), claim, wait, write("test/exact.test.js", tested), claim],
    oracle: [pass, { verdict: { result: "FAIL", summary: "Test isExact" } }, wait, pass],
  });

  expect(run.outcome).toBe("ship");
  const [first, , last] = toolResults(world, run.run, "oracle");
  expect(first).toContain('no test notices when "isExact = true" becomes "isExact = false"');
  expect(last).toContain("Recorded PASS");
  expect(readFileSync(join(run.report, "report.html"), "utf8")).toContain("tried: 1 of 1, and none survived");
});

test("muster prove counts no mutant as noticed by an excused test, or where the tests fail by themselves", async ({
  world,
}) => {
  const project = "checks:\n  test: { run: node --test, excuse: [adds two numbers] }\nmutation: { block: true }\n";
  const prove = async (files, edits) => {
    const repo = world.repo({ ...SUM, ...files });
    world.write(repo, edits);
    world.git(repo, "commit", "-qam", "Work");
    const { stdout } = await world.muster(["prove", repo, "--base", "HEAD~", "--mutation-seconds", "120", "--json"]);
    return JSON.parse(stdout);
  };
  const once = "checks:\n  test: mkdir ran && node --test\n";
  const [excused, spoilt] = await Promise.all([
    prove({ ".muster/muster.yaml": project }, { "sum.js": `${SUM["sum.js"]}export const limit = true;\n` }),
    prove({ ".muster/muster.yaml": once }, { "sum.js": SUM_FIXED }),
  ]);

  expect(excused.findings).toMatchObject([{ kind: "unnoticed-change", needs: "oracle", file: "sum.js", line: 2 }]);
  expect(excused.holds).toBe(false);
  expect(spoilt.mutants).toMatchObject({ tried: 0, result: expect.stringContaining("also fail there with no mutant") });
});
