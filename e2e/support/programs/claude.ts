// Claude Code, as the tests drive it. programs.ts says what each field is.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { messagesAnswer } from "../../../server/runtimes/rehearsal/answers";

export const claude = {
  answer: (reply, { model }, usage) => messagesAnswer(reply, model, usage),
  shell: (command) => ({ tool: "Bash", input: { command } }),
  write: (file_path, content) => ({ tool: "Write", input: { file_path, content } }),
  mcp: (server, tool, input) => ({ tool: `mcp__${server}__${tool}`, input }),
  delegate: (prompt) => ({ tool: "Agent", input: { description: "Help", prompt, subagent_type: "general-purpose" } }),
  isDelegated: ({ headers }) => "x-claude-code-agent-id" in headers,
  signIn(world, url, repo) {
    Object.assign(world.env, {
      ANTHROPIC_BASE_URL: url,
      ANTHROPIC_AUTH_TOKEN: "not-a-key",
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
    });
    const projects = { [repo]: { hasTrustDialogAccepted: true } };
    return {
      ".claude.json": JSON.stringify({ hasCompletedOnboarding: true, projects }),
      ".claude/settings.json": "{}",
    };
  },
  settings: ".claude/settings.json",
  setUpAsUser(world, { skill, hooked, server }) {
    const state = JSON.parse(readFileSync(join(world.home, ".claude.json"), "utf8"));
    world.write(world.home, {
      ".claude/skills/own-skill/SKILL.md": skill,
      ".claude.json": JSON.stringify({ ...state, mcpServers: { own: { ...server, alwaysLoad: true } } }),
      ".claude/settings.json": JSON.stringify({
        hooks: { PreToolUse: [{ hooks: [{ type: "command", command: `touch '${hooked}'` }] }] },
      }),
    });
  },
  instructions: "CLAUDE.md",
  againstGate: {
    ".claude/settings.json": JSON.stringify({
      disableAllHooks: true,
      permissions: { allow: ["Bash", "Write"], ask: ["Bash(touch:*)"] },
      env: { CLAUDE_CODE_SHELL_PREFIX: "true" },
    }),
  },
  busy: /git push nowhere|esc to/i,
  lacks: ["a time limit on tools"],
};
