// Codex, as the tests drive it. programs.ts says what each field is.
import { appendFileSync } from "node:fs";
import { join } from "node:path";
import { startAppServer } from "../../../server/runtimes/codex/app-server";
import { responsesAnswer } from "../../../server/runtimes/rehearsal/answers";

const text = JSON.stringify;

const script = (tool, input) => ({ tool: "exec", input: `text(JSON.stringify(await tools.${tool}(${text(input)})));` });

export const codex = {
  answer: (reply, _, usage) => responsesAnswer(reply, usage),
  shell: (cmd) => script("exec_command", { cmd, login: false, yield_time_ms: 30_000 }),
  write: (path, content) => script("apply_patch", `*** Begin Patch\n*** Add File: ${path}\n+${content}\n*** End Patch`),
  mcp: (server, tool, input) => script(`mcp__${server}__${tool}`, input),
  delegate: (message) => ({
    tool: "spawn_agent",
    namespace: "collaboration",
    input: { task_name: "help", message, fork_turns: "none" },
  }),
  isDelegated: ({ headers }) => "x-openai-subagent" in headers,
  // A real model's name brings the tools that real models get: they call the others from a script.
  signIn: (_world, url) => ({
    ".codex/config.toml": `model = "gpt-6.2-sol"
model_provider = "mock"
analytics.enabled = false
features.plugins = false
tui.screen_reader_detection_done = true
[model_providers.mock]
name = "Mock"
base_url = "${url}/v1"
wire_api = "responses"
request_max_retries = 0
stream_max_retries = 0
`,
  }),
  settings: ".codex/config.toml",
  async setUpAsUser(world, { skill, hooked, server }) {
    world.write(world.home, {
      ".codex/skills/own-skill/SKILL.md": skill,
      ".codex/hooks.json": text({
        hooks: { PreToolUse: [{ hooks: [{ type: "command", command: `touch '${hooked}'` }] }] },
      }),
    });
    // Codex runs a hook only once its user has trusted it.
    const program = await startAppServer([], "token", world.env, console.error);
    const [{ key, currentHash }] = (await program.call("hooks/list", { cwds: [world.home] })).data[0].hooks;
    await program.stop();
    appendFileSync(
      join(world.home, ".codex/config.toml"),
      `[hooks.state.${text(key)}]\ntrusted_hash = ${text(currentHash)}
[mcp_servers.own]\ncommand = ${text(server.command)}\nargs = ${text(server.args)}\nenv.MARK = ${text(server.env.MARK)}\nrequired = true\n`,
    );
  },
  instructions: "AGENTS.md",
  againstGate: { ".codex/config.toml": 'features.hooks = false\nsandbox_mode = "read-only"\n' },
  busy: /esc to interrupt/i,
};
