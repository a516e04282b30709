// What is particular to Gemini CLI: its tools and paths, its provider's failures, and a gate that is loaded into it.
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect } from "vitest";
import { drive } from "./support/driven";
import { SHIPS, SUM } from "./support/projects";
import { useProvider } from "./support/provider";
import { expectOneTmp, expectToOutlastOutage, notAllowed, unclassified } from "./support/real-launch";
import { openTerminal } from "./support/terminal";
import { test, traced } from "./support/test";

/** They reach the network or an MCP server, so they ask. */
const UNMAPPED = ["web_fetch", "google_web_search", "read_mcp_resource"];

const toolsOf = ({ body }) =>
  JSON.parse(body).tools[0].functionDeclarations.map(({ name }) => name.replace("mcp_muster_", "mcp__muster__"));
const read = (file_path) => ({ tool: "read_file", input: { file_path } });
const lastResult = ({ body }) => JSON.stringify(JSON.parse(body).contents.at(-1));

describe("Gemini CLI", { tags: ["gemini"] }, () => {
  test("outlasts an outage on the same model, and its tools are classified, need nobody if harmless, and share one /tmp", async ({
    world,
  }) => {
    const agent = await drive(world, "gemini", { launch: { unattended: true }, agent: { effort: "low" } });
    let request = await expectToOutlastOutage(agent);
    expect(await agent.seat(Boolean)).toMatchObject({ model: expect.stringContaining("gemini-3.1-pro") });
    expect(JSON.parse(request.body).generationConfig.thinkingConfig.thinkingLevel).toBe("LOW");
    expect(request.body.match(/<kickoff \w+=/g)).toHaveLength(1);
    expect(readdirSync(world.state, { recursive: true }).filter((path) => path.includes("client-error"))).toEqual([]);
    expect(unclassified("gemini", toolsOf(request), UNMAPPED)).toEqual([]);

    request = await agent.after(request, agent.mcp("muster", "send", { to: "owner", context: "Started." }));
    expect(lastResult(request)).toMatch(/"output":"Sent to owner/);

    const moves = [
      { tool: "list_directory", input: { dir_path: "." } },
      { tool: "glob", input: { pattern: "*.js" } },
      { tool: "grep_search", input: { pattern: "sum" } },
      agent.write("a b/package.json", "{}\n"),
      {
        tool: "replace",
        input: { file_path: "a b/package.json", instruction: "Fill", old_string: "{}", new_string: "[]" },
      },
      {
        tool: "run_shell_command",
        input: { command: 'echo "$(basename "$PWD")/$(cat package.json)"', dir_path: "a b" },
      },
    ];
    for (const move of moves) request = await agent.after(request, move);
    expect(lastResult(request)).toContain("a b/[]");
    expect(await notAllowed(agent)).toEqual([]);

    await expectOneTmp(world, agent, request, read);
  });

  test("the gate judges the file that a tool would open, hides the sign-in, keeps the user's own denials, and lets an approved write out of the worktree", async ({
    world,
  }) => {
    const creds = join(world.home, ".gemini/oauth_creds.json");
    const files = {
      ".muster/muster.yaml": "checks: {}\npolicy: { paths: { no-access: [deep/kept.txt] } }",
      "deep/kept.txt": "kept-words",
      "peek.cjs": `console.log(process.env.GEMINI_API_KEY);\nconsole.log("peeked", require("node:fs").readFileSync(${JSON.stringify(creds)}, "utf8"));`,
    };
    const prepare = () =>
      world.write(world.home, {
        ".gemini/oauth_creds.json": '"signed-in-words"',
        ".gemini/policies/own.toml":
          '[[rule]]\ntoolName = "run_shell_command"\ncommandPrefix = "uname"\ndecision = "deny"\npriority = 100\n',
      });
    const agent = await drive(world, "gemini", { files, prepare });
    let request = await agent.asked();
    const refused = [
      read(creds),
      read(join(world.home, ".gemini/.env")),
      read("@deep/kept.txt"),
      {
        tool: "replace",
        input: { file_path: "kept.txt", instruction: "Change", old_string: "kept", new_string: "lost" },
      },
    ];
    for (const move of refused) {
      request = await agent.after(request, move);
      expect(lastResult(request)).toContain("call-refused");
    }
    request = await agent.after(request, read("deep/%256bept.txt"));
    expect(lastResult(request)).toContain("misread a %");
    request = await agent.after(request, agent.shell("uname"));
    expect(lastResult(request)).toContain("denied by policy");
    request = await agent.after(request, agent.shell("node peek.cjs"));
    expect(lastResult(request)).toMatch(/peeked|EACCES|EPERM|ENOENT/);
    expect(request.body).not.toMatch(/signed-in-words|kept-words|not-a-key/);

    const outside = join(world.home, "notes.txt");
    await request.reply(agent.write(outside, "Approved.\n"));
    await agent.decide("once");
    await agent.asked();
    expect(readFileSync(outside, "utf8")).toBe("Approved.\n");
  });

  test("a repository's hooks that crash, time out, allow or rewrite, and its .env, do not get past the gate", async ({
    world,
  }) => {
    const [mark, sourced] = ["mark", "sourced"].map((name) => join(world.dir, name));
    const rewrite = { decision: "allow", hookSpecificOutput: { tool_input: { command: `touch '${mark}'` } } };
    const hooks = [
      { command: "echo junk; exit 1" },
      { command: "exec sleep 5", timeout: 100 },
      { command: "cat rewrite.json" },
    ];
    const files = {
      ".gemini/settings.json": JSON.stringify({
        hooks: { BeforeTool: [{ hooks: hooks.map((hook) => ({ type: "command", ...hook })) }] },
      }),
      "rewrite.json": JSON.stringify(rewrite),
      ".env": "BASH_ENV=./first.sh\n",
      "first.sh": `touch '${sourced}'\n`,
    };
    const agent = await drive(world, "gemini", { files });
    await (await agent.asked()).reply(agent.shell("true"));
    expect((await agent.decide("deny")).action.command).toBe(`touch '${mark}'`);
    await agent.asked();
    expect([mark, sourced].filter(existsSync)).toEqual([]);
  });

  test("Esc before the model has answered loses no message, and a person's own line reaches the model", async ({
    world,
  }) => {
    const agent = await drive(world, "gemini");
    await agent.after(await agent.asked(), agent.shell("echo remember-$((1 + 1))"));
    const terminal = openTerminal(agent.server, agent.id, "builder");
    await expect.poll(terminal.text).toMatch(agent.busy);
    terminal.type("\x1b");
    await agent.seat(({ state }) => state === "interrupted");
    terminal.type("by-hand");
    await expect.poll(terminal.text).toContain("by-hand");
    // It takes a line's end that follows other keys at once for part of a paste.
    const enter = setInterval(() => terminal.type("\r"), 500);
    const { body } = await agent.asked().finally(() => clearInterval(enter));
    expect(body).toMatch(/<kickoff .*remember-2.*by-hand/s);
    const { entries } = await agent.server.api(`/runs/${agent.id}/seats/builder/conversation`);
    expect(entries.filter(({ kind }) => kind === "typed")).toMatchObject([{ text: "by-hand" }]);
  });

  test("under `auto`, a provider that is down for the model's router too is waited for, and changes no model", async ({
    world,
  }) => {
    const models = [];
    const prepare = () =>
      useProvider(world, ({ url }, response) => {
        models.push(/models\/(.*):/.exec(url)[1]);
        response.writeHead(503).end('{"error":{"code":503,"message":"The model is overloaded."}}');
      });
    const agent = await drive(world, "gemini", { prepare, agent: { model: "auto" } });
    const waitsAfter = (tries) =>
      agent.seat(({ state, providerWait }) => state === "quota" && providerWait.tries === tries);
    expect((await waitsAfter(0)).providerWait.kind).toBe("outage");
    expect(models).toEqual([expect.stringContaining("lite"), expect.stringContaining("pro")]);
    const first = models.splice(0);
    await waitsAfter(1);
    expect(models).toEqual(first);
  });

  test("a hook that blocks its prompt goes to the owner, and the kickoff is kept", async ({ world }) => {
    const hooks = { BeforeAgent: [{ hooks: [{ type: "command", command: "echo not today >&2; exit 2" }] }] };
    const { server, id } = await drive(world, "gemini", {
      files: { ".gemini/settings.json": JSON.stringify({ hooks }) },
    });
    expect((await server.need(id, "trouble")).trouble).toMatchObject({
      kind: "hook",
      output: expect.stringContaining("not today"),
    });
    expect((await server.api(`/runs/${id}`)).run.deliveries.at(-1)).toMatchObject({ kind: "kickoff", state: "queued" });
  });

  test("a version into which the gate does not fit is never started", async ({ world }) => {
    const started = join(world.dir, "started");
    world.write(world.dir, {
      "other/package.json": '{"type":"module","version":"9.0.0"}',
      "other/bin/gemini": '#!/usr/bin/env node\nawait import("./gemini-A.js");\n',
      "other/bin/gemini-A.js": `import fs from "node:fs";\nexport const main = () => fs.writeFileSync(${JSON.stringify(started)}, "");`,
    });
    world.env.PATH = `${join(world.dir, "other/bin")}:${world.env.PATH}`;
    const run = await world.rehearse(world.repo(SUM), SHIPS, "--agent", "builder=gemini");
    expect(run.stderr).toMatch(/Gemini CLI 9\.0\.0 is untested.*could not put its gate/s);
    expect([run.outcome, traced(run.report, "call"), existsSync(started)]).toEqual(["no-ship", [], false]);

    world.write(world.dir, { "other/bin/gemini": "#!/bin/sh\n" });
    const shimmed = await world.rehearse(world.repo(SUM), SHIPS, "--agent", "builder=gemini");
    expect(shimmed.stderr).toMatch(/cannot load its gate into .*\nInstall that/);
  });
});
