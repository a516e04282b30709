// What the team is told, and what is told of its work.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { spawn } from "node-pty";
import { expect } from "vitest";
import { commitMessage } from "../server/report/commit-message";
import { does, planFile, TALLY, task } from "./support/plans";
import { claim, fix, pass, SUM, SUM_TESTS, wait, write } from "./support/projects";
import { test, toolResults, traced } from "./support/test";
import { ROOT } from "./support/world";

const claims = (summary) => ({ claim: { summary } });
/** A call that waits for the owner, and so holds its agent. It is harmless: there is no such remote. */
const held = { shell: "git push nowhere" };
const sentTo = (run, seat, kind) => run.deliveries.filter((each) => each.seat === seat && each.kind === kind);

test("the oracle gets all that the owner said, stops at a superseded claim, and the landing tells of the whole", async ({
  shared: world,
}) => {
  const server = await world.serve();
  const repo = world.repo(SUM);
  const id = await server.launch(repo, {
    builder: [
      ...[{ send: { to: "owner", ask: "Which header?" } }, wait],
      ...[held, fix, claims("feat: send the header\n\nNot verified behind a proxy."), wait],
      ...[wait, write("notes.txt", "More\n"), claims("docs: address review comments"), wait],
      ...[write("b.n", "1\n"), claims("feat: add b"), wait],
    ],
    oracle: [held, wait, wait, pass, wait, pass],
  });
  const { message } = await server.need(id, "message");
  await server.until(id, ({ seats }) => seats[0].state === "idle");
  await server.api(`/runs/${id}/messages`, { to: "builder", context: "Cache-Control: no-store", replyTo: message.id });
  const deny = async (note?) => {
    const { call } = await server.need(id, "approval");
    await server.api(`/runs/${id}/calls/${call.id}/decision`, { decision: "deny", note });
  };
  // What the base's checks find after the kickoff comes with the result of the builder's next call.
  const { checks } = await server.until(id, (run) => run.calls.length > 0 && run.checks[0].endedAt && run);
  await server.api(`/runs/${id}/checks/${checks[0].id}/rerun`, {});
  await server.until(id, (run) => run.checks[1].endedAt);
  await deny("Use no new package");
  await server.until(id, ({ calls, seats }) => calls[0]?.seat === "oracle" && seats[0].state === "idle");
  expect((await world.muster(["message", id])).stderr).toContain("The message is missing");
  expect((await world.muster(["message", "Run a && b first"])).stdout).toBe("Sent to builder.");
  const { claims: made } = await server.until(
    id,
    (run) => sentTo(run, "builder", "message")[1]?.state === "delivered" && run.seats[0].state === "idle" && run,
  );
  const comments = [{ path: "sum.js", line: 1, side: "new", code: "1", text: "Explain this number" }];
  await server.api(`/runs/${id}/review`, { at: made[0].commit, comments });
  await deny();

  const run = await server.ended(id);
  expect(readFileSync(join(world.state, "private/seats", id, "builder/session.jsonl"), "utf8")).toMatch(
    /call-denied.*<failing-before-your-work>.*adds two numbers/s,
  );
  expect(run.verdicts).toMatchObject([{ claim: run.claims[1].id }]);
  expect(sentTo(run, "oracle", "signal")[0].text).toContain("Run a && b first");
  expect(sentTo(run, "oracle", "reminder")).toMatchObject([{ text: expect.stringContaining("review-called-off") }]);
  expect(sentTo(run, "oracle", "review")[1].text).toMatch(
    /on="Which header\?">Cache-Control: no-store<.*Use no new package.*Run a && b first.*Explain this number.*part of the goal/s,
  );
  const texts = async () => [
    (await server.api(`/runs/${id}/landing`)).message,
    (await server.api(`/runs/${id}/pull-request`)).body,
  ];
  for (const text of await texts())
    expect(text).toMatch(/feat: send the header\n\nNot verified behind a proxy.*address review comments/s);
  await world.muster(["land"]);
  expect(world.git(repo, "log", "-1", "--format=%s")).toBe("feat: send the header");

  await server.api(`/runs/${id}/follow-up`, { text: "Add b" });
  await server.ended(id);
  for (const text of await texts()) {
    expect(text).toContain("feat: add b");
    expect(text).not.toMatch(/header|Fix the bug/);
  }
});

test("old failures are told at the start, kept apart from new ones, cost no round, and are the owner's to excuse", async ({
  shared: world,
}) => {
  const ancient = 'for (let n = 1; n <= 55; n++) test("ancient " + n, () => assert.fail("Not Found"));\n';
  const repo = world.repo({ ...SUM, "test/sum.test.js": SUM_TESTS + ancient });
  const server = await world.serve();
  const builder = [write("sum.js", "export const sum = () => 3;\n"), claim, wait, fix, claim, wait];
  const { run: id, report, codes } = await world.rehearse(repo, { builder, oracle: [pass] });
  expect(codes).toContain("check-failed");
  expect(readFileSync(join(report, "kickoffs/builder.md"), "utf8")).toMatch(/failed 56 of 57 tests.*Not Found/s);
  const [broke, left] = traced(report, "delivery").flatMap(({ kind, text }) => (kind === "signal" ? text : []));
  expect(broke).toMatch(/<new-failure test="adds zero">[^<]*3 == 1.*<old-failure test="ancient 1">[^<]*Not Found/s);
  expect(broke.length).toBeLessThan(2500);
  expect(left).toContain("This costs no round");
  expect(traced(report, "seat.reminded")).toEqual([]);
  const { run } = await server.api(`/runs/${id}`);
  expect(run.checks.filter((check) => check.claim === run.claims[1].id)).toHaveLength(1);
  expect((await server.need(id, "old-failures")).checks[0].tests).toHaveLength(55);

  expect((await world.muster(["excuse", id, "adds zero"])).stderr).toContain("does not fail on the base");
  const excused = async (...args) =>
    JSON.parse((await world.muster(["excuse", id, ...args, "--json"])).stdout).tests.filter((each) => each.excused);
  expect(await excused("ancient 7")).toEqual([{ check: "test", test: "ancient 7", excused: true }]);
  expect(await excused("--all")).toHaveLength(55);
  expect(await server.need(id, "finished")).toMatchObject({ outcome: "ship" });
});

test("a check that stops before it has run its tests cannot be excused, and the builder is not promised that", async ({
  shared: world,
}) => {
  const repo = world.repo({
    "test_extra.py": "import not_installed\n",
    "test_sum.py": "from add import add\ndef test_add(): assert add(1, 2) == 3\n",
    "add.py": "def add(a, b): return a + b\n",
    ".muster/muster.yaml": "checks: { test: pytest -p no:cacheprovider }",
  });
  const builder = [write("add.py", "def add(a, b): return 0\n"), claim, wait];
  const { run, report, reasons } = await world.rehearse(repo, { builder, oracle: [pass] });
  expect(readFileSync(join(report, "kickoffs/builder.md"), "utf8")).toMatch(/not_installed.*cannot be excused/s);
  expect(reasons[0].detail).toContain("stopped without running the others");
  expect((await world.muster(["status"])).stdout).not.toContain("breaks no test");
  expect((await world.muster(["excuse", run, "--all"])).stderr).toContain("--continue-on-collection-errors");
});

test("an agent withdraws its blocker, and the owner answers or overrides one after the end", async ({ world }) => {
  const server = await world.serve();
  const forked = world.repo(TALLY);
  world.write(forked, { "aside.txt": "Not on main\n" });
  world.git(forked, "add", "-A");
  world.git(forked, "commit", "-qm", "docs: aside");
  world.git(forked, "tag", "aside");
  world.git(forked, "reset", "-q", "--hard", "HEAD~");
  const blocker = { send: { to: "owner", blocker: "Which key?" } };
  const withdraw = { send: { to: "owner", withdraw: true, context: "I used the test key" } };
  const rehearse = (builder, ...flags) => world.rehearse(world.repo(TALLY), { builder, oracle: [pass] }, ...flags);
  const [withdrawn, answered, overridden] = await Promise.all([
    rehearse([withdraw, blocker, ...does("a"), withdraw]),
    rehearse([blocker, ...does("T1")], "--plan", planFile(world, task("T1"))),
    world.rehearse(forked, { builder: [blocker, ...does("a")], oracle: [pass] }, "--base", "aside"),
  ]);
  expect(withdrawn.outcome).toBe("ship");
  expect(toolResults(world, withdrawn.run, "builder")).toMatchObject([
    expect.stringContaining("You have no open ask or blocker"),
    expect.stringContaining("withdraw true"),
    expect.any(String),
    expect.stringContaining("is still open"),
    expect.stringContaining("Sent to owner"),
  ]);

  expect(answered.codes).toEqual(["blocker-open"]);
  expect((await world.muster(["message", answered.run, "Hello"])).stderr).toContain("muster follow-up");
  expect((await world.muster(["answer", answered.run, "The test key"])).stdout).toContain("the work stays as it is");
  expect(readFileSync(join(answered.report, "report.md"), "utf8")).toContain("Outcome: **ship**");
  const { run } = await server.api(`/runs/${answered.run}`);
  const brief = { text: "## Goal\n\nCount to two.", confirmedAt: run.startedAt };
  expect(commitMessage({ ...run, brief })).toMatch(/^feat: count to two\n\n- T1 Do T1\n {2}feat: do the task\n/);

  expect(overridden.stderr).toContain("The run lands on main, which does not hold its base");
  expect(withdrawn.stderr).not.toContain("does not hold its base");
  expect((await world.muster(["override", overridden.run])).exitCode).toBe(2);
  expect((await world.muster(["override", "--reason", "No key is needed"])).stdout).toContain("blocker-open");
  expect((await world.muster(["land", overridden.run])).exitCode).toBe(0);
  expect(world.git(forked, "diff", "--name-only", "main~", "main")).toBe("a.n");
});

test("a claim that changes nothing shows its explanation, and offers no landing", async ({ world }) => {
  await world.serve();
  const undone = { shell: "echo 1 > a.n && git add a.n && git commit -qm wip && git rm -q a.n && git commit -qm undo" };
  const builder = [undone, claims("Cannot reproduce\n\nThe tally holds.")];
  const { explanation } = await world.rehearse(world.repo(TALLY), { builder, oracle: [pass] });
  expect(explanation).toBe("Cannot reproduce\n\nThe tally holds.");
  const { stdout } = await world.muster(["status"]);
  expect(stdout).toMatch(/Nothing was changed: Cannot reproduce.*The tally holds/s);
  expect(stdout).not.toMatch(/ready to land|muster land/);
});

test("a run outlives its terminal; a detached one reads its goal from a file, and starts from another base", async ({
  world,
}) => {
  const repo = world.repo(TALLY);
  world.git(repo, "branch", "release");
  world.write(repo, { "later.n": "1\n" });
  world.git(repo, "add", "-A");
  world.git(repo, "commit", "-qm", "feat: later");
  world.write(world.dir, { "goal.md": "\ufeffAdd one\r\n\r\nKeep the tally.\r\n" });
  const flags = ["run", repo, "--rehearse", world.yaml({ builder: [held, ...does("a")], oracle: [pass] })];
  expect((await world.muster([...flags, "--goal", "Add", "--base", "nowhere"])).stderr).toContain("is no branch");
  expect((await world.muster([...flags, "--goal-file", "none.md"])).exitCode).toBe(2);

  const detached = await world.muster([...flags, "--goal-file", "goal.md", "--base", "release", "--detach"]);
  const { run: id } = JSON.parse(detached.stdout);
  const options = { cwd: world.dir, env: world.env };
  const terminal = spawn(process.execPath, [join(ROOT, "dist/cli.js"), ...flags, "--goal", "Add too"], options);
  await new Promise((resolve) => terminal.onData((text) => text.includes("Watch and approve") && resolve(text)));
  await new Promise((resolve) => {
    terminal.onExit(resolve);
    terminal.kill("SIGHUP");
  });

  const status = async () => JSON.parse((await world.muster(["status", "--json"])).stdout);
  // Each look starts a process, which slows the runs that it waits for.
  const soon = { timeout: 60_000, interval: 1500 };
  await expect.poll(async () => (await status()).needs.length, soon).toBe(2);
  for (const need of (await status()).needs) await world.muster(["deny", need.id]);
  await expect.poll(async () => (await status()).runs.map((run) => run.status), soon).toEqual(["ship", "ship"]);
  expect((await status()).runs.find((run) => run.id === id).goal).toBe("Add one\n\nKeep the tally.");
  await world.muster(["land", id]);
  expect(world.git(repo, "diff", "--name-only", "main~", "release")).toBe("a.n");
});
