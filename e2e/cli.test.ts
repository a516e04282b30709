import { mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { spawn } from "node-pty";
import { expect, onTestFinished } from "vitest";
import { openHome } from "../server/system/home";
import { attachTerminal } from "../server/terminals/client";
import { done, TALLY } from "./support/plans";
import { write } from "./support/projects";
import { test } from "./support/test";
import { ROOT } from "./support/world";

const PASS = { verdict: { result: "PASS", summary: "Fine" } };
const SOON = { timeout: 30_000 };

/** `muster` in a terminal of 90 by 25. */
function inTerminal(world, ...args) {
  const options = { cols: 90, rows: 25, cwd: world.dir, env: world.env };
  const pty = spawn(process.execPath, [join(ROOT, "dist/cli.js"), ...args], options);
  let text = "";
  pty.onData((data) => (text += data));
  const exited = new Promise((resolve) => pty.onExit(({ exitCode }) => resolve(exitCode)));
  onTestFinished(() => pty.kill());
  return { exited, type: (keys) => pty.write(keys), shows: (part) => expect.poll(() => text, SOON).toContain(part) };
}

function sizeOf(world, runId, seat) {
  return new Promise((resolve) => {
    const attachment = attachTerminal(openHome(world.state), { runId, seat }, (frame) => {
      attachment.detach();
      resolve("cols" in frame && [frame.cols, frame.rows]);
    });
  });
}

test("a run is watched, decided and landed from the terminal, through a restart on another port", async ({ world }) => {
  const json = async (...args) => JSON.parse((await world.muster([...args, "--json"])).stdout);
  const first = await world.serve();
  const repo = world.repo(TALLY);
  const script = world.yaml({
    builder: [
      { shell: "git push nowhere # \x1b]0;hidden\x07" },
      { shell: "git push elsewhere" },
      write("a.n", "1\n"),
      done,
    ],
    oracle: [PASS],
  });
  const running = world.muster(["run", repo, "--goal", "Add one", "--rehearse", script, "--json"]);
  await expect.poll(async () => (await first.api("/home")).runs.length, SOON).toBe(1);
  const [{ id }] = (await first.api("/home")).runs;
  await first.need(id, "approval");

  const { needs, agents } = await json("status", id.slice(0, -1));
  expect(agents[0]).toMatchObject({ id: "builder", label: "Needs approval" });
  const { stdout } = await world.muster(["status"]);
  for (const part of ["git push nowhere # \\u001b]0;hidden", "Why: ", `muster deny ${needs[0].id}`, "MB on disk"])
    expect(stdout).toContain(part);
  expect(stdout).not.toContain("\x1b");
  expect(await json("answer", needs[0].id, "yes")).toMatchObject({ fix: expect.stringContaining("muster approve") });

  const [builder, oracle] = [inTerminal(world, "attach", "builder"), inTerminal(world, "attach", id, "oracle")];
  await Promise.all([builder.shows("nowhere"), oracle.shows("Waiting for oracle")]);
  expect(await sizeOf(world, id, "builder")).toEqual([100, 30]);
  first.child.kill("SIGKILL");
  await first.child;
  builder.type("typed-here");
  await builder.shows("typed-here");
  expect(await sizeOf(world, id, "builder")).toEqual([90, 25]);
  builder.type("\x15\x1d");
  expect(await builder.exited).toBe(0);
  const server = await world.serve();

  world.env.TMUX_TMPDIR = join(world.dir, "t");
  mkdirSync(world.env.TMUX_TMPDIR);
  const socket = join(world.env.TMUX_TMPDIR, `tmux-${process.getuid()}`, "default");
  const tmux = (...args) => execa("tmux", ["-S", socket, ...args], { env: world.env, extendEnv: false, reject: false });
  try {
    expect(await json("tmux")).toMatchObject({ added: ["builder", "oracle"] });
    const pane = async () => (await tmux("capture-pane", "-p", "-S", "-", "-t", `muster-${id}:builder`)).stdout;
    await expect.poll(pane, SOON).toContain("nowhere");
    await tmux("kill-window", "-t", `muster-${id}:oracle`);
    expect(await json("tmux")).toMatchObject({ added: ["oracle"] });
  } finally {
    await tmux("kill-server");
  }

  expect(await json("pause")).toMatchObject({ status: "paused" });
  world.write(repo, { ".muster/muster.yaml": TALLY[".muster/muster.yaml"].replace("retries: 0", "retries: 1") });
  const refused = await world.muster(["resume"]);
  expect([refused.exitCode, refused.stderr]).toEqual([2, expect.stringMatching(/retries[\s\S]*--use frozen/)]);
  const resuming = inTerminal(world, "resume");
  await resuming.shows("(current)?");
  resuming.type("frozen\r");
  expect(await resuming.exited).toBe(0);
  world.git(repo, "checkout", ".");

  expect(await json("deny", needs[0].id, "--note", "Not there")).toMatchObject({ kind: "approval" });
  await server.need(id, "approval");
  expect((await world.muster(["approve", needs[0].id])).exitCode).toBe(2);
  expect(await json("approve", "--remember", "--this-run")).toMatchObject({ run: id });
  expect(await server.api("/grants")).toMatchObject([{ runId: id }]);
  expect(JSON.parse((await running).stdout)).toMatchObject({ outcome: "ship" });
  expect(await oracle.exited).toBe(0);
  expect(await json("land")).toMatchObject({ status: "landed" });
  expect(readFileSync(join(repo, "a.n"), "utf8")).toBe("1\n");
}, 120_000);

test("a question is answered, an agent paused, and the run stopped and archived", async ({ world }) => {
  const json = async (...args) => JSON.parse((await world.muster([...args, "--json"])).stdout);
  const server = await world.serve();
  const id = await server.launch(world.repo(TALLY), { builder: [{ send: { to: "owner", ask: "Which number?" } }] });
  const { message } = await server.need(id, "message");
  await json("pause", "--agent", "builder");
  expect(await json("pause", "--agent", "nobody")).toMatchObject({ fix: expect.stringContaining("builder, oracle") });
  expect(await json("answer", "abc123", "late")).toMatchObject({ error: expect.stringContaining("no open need") });
  await json("answer", "a", "small", "one");
  const { run } = await server.api(`/runs/${id}`);
  expect(run.seats[0].paused).toBe(true);
  expect(run.messages.at(-1)).toMatchObject({ context: "a small one", replyTo: message.id });
  expect((await json("open", id, "--no-open")).link).toContain(`${server.origin}/run/?id=${id}#code=`);
  expect(await json("stop")).toMatchObject({ status: "stopped" });
  expect(await json("archive")).toMatchObject({ archived: true });
});
