import { spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, existsSync, readdirSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { does, TALLY } from "./support/plans";
import { commandOf, kill, processesIn } from "./support/processes";
import { pass, wait, write } from "./support/projects";
import { test } from "./support/test";

/** A call that waits for the owner, and would do no harm. */
const held = (remote) => ({ shell: `git push ${remote}` });
const heldAt = (server, id, remote) =>
  server.until(id, ({ calls }) => calls.find(({ action }) => action.command.endsWith(remote)));
const keeperOf = (world) => processesIn(world.state).filter((pid) => commandOf(pid).includes("keeper.js"));

test("an agent resumes in its worktree after its keeper dies, the machine dies, and its worktree is deleted", async ({
  world,
}) => {
  const repo = world.repo(TALLY);
  let server = await world.serve();
  const commits = { shell: "git add -A && git commit -qm 'feat: so far'" };
  const builder = [
    write("a.n", "1\n"),
    held("one"),
    write("b.n", "1\n"),
    held("two"),
    commits,
    held("three"),
    ...does("c"),
  ];
  const id = await server.launch(repo, { builder, oracle: [pass] });

  await heldAt(server, id, "one");
  kill(keeperOf(world));
  await heldAt(server, id, "two");
  server.child.kill("SIGKILL");
  await server.child;
  kill(processesIn(world.state));
  // A git that died with the machine leaves its lock.
  writeFileSync(join(repo, ".git/worktrees/builder/index.lock"), "");
  server = await world.serve();
  await heldAt(server, id, "three");
  rmSync(join(world.state, "work", id, "seats/builder"), { recursive: true });

  expect(await server.need(id, "finished")).toMatchObject({ outcome: "ship" });
  expect(world.git(repo, "diff", "--name-only", "main", `muster/${id}`)).toBe("a.n\nb.n\nc.n");
});

test("a paused agent does nothing, one that keeps crashing goes to the owner, and clean-up loses no work", async ({
  world,
}) => {
  const repo = world.repo(TALLY);
  const server = await world.serve();
  const strands = "echo 1 > a.n && git add -A && git commit -qm 'feat: left behind' && git checkout -q --detach HEAD~";
  const builder = [
    held("first"),
    held("second"),
    { shell: strands },
    write("b.n", "2\n"),
    held("one"),
    held("two"),
    held("three"),
  ];
  const id = await server.launch(repo, { builder });
  const worktree = join(world.state, "work", id, "seats/builder");
  const post = (path, body = {}) => server.api(`/runs/${id}${path}`, body);

  const first = await heldAt(server, id, "first");
  await post("/seats/builder/pause");
  const tabs = await Promise.allSettled(
    ["once", "deny"].map((decision) => post(`/calls/${first.id}/decision`, { decision })),
  );
  expect(tabs.map(({ reason }) => reason?.message.slice(0, 3)).sort()).toEqual(["409", undefined]);
  expect(await server.api("/home")).toMatchObject({ needs: [], runs: [{ line: "builder: paused" }] });
  expect(await server.api(`/runs/${id}/calls`)).toMatchObject([{ result: null }]);
  await post("/seats/builder/resume");

  // A call that was approved during a pause meets the rules with which the run resumes.
  const second = await heldAt(server, id, "second");
  await post("/pause");
  await post(`/calls/${second.id}/decision`, { decision: "once" });
  const rule = "policy:\n  commands: { deny: git push second }\n";
  world.write(repo, { ".muster/muster.yaml": TALLY[".muster/muster.yaml"] + rule });
  await post("/resume", { use: "current" });
  await heldAt(server, id, "one");
  expect(await server.api(`/runs/${id}/calls`)).toContainEqual(
    expect.objectContaining({ id: second.id, state: "denied" }),
  );

  for (const remote of ["one", "two", "three"]) {
    await heldAt(server, id, remote);
    kill(processesIn(worktree));
  }
  const { trouble } = await server.need(id, "trouble");
  expect(trouble).toMatchObject({
    cause: expect.stringContaining("died 3 times"),
    output: expect.stringContaining("git push"),
  });
  await post("/stop");

  const shell = spawn("cat", { cwd: worktree });
  await once(shell, "spawn");
  await expect(post("/archive")).rejects.toThrow(`The process ${shell.pid} is still in a worktree`);
  await Promise.all([once(shell, "exit"), shell.kill()]);

  const entry = join(repo, ".git/worktrees/builder");
  renameSync(entry, join(repo, ".git/aside"));
  await expect(post("/archive")).rejects.toThrow("Muster cannot save its work");
  renameSync(join(repo, ".git/aside"), entry);

  // A second Muster, on a copy of the state folder, takes the run for its own.
  const copy = join(world.dir, "copy");
  cpSync(join(world.state, "private"), join(copy, "private"), {
    recursive: true,
    filter: (path) => !/\.(sock|json)$/.test(path),
  });
  world.env.MUSTER_HOME = copy;
  await (await world.serve()).api(`/runs/${id}/archive`, {});
  expect(existsSync(join(worktree, "b.n"))).toBe(true);

  expect((await server.api("/disk"))[id].work).toBeGreaterThan(0);
  await post("/archive");
  expect([(await server.api("/disk"))[id].work, world.git(repo, "worktree", "list").includes("\n")]).toEqual([
    0,
    false,
  ]);
  const saved = world.git(repo, "log", "--glob=refs/muster/saved", "--name-only", "--format=");
  expect(saved.split("\n")).toEqual(expect.arrayContaining(["a.n", "b.n"]));
});

test.runIf(process.platform === "linux")(
  "on a full disk the work waits, and goes on when there is room",
  async ({ world }) => {
    world.write(world.state, { ".keep": "" });
    world.prefix = ["bwrap", "--dev-bind", "/", "/", "--die-with-parent", "--size", "80000000", "--tmpfs", world.state];
    const server = await world.serve();
    const id = await server.launch(world.repo(TALLY), { builder: [held("one"), ...does("a")], oracle: [pass] });
    const call = await heldAt(server, id, "one");
    const [pid] = readFileSync(`/proc/${server.child.pid}/task/${server.child.pid}/children`, "utf8").split(" ");
    const filler = `/proc/${pid}/root${world.state}/filler`;
    const decide = () => server.api(`/runs/${id}/calls/${call.id}/decision`, { decision: "deny" });

    expect(() => writeFileSync(filler, Buffer.alloc(80_000_000))).toThrow("ENOSPC");
    await expect(decide()).rejects.toThrow(/^507 The disk .* is full/);
    expect(await server.api("/faults")).toMatchObject([{ error: expect.stringContaining("is full") }]);
    // With a little room the decision is kept, and the agent's next call waits.
    writeFileSync(filler, Buffer.alloc(60_000_000));
    await decide();
    expect((await server.api(`/runs/${id}/calls`)).map(({ state }) => state)).toEqual(["denied"]);
    rmSync(filler);

    expect(await server.need(id, "finished")).toMatchObject({ outcome: "ship" });
    expect(await server.api("/faults")).toEqual([]);
    await server.ended(id);
  },
);

test("a private run keeps the hash and the references of a message, and none of its words", async ({ world }) => {
  const repo = world.repo({ ...TALLY, ".muster/muster.yaml": `${TALLY[".muster/muster.yaml"]}storeBodies: false\n` });
  const server = await world.serve();
  const builder = [
    { send: { to: "owner", ask: "Is it hush-one?", evidence: ["notes.txt"] } },
    wait,
    held("one"),
    ...does("a"),
  ];
  const id = await server.launch(repo, { builder, oracle: [pass] });
  const holders = () =>
    readdirSync(world.state, { recursive: true }).filter((name) => {
      const path = join(world.state, name);
      return statSync(path, { throwIfNoEntry: false })?.isFile() && readFileSync(path).includes("hush-");
    });

  const { message } = await server.need(id, "message");
  await server.until(id, ({ seats }) => seats[0].state === "idle");
  await server.api(`/runs/${id}/messages`, { to: "builder", context: "No, hush-two", replyTo: message.id });
  const call = await heldAt(server, id, "one");
  const conversation = await server.api(`/runs/${id}/seats/builder/conversation?full=true`);
  expect(conversation.withheld).toBe("private");
  expect(conversation.entries.at(-1).decision.state).toBe("waiting");
  expect(JSON.stringify(conversation)).not.toContain("hush-");
  await expect.poll(holders).toEqual([`private/seats/${id}/builder/session.jsonl`]);
  await server.api(`/runs/${id}/calls/${call.id}/decision`, { decision: "deny" });

  const hash = expect.stringMatching(/^\w{64}$/);
  expect((await server.ended(id)).messages).toMatchObject([{ hash, evidence: ["notes.txt"] }, { hash }]);
  await server.api(`/runs/${id}/archive`, {});
  expect(holders()).toEqual([]);
});
