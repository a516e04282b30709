import { expect } from "vitest";
import { does, done, TALLY } from "./support/plans";
import { claim, fix, pass, SUM, SUM_TESTS, wait, write } from "./support/projects";
import { test, toolResults, traced } from "./support/test";

const COUNT = { type: "object", required: ["count"], properties: { count: { type: "integer" } } };
const gives = (output) => ({ claim: { summary: "Counted", output } });

test("a job's wrong output goes back twice and then fails, a patch comes back, and a run gives its output", async ({
  shared: world,
}) => {
  const team = world.yaml({
    name: "delegating",
    input: COUNT,
    output: COUNT,
    limits: { depth: 1, jobs: 1 },
    agents: { builder: { mode: "implement", delegates: ["Counter", "test-writer"] }, oracle: { mode: "oracle" } },
  });
  const counter = `name: counter\ndescription: Counts\nprompt: Count.\ndelegates: [explorer]\noutput: ${JSON.stringify(COUNT)}\n`;
  const repo = world.repo({ ...TALLY, ".muster/specialists/counter.yaml": counter });
  const script = {
    builder: [
      { delegate: { to: "explorer", task: "Look" } },
      { delegate: { to: "counter", task: "Count" } },
      wait,
      write("draft.n", "2\n"),
      { delegate: { to: "test-writer", task: "Copy the draft" } },
      wait,
      { shell: 'git apply "$TMPDIR/J2.patch"' },
      gives({ count: "two" }),
      gives('{"count": 2}'),
    ],
    counter: [
      { delegate: { to: "explorer", task: "Look" } },
      gives({}),
      gives({ count: 0.5 }),
      done,
      gives({ count: 1 }),
    ],
    "test-writer/J2": [{ shell: "cp draft.n copy.n" }, done],
    oracle: [pass],
  };
  expect((await world.rehearse(repo, script, "--team", team)).error).toContain("input is missing");
  const run = await world.rehearse(repo, script, "--team", team, "--input", world.yaml({ count: 7 }));

  expect(run).toMatchObject({ outcome: "ship", output: { count: 2 } });
  expect(world.git(repo, "show", `${run.branch}:copy.n`)).toBe("2");
  expect(toolResults(world, run.run, "builder")[0]).toContain("not on your list");
  expect(toolResults(world, run.run, "counter-J1")).toEqual(
    ["not found", "required property 'count'", "must be integer", "the last try", "work-over"].map((text) =>
      expect.stringContaining(text),
    ),
  );
  expect(traced(run.report, "job.failed")).toHaveLength(1);
});

test("agents that wait on each other are reminded and then brought to the owner", async ({ world }) => {
  const team = world.yaml({ name: "two", agents: { builder: { mode: "implement" }, scout: { mode: "explore" } } });
  const server = await world.serve();
  const script = {
    builder: [{ send: { to: "scout", ask: "Which file?" } }],
    scout: [{ send: { to: "builder", ask: "Which goal?" } }],
  };
  const id = await server.launch(world.repo(TALLY), script, { team });

  const { needs } = await server.until(id, async () => {
    const home = await server.api("/home");
    return home.needs.length === 2 && home;
  });
  expect(needs).toMatchObject([{ kind: "unanswered", ring: ["builder", "scout"] }, { kind: "unanswered" }]);
  const { run } = await server.api(`/runs/${id}`);
  expect(
    run.deliveries.filter(({ kind, text }) => kind === "reminder" && text.includes("waiting on each other")),
  ).toHaveLength(4);
});

test("an agent that goes round in circles is reminded, and then the owner is told", async ({ shared: world }) => {
  const server = await world.serve();
  const circles = Array(10)
    .fill([{ read: "base.n" }, { read: "notes.txt" }])
    .flat();
  const team = world.yaml({ name: "one", agents: { builder: { mode: "implement", limits: { turns: 21 } } } });
  const id = await server.launch(world.repo(TALLY), { builder: [...circles, { read: "base.n" }] }, { team });

  await server.need(id, "limit");
  expect(await server.need(id, "looping")).toMatchObject({ seat: "builder", count: 10, failing: false });
  const { run } = await server.api(`/runs/${id}`);
  expect(run.deliveries.filter(({ text }) => text.includes("same calls 5 times"))).toMatchObject([
    { state: "delivered" },
  ]);
});

test("solo's oracle is fresh for each claim, and the evidence says whether new tests fail on the base", async ({
  shared: world,
}) => {
  const withTest = (sum) => write("test/sum.test.js", `${SUM_TESTS}test("adds more", () => assert.equal(${sum}));\n`);
  const builder = [fix, withTest("sum(2, 0), 2"), claim, wait, withTest("sum(2, 2), 4"), claim];
  const oracle = [{ verdict: { result: "FAIL", summary: "The test proves nothing" } }, wait, pass];
  const run = await world.rehearse(world.repo(SUM), { builder, oracle }, "--team", "solo");

  expect(run.outcome).toBe("ship");
  expect(traced(run.report, "delivery").filter(({ kind }) => kind === "review")).toMatchObject([
    { seat: "oracle", text: expect.stringContaining("add no failure") },
    { seat: "oracle-2", text: expect.stringContaining("fail on the base: adds more") },
  ]);
});

test("a finished run takes follow-ups, before and after landing, and the owner changes a mode on the way", async ({
  shared: world,
}) => {
  const repo = world.repo(TALLY);
  const server = await world.serve();
  const asks = [{ send: { to: "owner", ask: "May I?" } }, wait];
  const builder = [...does("a"), wait, ...asks, write("b.n", "1\n"), wait, ...does("c"), wait, ...does("d")];
  const id = await server.launch(repo, { builder, oracle: [pass, wait, pass, wait, pass] });
  const post = (path, body) => server.api(`/runs/${id}${path}`, body);
  const land = async () => {
    await server.ended(id);
    const { commit, message } = await server.api(`/runs/${id}/landing`);
    await post("/land", { commit, message });
    return world.git(repo, "show", "--name-only", "--format=", "main").split("\n");
  };
  const rests = (launches) =>
    server.until(id, ({ seats: [seat] }) => seat.state === "idle" && seat.launches === launches);

  await server.ended(id);
  await post("/follow-up", { text: "Add more" });
  const { message } = await server.need(id, "message");
  await rests(2);
  await post("/seats/builder/mode", { mode: "explore" });
  await server.until(
    id,
    ({ seats: [seat], deliveries }) =>
      seat.state === "idle" && seat.turns === 7 && deliveries.at(-1).state === "delivered",
  );
  await post("/seats/builder/mode", { mode: "implement" });
  await post("/messages", { to: "builder", context: "Yes", replyTo: message.id });
  expect(await land()).toEqual(["a.n", "c.n"]);

  await post("/follow-up", { text: "One more" });
  expect(await land()).toEqual(["d.n"]);
});
