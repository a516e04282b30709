// Launches that are no rehearsal, with the tools, habits and failures that a real model and provider bring.
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect } from "vitest";
import { shipGate } from "../server/core/proof/ship-gate";
import { drive } from "./support/driven";
import { usePi1 } from "./support/node24";
import { skill } from "./support/own-setup";
import { SUM } from "./support/projects";
import { useProvider } from "./support/provider";
import { expectOneTmp, expectToOutlastOutage, notAllowed, unclassified } from "./support/real-launch";
import { openTerminal } from "./support/terminal";
import { test } from "./support/test";

const unattended = { launch: { unattended: true } };
/** Tools that Muster maps to no action, on purpose. */
const UNMAPPED = {
  // They reach the network, the owner's account or an MCP server, or start agents by the dozen, so they ask.
  claude: ["WebFetch", "WebSearch", "Workflow", "DeferredToolPlaceholder"],
  // The hook sees the calls in a script and the command that is waited for, but not the first three themselves.
  codex: ["exec", "wait", "write_stdin", "read_mcp_resource"],
};

const piTools = ({ body }) => JSON.parse(body).tools.map((tool) => tool.function.name);

describe("an agent outlasts an outage, and its built-in tools are classified, need nobody if harmless, and share one /tmp", () => {
  test("Pi", async ({ world }) => {
    const agent = await drive(world, "pi", unattended);
    const request = await expectToOutlastOutage(agent);
    expect(unclassified("pi", piTools(request))).toEqual([]);
    await expectOneTmp(world, agent, request, (path) => ({ tool: "read", input: { path } }));
  });

  test("Pi 1.x, in a repository that the owner has trusted there", { tags: ["node24"] }, async ({ world }) => {
    usePi1(world);
    const files = {
      ".pi/settings.json": JSON.stringify({ defaultTools: ["+codemode", "+tool_search", "+grep", "+find", "+ls"] }),
      ".agents/skills/a/SKILL.md": skill("repo-skill"),
    };
    const prepare = (repo) => world.write(world.home, { ".pi/agent/trust.json": JSON.stringify({ [repo]: true }) });
    const agent = await drive(world, "pi", { files, prepare, ...unattended });
    let request = await agent.asked();
    expect(piTools(request)).toContain("codemode");
    expect(unclassified("pi", piTools(request))).toEqual([]);

    const code = `text((await tools.bash({ command: "seq 1000 1060; echo $((6 * 7))-inside" })).output);
      await tools.write({ path: ".pi/mcp.json", content: "{}" });`;
    request = await agent.after(request, { tool: "codemode", input: { code } });
    expect(request.body).toContain("42-inside");
    expect(await notAllowed(agent)).toEqual(["write"]);

    await request.reply({ say: Array.from({ length: 80 }, (_, row) => `- row-${row}.`).join("\n") });
    await expect.poll(openTerminal(agent.server, agent.id, "builder").text).toMatch(/row-0\..*row-79\./s);
  });

  test("Claude Code", { tags: ["claude"] }, async ({ world }) => {
    const owners = (repo) => `.claude/projects/${repo.replace(/[^a-z0-9]/gi, "-")}/memory/MEMORY.md`;
    const prepare = (repo) => world.write(world.home, { [owners(repo)]: "- owner-remembers" });
    world.env.CLAUDE_CODE_MAX_RETRIES = "0";
    const agent = await drive(world, "claude", { prepare, ...unattended });
    let request = await expectToOutlastOutage(agent);
    const { tools } = JSON.parse(request.body);
    expect(
      unclassified(
        "claude",
        tools.map(({ name }) => name),
        UNMAPPED.claude,
      ),
    ).toEqual([]);
    expect(request.body).toContain("default 86400000, max 86400000");
    expect(request.body).toContain("owner-remembers");

    const memory = join(/memory at `(.*?)`/.exec(request.body)[1], "fact.md");
    request = await agent.after(request, agent.write(memory, "A fact."));
    expect(readFileSync(memory, "utf8")).toContain("A fact.");
    request = await agent.after(request, { tool: "ToolSearch", input: { query: "select:SendMessage" } });
    request = await agent.after(request, {
      tool: "SendMessage",
      input: { to: "helper", summary: "Go on", message: "Go on" },
    });
    expect(await notAllowed(agent)).toEqual([]);
    await expectOneTmp(world, agent, request, (file_path) => ({ tool: "Read", input: { file_path } }));
  });

  test("Codex", { tags: ["codex"] }, async ({ world }) => {
    const agent = await drive(world, "codex", unattended);
    let request = await expectToOutlastOutage(agent);
    const direct = JSON.parse(request.body).input[0].tools.flatMap(({ name: space, tools }) =>
      tools.map(({ name }) => (space === "functions" ? name : space + name)),
    );
    request = await agent.after(request, { tool: "exec", input: "text(ALL_TOOLS.map(({ name }) => name).join(' '))" });
    const scripted = JSON.parse(request.body).input.at(-1).output.at(-1).text.split(" ");
    const asHooked = scripted.map((name) => name.replace("exec_command", "Bash").replace(/^message_user__/, ""));
    expect(unclassified("codex", [...direct, ...asHooked], UNMAPPED.codex)).toEqual([]);

    const patch = (path) =>
      agent.shell(`cd . && apply_patch <<'EOF'\n*** Begin Patch\n*** Add File: ${path}\n+$(made)\n*** End Patch\nEOF`);
    const moves = [
      { tool: "exec", input: "text(await tools.clock__curr_time({}))" },
      { tool: "sleep", namespace: "clock", input: { duration_ms: 1 } },
      { tool: "send_message_to_user_async", input: { message: "The lock file is stale." } },
      { tool: "request_user_input_async", input: { questions: [{ title: "Which one?", options: ["A", "B"] }] } },
      patch("new.txt"),
      patch(join(world.home, ".profile")),
    ];
    for (const move of moves) request = await agent.after(request, move);
    const { run } = await agent.server.api(`/runs/${agent.id}`);
    expect(readFileSync(join(run.seats[0].worktree, "new.txt"), "utf8")).toBe("$(made)\n");
    expect(await notAllowed(agent)).toEqual(["Bash"]);
    expect(existsSync(join(world.home, ".profile"))).toBe(false);
    expect(run.messages.filter(({ to }) => to === "owner")).toMatchObject([
      { context: "The lock file is stale." },
      { ask: "Which one? (A / B)" },
    ]);
    await expectOneTmp(world, agent, request);
  });
});

test("an agent that owes nothing takes up its turn again when the owner tries its provider at once", async ({
  world,
}) => {
  const agent = await drive(world, "claude", {
    prepare: () => Object.assign(world.env, { CLAUDE_CODE_MAX_RETRIES: "0" }),
  });
  const claimed = await agent.after(await agent.asked(), agent.mcp("muster", "claim", { summary: "No change" }));
  claimed.response
    .writeHead(429, { "content-type": "application/json" })
    .end('{"error":{"message":"Quota exhausted"}}');
  await agent.seat(({ state }) => state === "quota");
  await agent.server.api(`/runs/${agent.id}/seats/builder/retry`, {});
  const { run } = await agent.server.api(`/runs/${agent.id}`);
  expect(run.deliveries.at(-1).title).toBe("Asked to go on");
});

test("Claude Code is left to wait for its background command, and a server left running holds nothing up", {
  tags: ["claude"],
}, async ({ world }) => {
  const agent = await drive(world, "claude", unattended);
  const inBackground = (command) => ({ tool: "Bash", input: { command, run_in_background: true } });
  const waiting = await agent.after(await agent.asked(), inBackground("until [ -e go ]; do sleep 0.1; done"));
  await waiting.reply({ say: "I will wait for it." });
  const { worktree } = await agent.seat(({ awaitsCommand }) => awaitsCommand);
  world.write(worktree, { go: "" });
  let request = await agent.asked();
  expect(request.body).not.toContain("claim-missing");

  request = await agent.after(request, inBackground("sleep 600"));
  await (await agent.after(request, agent.mcp("muster", "claim", { summary: "feat: go" }))).reply({ say: "Done." });
  expect((await agent.server.ended(agent.id)).claims).toHaveLength(1);
});

test("an answer with no price leaves the limit on cost in force", async ({ world }) => {
  const agent = await drive(world, "pi", { agent: { limits: { cost: 0.01 } } });
  await (await agent.after(await agent.asked(), agent.shell("true"))).reply(agent.shell("true"), [0, 0]);
  await (await agent.asked()).reply(agent.shell("true"));
  expect((await agent.server.need(agent.id, "limit")).meter.used).toBeCloseTo(0.0125);
  expect((await agent.seat(Boolean)).cost).toBeNull();
});

test("an unattended run whose model only talks ends, and says so", async ({ world }) => {
  const agent = await drive(world, "pi", unattended);
  for (const say of ["Done.", "I have claimed it.", "All tests pass."]) await (await agent.asked()).reply({ say });
  expect(shipGate(await agent.server.ended(agent.id)).at(-1).detail).toContain(
    "builder stopped without claiming its work, despite 2 reminders. Its model called no tool.",
  );
});

test("a team that names no runtime uses one that is ready, and says which", async ({ world }) => {
  await useProvider(world, () => {});
  world.write(world.home, { ".pi/agent/models.json": '{"providers":{}}' });
  // Pi would take this variable for a key of its own.
  const { ANTHROPIC_AUTH_TOKEN, ANTHROPIC_BASE_URL } = world.env;
  delete world.env.ANTHROPIC_AUTH_TOKEN;
  world.write(world.home, {
    ".claude/settings.json": JSON.stringify({ env: { ANTHROPIC_AUTH_TOKEN, ANTHROPIC_BASE_URL } }),
  });
  const [repo, server] = [world.repo(SUM), await world.serve()];
  const named = world.yaml({ name: "one", agents: { builder: { mode: "implement", runtime: "pi" } } });
  const [doctor, { id }] = await Promise.all([
    world.muster(["doctor"]),
    server.api("/runs", { repo, goal: "Fix the bug" }),
    expect(server.api("/runs", { repo, goal: "Fix the bug", team: named })).rejects.toThrow("Pi has no model"),
  ]);
  expect(doctor.stdout).toContain("Agents that name no runtime use Claude Code.");
  const { run } = await server.api(`/runs/${id}`);
  expect(run.seats.map(({ runtime }) => runtime)).toEqual(["claude", "claude"]);
  expect(run.warnings).toEqual(["Pi is not ready, so agents that name no runtime use Claude Code."]);
  expect((await server.api(`/runs/${id}/drift`)).changes).toEqual([]);
});
