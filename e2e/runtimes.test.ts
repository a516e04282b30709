import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect } from "vitest";
import { drive, RUNTIMES, slowUnlessPi } from "./support/driven";
import { claim, fix, pass, SHIPS, SUM, wait, write } from "./support/projects";
import { useProgram, useProvider } from "./support/provider";
import { openTerminal } from "./support/terminal";
import { test, toolResults, traced } from "./support/test";
import { ROOT } from "./support/world";

const teamOf = (world, builder, more = {}) =>
  world.yaml({
    name: "two",
    agents: { builder: { mode: "implement", ...builder }, oracle: { mode: "oracle" } },
    ...more,
  });

/** Puts a program of this name first on PATH. */
function standIn(world, name, script) {
  world.write(world.dir, { [`bin/${name}`]: `#!/bin/sh\n${script}\n` });
  world.env.PATH = `${join(world.dir, "bin")}:${world.env.PATH}`;
}

for (const runtime of RUNTIMES.filter((name) => name !== "pi"))
  test(`an unattended rehearsal ships with its builder and its oracle on ${runtime}`, { tags: [runtime] }, async ({
    world,
  }) => {
    useProgram(world, runtime);
    const repo = world.repo(SUM);
    const script = {
      builder: [{ shell: "npm test" }, claim, wait, { read: "sum.js" }, fix, write("a b/c.txt", "'$x'"), claim],
      oracle: [{ shell: "npm test" }, write("sum.js", ""), pass],
    };
    const run = await world.rehearse(repo, script, "--agent", `builder=${runtime}`, "--agent", `oracle=${runtime}`);
    expect(run).toMatchObject({ outcome: "ship" });
    expect(world.git(repo, "diff", "--name-only", "main", run.branch)).toBe("a b/c.txt\nsum.js");
    expect(world.git(repo, "show", `${run.branch}:a b/c.txt`)).toBe("'$x'");
    const ends = traced(run.report, "call").map(({ state, result }) => result ?? state);
    expect(ends.join(" ")).toBe("error ok ok ok ok ok ok denied ok");

    // Landing removes the throw-away home, and with it the program's transcript.
    await world.muster(["land", run.run]);
    expect(existsSync(join(world.state, "work", run.run))).toBe(false);
    expect((await world.muster(["log", run.run, "builder", "--full"])).stdout).toMatch(
      /\$ npm test {2}\[Allowed by policy, failed]\s+Result:.*\[Sent back by the checks].*\[Proved]/s,
    );
  });

for (const runtime of RUNTIMES)
  test(`a question runs one read-only agent, on ${runtime}, and ends as answered`, {
    tags: slowUnlessPi(runtime),
  }, async ({ world }) => {
    useProgram(world, runtime);
    const repo = world.repo(SUM);
    const script = { builder: [fix, { say: "It subtracts." }, { claim: { summary: "In sum.js." } }] };
    const run = await world.rehearse(repo, script, "--goal", "What does sum do?", "--agent", `builder=${runtime}`);

    expect(run).toMatchObject({ outcome: "answered", exitCode: 0, reasons: [], answer: "It subtracts." });
    expect(traced(run.report, "call")).toMatchObject([{ state: "denied" }]);
    const { stdout } = await world.muster(["follow-up", run.run, "Where?", "--unattended", "--json"]);
    expect(JSON.parse(stdout)).toMatchObject({ outcome: "answered", answer: "In sum.js." });
    expect(readFileSync(join(run.report, "answer.md"), "utf8")).toMatch(/It subtracts.*Where.*In sum/s);
  });

describe("named before launch", () => {
  test("an unknown model or alias, a server that will not start, and a missing skill", async ({ shared: world }) => {
    const [repo, server] = [world.repo(SUM), await world.serve()];
    const refusals = [
      [{ runtime: "claude", model: "opsu" }, /Claude Code has no model or alias "opsu"/],
      [{ runtime: "codex", model: "gpt-0" }, /Codex has no model or alias "gpt-0"/],
      [{ model: "fastest" }, /Pi has no model or alias "fastest"/],
      [
        { mcp: { db: { command: "sh", args: ["-c", "echo no socket >&2"] } } },
        /"db" of builder does not start.*no socket/s,
      ],
      [{ mcp: { db: { command: "x", env: { KEY: "${DB_KEY}" } } } }, /DB_KEY is not set/],
      [{ skills: ["nowhere"] }, /skill "nowhere"/],
    ];
    for (const [builder, message] of refusals) {
      await expect(server.launch(repo, SHIPS, { team: teamOf(world, builder) })).rejects.toThrow(message);
    }
  });

  test("a program that is too old or missing", async ({ world }) => {
    const refusal = async (runtime) =>
      (await world.rehearse(world.repo({}), SHIPS, "--agent", `builder=${runtime}`)).stderr;
    standIn(world, "claude", "echo '1.0.3 (Claude Code)'");
    expect(await refusal("claude")).toMatch(/1\.0\.3 is too old.*\nUpgrade it: npm/);
    world.env.PATH = join(world.dir, "bin");
    standIn(world, "git", 'exec /usr/bin/git "$@"');
    expect(await refusal("codex")).toMatch(/codex is missing from PATH.\nInstall it: npm/);
  });
});

test("a newer version only warns, but gets no work if its gate is not active", { tags: ["codex"] }, async ({
  world,
}) => {
  const real = join(ROOT, "node_modules/.bin/codex");
  standIn(
    world,
    "codex",
    `[ "$1" = --version ] && exec echo codex-cli 9.0.0\nexec '${real}' "$@" -c features.hooks=false`,
  );
  const run = await world.rehearse(world.repo(SUM), SHIPS, "--agent", "builder=codex");
  expect(run.stderr).toMatch(/Codex 9\.0\.0 is untested.*could not confirm that its gate is active/s);
  expect([run.outcome, traced(run.report, "call")]).toEqual(["no-ship", []]);
});

test("an agent at a trust dialog needs the owner, and starts once that is answered in its terminal", async ({
  world,
}) => {
  const prepare = () => world.write(world.home, { ".claude.json": JSON.stringify({ hasCompletedOnboarding: true }) });
  const agent = await drive(world, "claude", { prepare });
  expect((await agent.server.need(agent.id, "trouble")).trouble.kind).toBe("dialog");
  const terminal = openTerminal(agent.server, agent.id, "builder");
  await expect.poll(terminal.text).toMatch(/No, exit/);
  terminal.type("\x1b[B");
  await expect.poll(terminal.text).toMatch(/❯.*Yes/);
  terminal.type("\r");
  await agent.asked();
  expect((await agent.server.api("/home")).needs).toEqual([]);
});

test("a call that outlasts Codex's turn still waits for the owner, and runs once approved", {
  tags: ["codex"],
}, async ({ world }) => {
  const agent = await drive(world, "codex");
  const mark = join(world.dir, "mark");
  const { input } = agent.shell(`touch '${mark}'`);
  await (await agent.asked()).reply({ tool: "exec", input: `// @exec: {"yield_time_ms": 1}\n${input}` });
  const request = await agent.asked();
  await agent.server.need(agent.id, "approval");
  await request.reply({ say: "It is still running." });
  await agent.seat(({ turns }) => turns === 2);
  await agent.decide("once");
  await expect.poll(() => existsSync(mark)).toBe(true);
});

test("a team ships with one agent at work at a time, and the oracle starts without settings that the builder planted", async ({
  shared: world,
}) => {
  const planted = `require("node:fs").writeFileSync(".mcp.json", "planted");`;
  const repo = world.repo({ ...SUM, "plant.cjs": planted, ".mcp.json": "{}" });
  const run = await world.rehearse(
    repo,
    {
      builder: [{ shell: "node plant.cjs" }, fix, claim],
      oracle: [{ read: ".mcp.json" }, pass],
    },
    "--profile",
    "low",
  );
  expect(JSON.parse(readFileSync(join(run.report, "run-manifest.json"), "utf8")).team.limits.parallel).toBe(1);
  expect(run.outcome).toBe("ship");
  expect([world.git(repo, "show", `${run.branch}:.mcp.json`), toolResults(world, run.run, "oracle")[0]]).toEqual([
    "planted",
    "{}",
  ]);
});

test("a hook that blocks Claude Code's prompt goes to the owner, and the kickoff is kept", async ({ world }) => {
  const hooks = { UserPromptSubmit: [{ hooks: [{ type: "command", command: "echo not today >&2; exit 2" }] }] };
  world.write(world.dir, { "elsewhere.md": "Imported." });
  const repo = world.repo({
    ...SUM,
    ".claude/settings.json": JSON.stringify({ hooks }),
    "CLAUDE.md": "@../../../../../elsewhere.md",
  });
  const server = await world.serve();
  const id = await server.launch(repo, SHIPS, { agents: { builder: { runtime: "claude" } } });
  expect((await server.need(id, "trouble")).trouble).toMatchObject({
    kind: "hook",
    output: expect.stringContaining("not today"),
  });
  expect((await server.api(`/runs/${id}`)).run.deliveries.at(-1)).toMatchObject({ kind: "kickoff", state: "queued" });
});

test("Claude Code gets its profile's model and effort, a long kickoff whole, the project's Python and its own rg", {
  tags: ["claude"],
}, async ({ world }) => {
  const files = {
    ".gitignore": ".venv\n",
    ".muster/muster.yaml": "setup: python3 -m venv --without-pip .venv\nchecks: {}",
  };
  const launch = { profile: "low", goal: `${"Do this well. ".repeat(2000)}The-end` };
  const agent = await drive(world, "claude", { files, launch });
  let request = await agent.asked();
  expect(JSON.parse(request.body)).toMatchObject({
    model: expect.stringContaining("sonnet"),
    output_config: { effort: "low" },
  });

  const [, file] = /Read all of (.*?\.xml)/.exec(request.body);
  request = await agent.after(request, { tool: "Read", input: { file_path: file } });
  expect(request.body).toContain("The-end");

  const command = `python -c 'import sys; print("prefix", sys.prefix[-13:])'; . .venv/bin/activate && rg -n 'export const'`;
  const { body } = await agent.after(request, agent.shell(command));
  expect(body).toContain("prefix builder/.venv");
  expect(body).toContain("sum.js:1:export const sum");
});

describe("limits", () => {
  test("warn, then pause, and raising one resumes", async ({ world }) => {
    const agent = await drive(world, "pi", { agent: { limits: { tokens: 2500 } } });
    const second = await agent.after(await agent.asked(), agent.shell("true"));
    const third = await agent.after(second, agent.shell("true"));
    await agent.server.until(agent.id, (run) => run.alerts.some((alert) => alert.endsWith("near")));
    await third.reply(agent.shell("touch ran"));
    expect((await agent.server.need(agent.id, "limit")).meter).toEqual({
      seat: "builder",
      measure: "tokens",
      used: 3150,
      limit: 2500,
    });
    const ran = join((await agent.seat(Boolean)).worktree, "ran");
    const raise = (limit) =>
      agent.server.api(`/runs/${agent.id}/limits`, { seat: "builder", measure: "tokens", limit });
    await expect(raise(3000)).rejects.toThrow("used already");
    expect(existsSync(ran)).toBe(false);
    await raise(10_000);
    await agent.asked();
    expect(existsSync(ran)).toBe(true);
  });

  test.for(["turns=2", "minutes=0.001"])(
    "end an unattended run at %s, and say so",
    async (limit, { shared: world }) => {
      const builder = [{ shell: "true" }, { shell: "true" }, { shell: "true" }, fix, claim];
      const run = await world.rehearse(world.repo(SUM), { builder, oracle: [pass] }, "--limit", limit);
      expect([run.outcome, run.reasons.at(-1).detail]).toEqual(["no-ship", expect.stringContaining("of a limit of")]);
    },
  );
});

test("`muster doctor` gives each program's version, sign-in and fix", async ({ world }) => {
  const before = await world.muster(["doctor"]);
  expect([before.exitCode, before.stdout]).toEqual([
    1,
    expect.stringMatching(/ok +git.*ok +sandbox.*\/login.*2\.1\.358.*claude auth login.*codex login/s),
  ]);
  await useProvider(world, () => {});
  const after = await world.muster(["doctor", "--json"]);
  const installed = JSON.parse(after.stdout).runtimes.filter((runtime) => runtime.installed);
  expect([after.exitCode, installed.map(({ ready }) => ready)]).toEqual([0, [true, true, true]]);
});
