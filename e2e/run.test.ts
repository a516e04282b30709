import { createHash } from "node:crypto";
import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { processesIn } from "./support/processes";
import { claim, fix, pass, SHIPS, SUM, SUM_TESTS, wait, write } from "./support/projects";
import { test, toolResults, traced } from "./support/test";

test("the report holds every file, each with its hash, and the command leaves no process behind", async ({ world }) => {
  const builder = [write("note.txt", "a <needle>\n"), { find_code: { query: "needle" } }, ...SHIPS.builder];
  const { run, report } = await world.rehearse(world.repo(SUM), { ...SHIPS, builder });
  expect(toolResults(world, run, "builder")[1]).toBe('<results by="git grep">\nnote.txt:1: a <needle>\n</results>');
  const { files, rehearsal } = JSON.parse(readFileSync(join(report, "run-manifest.json"), "utf8"));
  const present = readdirSync(report, { recursive: true }).filter((name) => statSync(join(report, name)).isFile());
  expect([...Object.keys(files), "run-manifest.json"].sort()).toEqual(present.sort());
  const named = [
    "goal.md",
    "kickoffs/builder.md",
    "kickoffs/oracle.md",
    "status.json",
    "oracle-report.md",
    "report.md",
  ];
  expect(present).toEqual(
    expect.arrayContaining([...named, "trace.jsonl", expect.stringMatching(/^checks\/base-test/)]),
  );
  for (const [name, hash] of Object.entries(files)) {
    expect(
      createHash("sha256")
        .update(readFileSync(join(report, name)))
        .digest("hex"),
    ).toBe(hash);
  }
  expect([rehearsal, readFileSync(join(report, "report.md"), "utf8")]).toEqual([
    true,
    expect.stringMatching(/rehearsal/i),
  ]);
  await expect.poll(() => processesIn(world.state)).toEqual([]);
});

test("stop ends the whole process tree, and archiving saves unclaimed work under a ref", async ({ world }) => {
  const daemon = `require("node:child_process").spawn("sleep", ["600"], { detached: true, stdio: "ignore" }).unref();`;
  const repo = world.repo({ ...SUM, "daemon.cjs": daemon });
  const server = await world.serve();
  const id = await server.launch(repo, { builder: [fix, { shell: "node daemon.cjs" }, { shell: "git push" }] });
  await server.need(id, "approval");
  const work = join(world.state, "work", id);
  expect(processesIn(work).length).toBeGreaterThan(1);

  await server.api(`/runs/${id}/stop`, {});
  expect(processesIn(work)).toEqual([]);
  expect((await server.api("/home")).needs).toEqual([]);
  await server.api(`/runs/${id}/archive`, {});
  const saved = world.git(repo, "for-each-ref", "--format=%(refname)", "refs/muster/saved");
  expect([existsSync(work), world.git(repo, "show", `${saved}:sum.js`)]).toEqual([false, fix.write.content.trim()]);
});

test("an approval given once asks again, and a remembered one holds in the next run, however it is spelt", async ({
  shared: world,
}) => {
  const repo = world.repo(SUM);
  const server = await world.serve();
  const steps = [{ shell: "git push nowhere main" }, { shell: `git  "push" 'nowhere' main` }];
  const first = await server.launch(repo, { builder: steps });
  for (const decision of ["once", "remember"]) {
    const { call } = await server.need(first, "approval");
    await server.api(`/runs/${first}/calls/${call.id}/decision`, { decision });
  }
  const { report } = await world.rehearse(repo, { builder: steps });
  expect(traced(report, "call").slice(0, 2)).toMatchObject([{ decider: "grant" }, { decider: "grant" }]);
  const elsewhere = await world.rehearse(world.repo(SUM), { builder: steps });
  expect(traced(elsewhere.report, "call")[0]).toMatchObject({ state: "denied", decider: "unattended" });
});

test("the owner's answer wakes an agent that asked, and the run ships once its change to the checks is accepted", async ({
  shared: world,
}) => {
  const server = await world.serve();
  const fewer = write("test/sum.test.js", SUM_TESTS.replace(/test\("adds zero.*\n/, ""));
  const builder = [{ send: { to: "owner", ask: "Add or multiply?" } }, wait, fix, fewer, claim];
  const id = await server.launch(world.repo(SUM), { builder, oracle: [pass] });
  const { message } = await server.need(id, "message");
  await server.until(id, (run) => run.seats[0].state === "idle");
  const answer = [
    `/runs/${id}/messages`,
    { to: "builder", context: "Add", replyTo: message.id },
    { "idempotency-key": "k" },
  ];
  await Promise.all([server.api(...answer), server.api(...answer)]);
  const { commit } = await server.need(id, "weakened");
  await server.api(`/runs/${id}/accept`, { commit });
  expect(await server.need(id, "finished")).toMatchObject({ outcome: "ship" });
  expect((await server.ended(id)).messages).toHaveLength(2);
});

// e2e/browser/start.spec.ts follows the demo to its end.
test("`muster demo` needs no key, and links to a run that asks for an approval", async ({ world }) => {
  const server = await world.serve(["demo"]);
  expect((await server.need(server.run, "approval")).call.seat).toBe("builder");
});

test("a claim holds the agent's work, and nothing that was copied in or that set-up left", async ({
  shared: world,
}) => {
  const setup =
    "mkdir -p lib node_modules && echo x > lib/made.txt && echo x > node_modules/a && pwd > stamp && echo x > lock";
  const repo = world.repo({
    ...SUM,
    stamp: "",
    ".gitignore": ".env\n",
    ".muster/muster.yaml": `setup: ${setup}\ncopy: [.env]\nchecks: { test: node --test, env: test -s .env }`,
  });
  world.write(repo, { ".env": "A=1\n" });
  const commits = { shell: "git add -A && git commit -qm 'fix: so far'" };
  const run = await world.rehearse(repo, {
    builder: [fix, commits, write("lib/add.js", "export {};\n"), write("lock", "edited"), claim],
    oracle: [pass],
  });
  expect(run.outcome).toBe("ship");
  expect(world.git(repo, "log", "--format=%s", run.branch)).toContain("fix: so far");
  expect(world.git(repo, "diff", "--name-only", "main", run.branch).split("\n")).toEqual([
    "lib/add.js",
    "lock",
    "sum.js",
  ]);
});
