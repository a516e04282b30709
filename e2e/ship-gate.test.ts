import { describe, expect } from "vitest";
import { claim, DETECTED_SUM, fix, pass, SUM, SUM_TESTS, wait, write } from "./support/projects";
import { test, traced } from "./support/test";

describe("a run does not ship", () => {
  const TEST_FILE = "test/sum.test.js";
  const weakening = {
    "a test deleted": [write(TEST_FILE, SUM_TESTS.replace(/test\("adds two.*\n/, "")), ["checks-weakened"]],
    "the tests cut short": [
      write("sum.js", "export const sum = (a, b) => a - b;\nprocess.exit(0);\n"),
      ["checks-weakened", "finding-open"],
    ],
  };
  test.for(Object.keys(weakening))("with %s", async (name, { shared: world }) => {
    const [edit, codes] = weakening[name];
    const run = await world.rehearse(world.repo(DETECTED_SUM), { builder: [edit, claim], oracle: [pass] });
    expect(run).toMatchObject({ outcome: "no-ship", exitCode: 1, codes });
  });

  test("when the agent rewrites the project's checks, which were frozen at launch", async ({ shared: world }) => {
    const repo = world.repo(SUM);
    const edit = write(".muster/muster.yaml", "checks:\n  test: exit 0\n");
    const run = await world.rehearse(repo, { builder: [edit, claim], oracle: [pass] });
    expect(run.codes).toEqual(["check-failed", "checks-weakened", "no-verdict", "task-open"]);
  });

  test("when the fix is in an ignored file, which a clean checkout lacks", async ({ shared: world }) => {
    const repo = world.repo({ ...SUM, ".gitignore": "local.js\n" });
    const steps = [write("local.js", fix.write.content), write("sum.js", 'export * from "./local.js";\n'), claim];
    expect((await world.rehearse(repo, { builder: steps, oracle: [pass] })).codes).toContain("check-failed");
  });
});

test("work that the oracle fails goes back to its author, and ships once it is put right", async ({
  shared: world,
}) => {
  const run = await world.rehearse(world.repo(SUM), {
    builder: [fix, claim, wait, write("README.md", "Adds.\n"), claim],
    oracle: [{ verdict: { result: "FAIL", summary: "No docs", blocking: ["Say what <sum> does"] } }, wait, pass],
  });
  expect(run.outcome).toBe("ship");
  expect(traced(run.report, "delivery").find(({ kind }) => kind === "signal").text).toContain("Say what <sum> does");
});
