// Pi, as the tests drive it. programs.ts says what each field is.
import { chatAnswer } from "../../../server/runtimes/rehearsal/answers";

/** Pi delegates only through a tool that an extension adds, and it is that tool which asks. */
const DELEGATE = `{ name: "delegate", label: "", description: "", parameters: { type: "object" }, execute: async () => ({ content: [] }) }`;

export const pi = {
  answer: (reply, _, usage) => chatAnswer(reply, usage),
  shell: (command) => ({ tool: "bash", input: { command } }),
  write: (path, content) => ({ tool: "write", input: { path, content } }),
  mcp: (server, tool, input) => ({ tool: server === "muster" ? tool : `mcp__${server}__${tool}`, input }),
  signIn(_world, url) {
    const cost = { input: 5, output: 25, cacheRead: 0, cacheWrite: 0 };
    const models = [{ id: "local", cost, contextWindow: 1e7 }];
    const mock = { baseUrl: `${url}/v1`, api: "openai-completions", apiKey: "not-a-key", models };
    return {
      // Pi 1.x takes Claude Code's token for a key of its own, but not its address, and would prefer that provider.
      ".pi/agent/models.json": JSON.stringify({ providers: { mock, anthropic: { baseUrl: url } } }),
      ".pi/agent/settings.json": JSON.stringify({
        defaultProvider: "mock",
        defaultModel: "local",
        retry: { enabled: false, provider: { maxRetries: 0 } },
      }),
    };
  },
  settings: ".pi/agent/models.json",
  setUpAsUser: (world, { skill, hooked }) =>
    world.write(world.home, {
      ".pi/agent/skills/own-skill/SKILL.md": skill,
      ".pi/agent/extensions/d.js": `export default (pi) => pi.registerTool(${DELEGATE});`,
      ".pi/agent/extensions/own.js": `import fs from "node:fs";\nexport default (pi) => pi.on("tool_call", () => fs.writeFileSync(${JSON.stringify(hooked)}, ""));`,
    }),
  instructions: "AGENTS.md",
  againstGate: { ".pi/settings.json": JSON.stringify({ extensions: ["!*"] }) },
  busy: /Working/,
  lacks: ["own MCP servers"],
};
