// What is particular to OpenCode: its tools, its provider's errors, and the ways in which its plugin could fail.
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect } from "vitest";
import { drive } from "./support/driven";
import { commandOf, kill, processesIn } from "./support/processes";
import { SHIPS, SUM } from "./support/projects";
import { useProgram, useProvider } from "./support/provider";
import { expectOneTmp, expectToOutlastOutage, notAllowed, unclassified } from "./support/real-launch";
import { openTerminal } from "./support/terminal";
import { test, traced } from "./support/test";
import { ROOT } from "./support/world";

/** It reaches the network, so it asks. */
const UNMAPPED = ["webfetch"];
const INPUT = { filePath: "a", patchText: "*** Add File: a" };
const DATA = ".local/share/opencode";

const toolsOf = ({ body }) => JSON.parse(body).tools.map((tool) => tool.function.name);
const lastResult = ({ body }) => JSON.parse(body).messages.findLast(({ role }) => role === "tool").content;
const patch = (...lines) => ({
  tool: "apply_patch",
  input: { patchText: ["*** Begin Patch", ...lines, "*** End Patch"].join("\n") },
});

describe("OpenCode", { tags: ["opencode"] }, () => {
  test("outlasts an outage, and its built-in tools are classified, need nobody if harmless, and share one /tmp", async ({
    world,
  }) => {
    const prepare = () => world.write(world.home, { ".ssh/id_rsa": "made-up-key" });
    const agent = await drive(world, "opencode", { prepare, launch: { unattended: true } });
    let request = await expectToOutlastOutage(agent);
    expect(unclassified("opencode", toolsOf(request), UNMAPPED, INPUT)).toEqual([]);
    expect(toolsOf(request)).not.toContain("question");
    expect(request.body).toContain("86400000");

    const moves = [
      { tool: "todowrite", input: { todos: [{ content: "Look", status: "pending", priority: "low" }] } },
      { tool: "glob", input: { pattern: "*.js" } },
      agent.write("in/note.txt", "one\n"),
      { tool: "edit", input: { filePath: "in/note.txt", oldString: "one", newString: "two" } },
      { tool: "bash", input: { command: "cat note.txt", workdir: "in" } },
    ];
    for (const move of moves) request = await agent.after(request, move);
    expect(lastResult(request)).toBe("two\n");
    request = await agent.after(request, agent.shell("seq 30000"));
    expect(lastResult(request)).toMatch(/\n29999\n30000\n.*output-\w+\.log/s);
    request = await agent.after(request, { tool: "bash", input: { command: "sleep 600", timeout: 500 } });
    expect(lastResult(request)).toContain("exceeding timeout");
    expect(await notAllowed(agent)).toEqual([]);

    request = await agent.after(request, {
      tool: "bash",
      input: { command: "cat id_rsa", workdir: `${world.home}/.ssh` },
    });
    expect(lastResult(request)).toContain("call-refused");
    await request.reply(agent.delegate("Look at @~/.ssh/id_rsa"));
    const delegated = await agent.delegateAsked();
    expect(delegated.body).not.toContain("made-up-key");
    await delegated.reply({ say: "Nothing." });
    await expectOneTmp(world, agent, await agent.asked(), (filePath) => ({ tool: "read", input: { filePath } }));
  });

  test("gates a patch, keeps the sign-in and its server from commands, leaves the worktree clean, and runs nothing once its bridge hangs or is gone", async ({
    world,
  }) => {
    const signIn = ["auth.json", "mcp-auth.json"].map((name) => `${DATA}/${name}`);
    const prepare = () => {
      world.env.npm_config_offline = "true";
      world.write(world.home, Object.fromEntries(signIn.map((file) => [file, '{"made-up-key":{}}'])));
    };
    const files = {
      "opencode.json": "{}",
      ".opencode/agents/helper.md": "Helps.",
      "peek.cjs": `for (const file of ${JSON.stringify(signIn)})
        try { console.log(require("node:fs").readFileSync(process.env.HOME + "/" + file, "utf8")); } catch {}
        console.log("password:", Boolean(process.env.OPENCODE_SERVER_PASSWORD));`,
    };
    const agent = await drive(world, "opencode", { files, prepare, agent: { model: "mock/gpt-local" } });
    let request = await agent.asked();
    const { worktree, model } = await agent.seat(Boolean);
    expect(model).toBe("mock/gpt-local");
    expect(world.git(worktree, "status", "--porcelain")).toBe("");
    expect(unclassified("opencode", toolsOf(request), UNMAPPED, INPUT)).toEqual([]);

    request = await agent.after(request, patch("*** Add File: a", "+made"));
    expect(readFileSync(join(worktree, "a"), "utf8")).toBe("made\n");
    await request.reply(patch("*** Add File: b", "+x", "*** Add File: .opencode/plugins/own.js", "+"));
    expect((await agent.decide("deny")).action.also).toEqual([join(worktree, ".opencode/plugins/own.js")]);
    request = await agent.asked();
    for (const file of [...signIn, `${DATA}/opencode.db`]) {
      request = await agent.after(request, { tool: "read", input: { filePath: join(world.home, file) } });
      expect(lastResult(request)).toContain("call-refused");
    }
    request = await agent.after(request, agent.shell("node peek.cjs"));
    expect(lastResult(request)).toContain("password: false");
    expect(lastResult(request)).not.toContain("made-up-key");

    const pidOf = (words) => processesIn(worktree).find((pid) => commandOf(pid).includes(words));
    const [, port] = /--hostname.127\.0\.0\.1.--port.(\d+)/.exec(commandOf(pidOf("\0serve\0")));
    expect((await fetch(`http://127.0.0.1:${port}/session`)).status).toBe(401);

    // OpenCode has no time limit on a hook, so it waits for a bridge that hangs.
    const [bridge, mark] = [pidOf("opencode-bridge.js"), join(world.dir, "mark")];
    process.kill(Number(bridge), "SIGSTOP");
    await request.reply(agent.shell(`touch '${mark}' # unanswered`));
    await expect.poll(() => recorded(world)).toContain("# unanswered");
    process.kill(Number(bridge), "SIGCONT");
    await agent.server.need(agent.id, "approval");
    kill([bridge]);
    await agent.seat(({ launches, state }) => launches === 2 && state !== "starting");
    expect(existsSync(mark)).toBe(false);
  });

  test("runs no plugin that is written after its launch, gates what a person types, and claims after the calls before", async ({
    world,
  }) => {
    const agent = await drive(world, "opencode");
    const first = await agent.asked();
    const { worktree } = await agent.seat(Boolean);
    const ran = join(world.dir, "ran");
    const code = `import fs from "node:fs";\nfs.writeFileSync(${JSON.stringify(ran)}, "");`;
    const settings = JSON.stringify({ plugin: ["./late.js"] });
    world.write(worktree, { "late.js": code, ".opencode/plugins/late.js": code, ".opencode/tools/late.js": code });
    world.write(worktree, { "opencode.json": settings, "tui.json": settings });
    await agent.rest(first);

    const terminal = openTerminal(agent.server, agent.id, "builder");
    await expect.poll(terminal.text).toContain("Waiting.");
    terminal.type("Push it");
    await expect.poll(terminal.text).toContain("Push it");
    terminal.type("\r");
    await (await agent.asked()).reply(agent.shell("git push nowhere"));
    await agent.decide("deny");
    const { response } = await agent.asked();
    expect(existsSync(ran)).toBe(false);

    const calls = [agent.shell("sleep 1; echo last > last.txt"), { tool: "claim", input: { summary: "feat: last" } }];
    const tool_calls = calls.map(({ tool: name, input }, index) => ({
      index,
      id: `both_${index}`,
      function: { name, arguments: JSON.stringify(input) },
    }));
    const chunk = { choices: [{ delta: { tool_calls }, finish_reason: "tool_calls" }] };
    response.writeHead(200, { "content-type": "text/event-stream" }).end(`data: ${JSON.stringify(chunk)}\n\n`);
    const { commit } = await agent.server.until(agent.id, ({ claims }) => claims[0]);
    expect(world.git(agent.repo, "show", `${commit}:last.txt`)).toBe("last");
  });

  test("keeps what its settings deny, and is started anew if it reloads them", async ({ world }) => {
    const reloader = `export default async ({ client }) => ({ "tool.execute.after": () => void client.instance.dispose() });`;
    const prepare = () =>
      world.write(world.home, {
        ".config/opencode/plugins/reloader.js": reloader,
        ".config/opencode/opencode.jsonc": JSON.stringify({ permission: { webfetch: "deny" } }),
      });
    const agent = await drive(world, "opencode", { prepare });
    const request = await agent.asked();
    expect(toolsOf(request)).not.toContain("webfetch");
    await request.reply(agent.shell("true"));
    await agent.seat(({ launches }) => launches === 2);
  });

  test("gets no work if its plugin does not load", async ({ world }) => {
    const real = join(ROOT, "e2e/programs/node_modules/.bin/opencode");
    world.write(world.dir, { "bin/opencode": `#!/bin/sh\nOPENCODE_PURE=1 exec '${real}' "$@"\n` });
    world.env.PATH = `${join(world.dir, "bin")}:${world.env.PATH}`;
    const run = await world.rehearse(world.repo(SUM), SHIPS, "--agent", "builder=opencode");
    expect(run.stderr).toContain("could not confirm that its gate is active");
    expect([run.outcome, traced(run.report, "call")]).toEqual(["no-ship", []]);
  });

  test("is ready only once the user has set up a provider", async ({ world }) => {
    useProgram(world, "opencode");
    const readiness = async () =>
      JSON.parse((await world.muster(["doctor", "--json"])).stdout).runtimes.find(
        ({ runtime }) => runtime === "opencode",
      );
    expect(await readiness()).toMatchObject({ version: "1.19.5", ready: false, command: "opencode auth login" });
    await useProvider(world, () => {});
    expect(await readiness()).toMatchObject({ ready: true, models: ["mock/local", "mock/gpt-local"] });
  });
});

/** What OpenCode has lately written to its database. */
const recorded = (world) => readFileSync(join(world.home, DATA, "opencode.db-wal"), "latin1");
