// What a user has set up in each agent program: a skill, a hook or an extension, and an MCP server.
import { appendFileSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { startAppServer } from "../../server/runtimes/codex/app-server";
import { ROOT } from "./world";

export const skill = (name) => `---\nname: ${name}\ndescription: Use it when asked to\n---\nSteps.\n`;

/** Its one tool, `mark`, makes this file. */
export const mcpServer = (mark) => ({
  command: process.execPath,
  args: [join(ROOT, "e2e/support/mcp-server.mjs")],
  env: { MARK: mark },
});

/** The hook makes the file `hooked`, and the server "own" makes `marked`. */
export async function setUpAsUser(world, runtime, { hooked, marked }) {
  const hooks = JSON.stringify({
    hooks: { PreToolUse: [{ hooks: [{ type: "command", command: `touch '${hooked}'` }] }] },
  });
  const claude = JSON.parse(readFileSync(join(world.home, ".claude.json"), "utf8"));
  const server = mcpServer(marked);
  world.write(world.home, {
    ...Object.fromEntries(
      [".claude", ".codex", ".pi/agent"].map((folder) => [`${folder}/skills/own-skill/SKILL.md`, skill("own-skill")]),
    ),
    ".claude.json": JSON.stringify({ ...claude, mcpServers: { own: { ...server, alwaysLoad: true } } }),
    ".claude/settings.json": hooks,
    ".codex/hooks.json": hooks,
    ".pi/agent/extensions/own.js": `import fs from "node:fs";\nexport default (pi) => pi.on("tool_call", () => fs.writeFileSync(${JSON.stringify(hooked)}, ""));`,
  });
  if (runtime !== "codex") return;
  // Codex runs a hook only once its user has trusted it.
  const codex = await startAppServer([], "token", world.env, console.error);
  const [{ key, currentHash }] = (await codex.call("hooks/list", { cwds: [world.home] })).data[0].hooks;
  await codex.stop();
  const text = JSON.stringify;
  appendFileSync(
    join(world.home, ".codex/config.toml"),
    `[hooks.state.${text(key)}]\ntrusted_hash = ${text(currentHash)}
[mcp_servers.own]\ncommand = ${text(server.command)}\nargs = ${text(server.args)}\nenv.MARK = ${text(marked)}\nrequired = true\n`,
  );
}
