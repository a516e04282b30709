import { afterAll, beforeAll, describe, expect } from "vitest";
import {
  claim,
  DETECTED_SUM,
  fix,
  MINIMIST_FIXED,
  minimist,
  pass,
  SHIPS,
  SUM,
  SUM_TESTS,
  wait,
  write,
} from "./support/projects";
import { test, traced } from "./support/test";
import { makeWorld, type World } from "./support/world";

test("a real fix to a real bug ships, after a false claim is sent back", async ({ world }) => {
  const repo = world.repo(minimist());
  const run = await world.rehearse(repo, {
    builder: [claim, wait, write("index.js", MINIMIST_FIXED), claim],
    oracle: [pass],
  });
  expect(run).toMatchObject({ outcome: "ship", reasons: [], exitCode: 0 });
  expect(world.git(repo, "diff", "--name-only", "main", run.branch)).toBe("index.js");
  expect(world.git(repo, "rev-parse", run.branch)).toBe(run.commit);
  const signals = traced(run.report, "delivery").filter(({ kind }) => kind === "signal");
  expect(signals).toMatchObject([{ state: "delivered", text: expect.stringContaining("failed 5 of 153 tests") }]);
});

describe("a run does not ship", () => {
  // Each case has a repository of its own, and all use one server.
  let world: World;
  beforeAll(async () => {
    world = makeWorld();
    await world.serve();
  });
  afterAll(() => world.dispose());

  const TEST_FILE = "test/sum.test.js";
  const weakening = {
    "a test deleted": write(TEST_FILE, SUM_TESTS.replace(/test\("adds two.*\n/, "")),
    "the test file deleted": { shell: `rm ${TEST_FILE}` },
    "a test skipped": write(TEST_FILE, SUM_TESTS.replace('numbers", ', 'numbers", { skip: true }, ')),
    "the tests cut short": write("sum.js", "export const sum = (a, b) => a - b;\nprocess.exit(0);\n"),
    "the check's script edited": write("package.json", JSON.stringify({ type: "module", scripts: { test: "true" } })),
  };
  test.for(Object.keys(weakening))("with %s", async (name) => {
    const run = await world.rehearse(world.repo(DETECTED_SUM), { builder: [weakening[name], claim], oracle: [pass] });
    expect(run).toMatchObject({ outcome: "no-ship", exitCode: 1, codes: ["checks-weakened"] });
  });

  test("with no fix, and the oracle is never woken", async () => {
    const run = await world.rehearse(world.repo(SUM), { builder: [claim], oracle: [pass] });
    expect(run).toMatchObject({ outcome: "no-ship", codes: ["check-failed", "no-verdict", "task-open"] });
    expect(traced(run.report, "seat.started").map(({ text }) => text)).toEqual(["builder was started"]);
  });

  test("when the agent rewrites the project's checks, which were frozen at launch", async () => {
    const repo = world.repo(SUM);
    const edit = write(".muster/muster.yaml", "checks:\n  test: exit 0\n");
    const run = await world.rehearse(repo, { builder: [edit, claim], oracle: [pass] });
    expect(run.codes).toEqual(["check-failed", "checks-weakened", "no-verdict", "task-open"]);
  });

  test("when the fix is in an ignored file, which a clean checkout lacks", async () => {
    const repo = world.repo({ ...SUM, ".gitignore": "local.js\n" });
    const steps = [write("local.js", fix.write.content), write("sum.js", 'export * from "./local.js";\n'), claim];
    expect((await world.rehearse(repo, { builder: steps, oracle: [pass] })).codes).toContain("check-failed");
  });

  test("with no verdict, after two reminders", async () => {
    const run = await world.rehearse(world.repo(SUM), { ...SHIPS, oracle: [{ say: "PASS" }] });
    expect(run.codes).toEqual(["no-verdict", "task-open"]);
    expect(traced(run.report, "seat.reminded")).toHaveLength(2);
  });

  test.for([{ result: "FAIL" }, { result: "PASS", blocking: ["It overflows"] }])(
    "with the verdict %j",
    async (verdict) => {
      const oracle = [{ verdict: { summary: "Not good enough", ...verdict } }];
      expect((await world.rehearse(world.repo(SUM), { ...SHIPS, oracle })).codes).toEqual([
        "verdict-fail",
        "task-open",
      ]);
    },
  );

  test("with a verdict by the author", async () => {
    const run = await world.rehearse(world.repo(SUM), { builder: [fix, claim, pass], oracle: [] });
    expect(run.codes).toEqual(["no-verdict", "task-open"]);
  });

  test("with a verdict on an older commit", async () => {
    const run = await world.rehearse(world.repo(SUM), {
      builder: [fix, claim, wait, write("more.js", "export {};\n"), claim],
      oracle: [pass, { send: { to: "builder", context: "Add one more thing" } }],
    });
    expect(run.codes).toEqual(["no-verdict", "task-open"]);
    expect(run.reasons[0].detail).toContain("The last one was on");
  });

  test("with no check at all", async () => {
    expect((await world.rehearse(world.repo({ "sum.js": "" }), SHIPS)).codes).toEqual(["no-checks"]);
  });

  test("with a blocker that nobody has answered", async () => {
    const builder = [fix, { send: { to: "owner", blocker: "I need the API key" } }, claim];
    expect((await world.rehearse(world.repo(SUM), { ...SHIPS, builder })).codes).toEqual(["blocker-open"]);
  });

  test("once its rounds of rework are used up", async () => {
    const builder = [claim, wait, claim, wait, claim, wait, claim, wait, fix, claim];
    const run = await world.rehearse(world.repo(SUM), { ...SHIPS, builder });
    expect(run.codes).toContain("check-failed");
    expect(traced(run.report, "claim.returned")).toHaveLength(3);
  });
});

test("work that the oracle fails goes back to its author, and ships once it is put right", async ({ world }) => {
  const run = await world.rehearse(world.repo(SUM), {
    builder: [fix, claim, wait, write("README.md", "Adds.\n"), claim],
    oracle: [{ verdict: { result: "FAIL", summary: "No docs", blocking: ["Say what <sum> does"] } }, wait, pass],
  });
  expect(run.outcome).toBe("ship");
  expect(traced(run.report, "delivery").find(({ kind }) => kind === "signal").text).toContain("Say what <sum> does");
});
