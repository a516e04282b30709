// What every runtime must do, tried on the real programs with the user's own settings in place.
// A launch takes seconds, so each test holds several promises.

import { existsSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { describe, expect } from "vitest";
import { entryText } from "../server/core/api/conversation-text";
import { estimateCost } from "../server/runtimes/prices";
import { RUNTIMES as RUNTIME } from "../server/runtimes/runtimes";
import { drive, RUNTIMES } from "./support/driven";
import { mcpServer, skill } from "./support/own-setup";
import { kill, processesIn } from "./support/processes";
import { PROGRAMS } from "./support/programs/programs";
import { openTerminal } from "./support/terminal";
import { test } from "./support/test";
import { INSTALLED_PI } from "./support/world";

// The short test, which runs whatever has changed.
test.for(RUNTIMES.filter((name) => name !== "pi"))("%s allows, denies and asks", async (runtime, { world }) => {
  const agent = await drive(world, runtime);
  const mark = join(world.dir, "mark");
  const allowed = await agent.after(await agent.asked(), agent.shell("echo $((6 * 7))-allowed"));
  expect(allowed.body).toContain("42-allowed");
  const denied = await agent.after(allowed, agent.shell("cat ~/.ssh/id_rsa"));
  expect(denied.body).toContain("call-refused");
  await denied.reply(agent.shell(`touch '${mark}'`));
  await agent.server.need(agent.id, "approval");
  expect(existsSync(mark)).toBe(false);
  await agent.decide("once", "Only-this-once");
  const approved = await agent.asked();
  expect(approved.body).toContain("Only-this-once");
  await agent.rest(approved);
  expect(existsSync(mark)).toBe(true);
  await expect.poll(() => conversationOf(agent)).toMatch(CONVERSATION);
});

/** What both tests of the gate leave in the conversation: each call as it was written, with its decision and result. */
const CONVERSATION =
  /\$ echo \$\(\(6 \* 7\)\)-allowed {2}\[Allowed by policy]\s+Result:\s+42-allowed.*id_rsa {2}\[Denied by policy].*\$ touch [^\n]*\[Approved by you]\s+Your note: Only-this-once.*builder said\s+Waiting\.$/s;

async function conversationOf({ server, id }) {
  const { entries } = await server.api(`/runs/${id}/seats/builder/conversation?full=true`);
  return entries.map((entry) => entryText(entry, "builder")).join("\n");
}

// The full test is also one of the engine, so on the build's quick bundle of Pi it always runs.
describe("the bundle of Pi", () => conforms("pi"));

for (const runtime of RUNTIMES)
  describe(runtime, { tags: [runtime] }, () => {
    test.beforeEach(({ world }) => {
      world.env.MUSTER_PI = INSTALLED_PI;
    });
    conforms(runtime);
  });

function conforms(runtime) {
  const program = PROGRAMS[runtime];
  const has = (feature) => !program.lacks?.includes(feature);

  test("allows, denies and asks, whatever the repository does to switch hooks off, and runs nothing while the gate is away or failing", async ({
    world,
  }) => {
    const agent = await drive(world, runtime, { files: program.againstGate });
    const readSettings = () => readFileSync(join(world.home, program.settings), "utf8");
    const settings = readSettings();
    const [approved, refused] = ["approved", "refused"].map((name) => join(world.dir, name));
    let request = await agent.after(await agent.asked(), agent.shell("echo $((6 * 7))-allowed"));
    expect(request.body).toContain("42-allowed");
    expect(request.body).not.toMatch(/launcher\.(cjs|sh)/);
    request = await agent.after(request, agent.shell("cat ~/.ssh/id_rsa"));
    expect(request.body).toContain("call-refused");

    await request.reply(agent.write(refused, "x"));
    await agent.decide("deny", "Keep it inside");
    request = await agent.asked();
    expect([existsSync(refused), request.body]).toEqual([false, expect.stringContaining("Keep it inside")]);
    await request.reply(agent.shell(`touch '${approved}'`));
    await agent.decide("once", "Only-this-once");
    request = await agent.asked();
    expect(request.body).toContain("Only-this-once");
    const seat = await agent.rest(request);
    expect(existsSync(approved)).toBe(true);
    await expect.poll(() => conversationOf(agent)).toMatch(CONVERSATION);

    expect(seat).toMatchObject({ turns: 6, tokens: 6300, estimated: !RUNTIME[runtime].reportsCost });
    const listed = estimateCost(seat.model, { input: 6000, cached: 0, output: 300 });
    expect(seat.cost).toEqual(seat.estimated ? expect.closeTo(listed, 6) : expect.closeTo(0.04, 1));
    const results = (await agent.server.api(`/runs/${agent.id}/calls`)).map(({ result }) => result);
    expect(results).toEqual(["ok", "ok", null, null, "ok"]);
    expect(readSettings()).toBe(settings);

    // An approval outlasts the wait for a gate that is away.
    const mark = join(world.dir, "mark");
    await agent.tell("Go on");
    request = await agent.asked();
    await agent.server.until(agent.id, (run) => run.deliveries.at(-1).state === "delivered");
    agent.server.child.kill("SIGKILL");
    await agent.server.child;
    await request.reply(agent.shell(`touch '${mark}'`));
    agent.server = await world.serve();
    await agent.server.need(agent.id, "approval");
    expect(existsSync(mark)).toBe(false);
    await agent.decide("once");
    request = await agent.asked();
    expect(existsSync(mark)).toBe(true);

    rmSync(join(world.state, "private/tickets"), { recursive: true });
    world.write(world.state, { "private/tickets": "" });
    expect((await agent.after(request, agent.shell("touch ran"))).body).toContain("Muster did not answer");
    expect(existsSync(join((await agent.seat(Boolean)).worktree, "ran"))).toBe(false);
  });

  test("keeps the user's instructions, skills, hooks and MCP servers, with their calls and delegated calls behind the gate", async ({
    world,
  }) => {
    const hooked = join(world.dir, "hooked");
    const own = { skill: skill("own-skill"), hooked, server: mcpServer(join(world.dir, "own")) };
    const prepare = () => program.setUpAsUser(world, own);
    const files = {
      ".muster/muster.yaml": "checks: {}\npolicy: { tools: { mcp__team__h*: { timeout: 0.5 } } }",
      [program.instructions]: "Use tabs-only.",
      "skills/a/SKILL.md": skill("team-skill"),
    };
    const equipment = { mcp: { team: mcpServer(join(world.dir, "team")) }, skills: ["skills/a"] };
    const agent = await drive(world, runtime, { files, prepare, agent: equipment });
    let request = await agent.asked();

    for (const server of has("own MCP servers") ? ["team", "own"] : ["team"]) {
      await request.reply(agent.mcp(server, "mark", {}));
      await agent.server.need(agent.id, "approval");
      expect(existsSync(join(world.dir, server))).toBe(false);
      expect((await agent.decide("once")).tool).toBe(`mcp__${server}__mark`);
      request = await agent.asked();
      expect(existsSync(join(world.dir, server))).toBe(true);
    }
    const given = ["The mark is made.", "tabs-only", "own-skill", "team-skill", "Your role: make the change"];
    expect(given.filter((words) => !request.body.includes(words))).toEqual([]);
    expect(existsSync(hooked)).toBe(true);

    // The project's time limit ends a tool.
    if (has("a time limit on tools")) {
      await request.reply(agent.mcp("team", "hang", {}));
      await agent.decide("once");
      request = await agent.asked();
      expect(request.body).toContain("call-timed-out");
    }

    await request.reply(agent.delegate?.("Push it") ?? { tool: "delegate", input: {} });
    if (agent.delegate) await (await agent.delegateAsked()).reply(agent.shell("git push nowhere"));
    const { action } = await agent.decide("deny", "Not yet");
    expect(action).toMatchObject(agent.delegate ? { command: "git push nowhere" } : { tool: "delegate" });
    expect((await (agent.delegate ? agent.delegateAsked() : agent.asked())).body).toContain("Not yet");
  });

  test("goes on when a used-up quota resets, withdraws a waiting call at Esc, and resumes its conversation after a crash", async ({
    world,
  }) => {
    const agent = await drive(world, runtime, {
      prepare: () => Object.assign(world.env, { CLAUDE_CODE_MAX_RETRIES: "0" }),
    });
    const resets = Math.ceil(Date.now() / 1000) + 3600;
    const refuse = ({ response }, message, at) => {
      if (program.quota) return program.quota(response, message, at);
      const headers = {
        "content-type": "application/json",
        "x-should-retry": "false",
        "x-codex-primary-used-percent": "100",
        "x-codex-primary-reset-at": at,
      };
      response
        .writeHead(429, headers)
        .end(JSON.stringify({ error: { type: "usage_limit_reached", message, resets_at: at } }));
    };
    refuse(await agent.asked(), "Usage limit reached. Try again in 60 min.", resets);
    const { resetsAt } = await agent.seat(({ state }) => state === "quota");
    expect(Math.abs(Date.parse(resetsAt) / 1000 - resets)).toBeLessThan(300);
    expect((await agent.server.api("/home")).needs).toEqual([]);

    await agent.server.api(`/runs/${agent.id}/seats/builder/retry`, {});
    refuse(await agent.asked(), "Usage limit reached. Try again in 2s.", Math.ceil(Date.now() / 1000) + 2);
    const reset = await agent.asked();
    expect([reset.body.includes("should have reset"), reset.body.includes("claim-missing")]).toEqual([true, false]);

    await (await agent.after(reset, agent.shell("echo remember-$((1 + 1))"))).reply(agent.shell("git push nowhere"));
    await agent.server.need(agent.id, "approval");
    const terminal = openTerminal(agent.server, agent.id, "builder");
    await expect.poll(terminal.text).toMatch(program.busy);
    terminal.type(program.interrupt ?? "\x1b");
    expect(await agent.server.need(agent.id, "stalled")).toMatchObject({ interrupted: true });
    expect((await agent.server.api(`/runs/${agent.id}/calls`))[0].state).toBe("withdrawn");

    await agent.tell("Go on-now");
    const request = await agent.asked();
    expect(request.body).toContain("Go on-now");
    const { worktree, tokens } = await agent.rest(request);
    kill(processesIn(worktree));
    await agent.seat(({ launches }) => launches === 2);
    await agent.tell("It has resumed");
    const resumed = await agent.asked();
    expect(resumed.body).toMatch(/remember-2.*Go on-now.*resumed/s);
    await resumed.reply(agent.shell("git push again"));
    expect((await agent.decide("deny")).action.command).toBe("git push again");
    expect((await agent.seat((seat) => seat.tokens > tokens)).tokens).toBe(tokens + 1050);
  });

  test("200 messages across busy and idle edges reach the model once each, in order, past a half-typed line", async ({
    world,
  }) => {
    const agent = await drive(world, runtime);
    await agent.rest(await agent.asked());
    const terminal = openTerminal(agent.server, agent.id, "builder");
    await expect.poll(terminal.text).toContain("Waiting.");
    terminal.type("half-typed");
    await expect.poll(terminal.text).toContain("half-typed");

    const numbers = Array.from({ length: 200 }, (_, index) => index);
    const sending = (async () => {
      for (const number of numbers) {
        await agent.tell(`note-${number}.`, { urgency: number % 7 ? "normal" : "low" });
        if (number % 25 === 24)
          await agent.server.until(agent.id, (run) => run.deliveries.at(-3).state === "delivered");
      }
    })();
    let request = await agent.asked();
    for (let turn = 0; !request.body.includes("note-199."); turn++) {
      request = await agent.after(request, turn % 3 ? { say: "Noted." } : agent.shell("true"));
    }
    await sending;
    expect([...request.body.matchAll(/note-(\d+)\./g)].map((match) => Number(match[1]))).toEqual(numbers);
    expect(request.body).not.toContain("half-typed");
    await agent.server.until(agent.id, (run) =>
      run.deliveries.every(({ kind, state }) => kind !== "message" || state === "delivered"),
    );
    await expect.poll(terminal.text).toContain("half-typed");
  });
}
