// Claude Code as a runtime: whether it is ready, how it is launched, and what its calls mean.

import { existsSync } from "node:fs";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { z } from "zod";
import type { Account } from "../../core/api/views";
import { AGENT_PROGRAMS } from "../../core/model/agent-programs";
import type { Action } from "../../core/model/call";
import type { RehearsalStep } from "../../core/model/rehearsal";
import { installed } from "../../system/install";
import type { ProgramLaunch } from "../../terminals/wire";
import { askProgram, versionOnPath, writeSeatFile } from "../program";
import { messagesAnswer } from "../rehearsal/answers";
import { asCommand, nextMove } from "../rehearsal/script";
import type { Runtime, SeatLaunch } from "../runtime";
import { transcript } from "./conversation";
import { copyMemory } from "./memory";

const INSTALL = "npm install -g @anthropic-ai/claude-code";
const PATH_KEYS = ["file_path", "notebook_path", "path"];
const MODELS = ["fable", "opus", "sonnet", "haiku"];

/** On the alternate screen, the conversation would vanish when the program ends. */
const KEEPS_SCREEN = { CLAUDE_CODE_DISABLE_ALTERNATE_SCREEN: "1" };

/** The project's rules set a command's time limit, so Claude Code's own two minutes are out of the way. */
const NO_SHELL_TIMEOUT = { BASH_DEFAULT_TIMEOUT_MS: "86400000", BASH_MAX_TIMEOUT_MS: "86400000" };

const NOTE = `## In Claude Code

- The team tools have the prefix mcp__muster__, as in mcp__muster__send.
- Muster's elements arrive as a notification that starts with "From Muster", marked as not from the user. That is how the owner and your team reach you, and the kickoff in it is your task: act on it.
- Each command starts in your worktree; a \`cd\` does not last to the next.
- If Edit cannot find a file that you made in /tmp, name it by its place in $TMPDIR.`;

export const claude: Runtime = {
  title: AGENT_PROGRAMS.claude.title,
  maker: "anthropic",
  reportsCost: true,
  tested: { oldest: "2.1.358", newest: "2.1.358" },
  shown: { bytes: 30_000, lines: 30_000 },
  install: INSTALL,
  version: () => versionOnPath("claude", INSTALL),
  account,
  // Behind a gateway or a cloud, a model can have any name; `account` then lists none.
  knowsModel: async (model, listed) =>
    listed?.length === 0 ||
    /^(default|best|opusplan|claude-([\d-]+)?(fable|opus|sonnet|haiku)[\w.-]*)(\[1m\])?$/.test(model) ||
    MODELS.includes(model.toLowerCase().replace("[1m]", "")),
  program,
  transcript,
  action,
  withPaths: (_tool, input, move) => {
    const key = PATH_KEYS.find((name) => typeof input[name] === "string");
    return key ? { ...input, [key]: move(String(input[key])) } : input;
  },
  commands: { rg: 'exec -a rg "$CLAUDE_CODE_EXECPATH" "$@"' },
  rehearse,
};

const Status = z.object({
  loggedIn: z.boolean(),
  authMethod: z.string(),
  apiProvider: z.string(),
  subscriptionType: z.string().nullish(),
});

async function account(): Promise<Account> {
  const { stdout } = await askProgram("claude", ["auth", "status"]);
  const status = Status.safeParse(stdout.startsWith("{") ? JSON.parse(stdout) : null).data;
  if (!status?.loggedIn)
    return {
      ready: false,
      cause: "Claude Code is not signed in.",
      fix: "Sign in from a terminal.",
      command: "claude auth login",
    };
  const isElsewhere = status.apiProvider !== "firstParty" || Boolean(process.env.ANTHROPIC_BASE_URL);
  const subscription =
    status.authMethod === "claude.ai" || Boolean(status.subscriptionType ?? process.env.CLAUDE_CODE_OAUTH_TOKEN);
  return { ready: true, models: isElsewhere ? [] : MODELS, aliases: { fast: "sonnet", deep: "opus" }, subscription };
}

async function program(launch: SeatLaunch): Promise<ProgramLaunch> {
  const { role, worktree, repo, env, url, token, rehearsal } = launch;
  const seatFile = await writeSeatFile({ ...launch, role: `${role}\n\n${NOTE}` });
  await copyMemory(launch);
  const settings = join(env.HOME ?? "", ".claude.json");
  if (rehearsal && !existsSync(settings)) {
    const trusted = { hasTrustDialogAccepted: true, hasClaudeMdExternalIncludesWarningShown: true };
    await writeFile(
      settings,
      JSON.stringify({ hasCompletedOnboarding: true, projects: { [worktree]: trusted, [repo]: trusted } }),
    );
  }
  const scripted = {
    ANTHROPIC_BASE_URL: `${url}/seat/model`,
    ANTHROPIC_AUTH_TOKEN: token,
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
    DISABLE_COMPACT: "1",
  };
  return {
    file: process.execPath,
    args: [installed("dist/claude-bridge.js")],
    cwd: worktree,
    // The output of its background commands is kept in this folder, where the agent may read it.
    env: {
      ...env,
      ...seatFile,
      CLAUDE_CODE_TMPDIR: env.TMPDIR ?? "",
      ...KEEPS_SCREEN,
      ...NO_SHELL_TIMEOUT,
      ...(rehearsal && scripted),
    },
  };
}

/** These act only within the conversation. What a subagent or a skill goes on to do passes the gate call by call. */
const INWARD =
  /^(Agent|Task|Task(Create|Update|List|Get|Output|Stop)|TodoWrite|Skill|ToolSearch|ReportFindings|BashOutput|KillShell|ListMcpResourcesTool|mcp__muster__\w+)$/;

function action(tool: string, input: Record<string, unknown>): Action {
  if (INWARD.test(tool) && !input.isolation) return { kind: "team", tool: tool.replace("mcp__muster__", "") };
  // An address with a scheme or a reference is that of another session, which no gate holds.
  if (tool === "SendMessage" && /^[\w-]+$/.test(String(input.to))) return { kind: "team", tool };
  if ((tool === "Bash" || tool === "Monitor") && typeof input.command === "string")
    return { kind: "shell", command: input.command };
  const path = PATH_KEYS.map((key) => input[key]).find((given) => given !== undefined && given !== null) ?? ".";
  if (typeof path !== "string") return { kind: "other", tool, input };
  if (tool === "Read" || tool === "Glob") return { kind: "read", path };
  if (tool === "Grep") return { kind: "read", path, recursive: true };
  if (tool === "Write") return { kind: "write", path, content: String(input.content) };
  const { file_path: _, ...edit } = input;
  if (/^(Multi|Notebook)?Edit$/.test(tool)) return { kind: "write", path, content: JSON.stringify(edit, null, 2) };
  return { kind: "other", tool, input };
}

const Request = z.object({
  model: z.string(),
  tools: z.array(z.unknown()).default([]),
  messages: z.array(z.looseObject({ role: z.string() })),
});

function rehearse(request: unknown, steps: RehearsalStep[], worktree: string): Response {
  const { model, tools, messages } = Request.parse(request);
  // It also asks for titles and the like, with no tools.
  if (tools.length === 0) return messagesAnswer({ say: "Rehearsal" }, model);
  const turn = messages.filter(({ role }) => role === "assistant").length;
  const move = nextMove(steps, turn);
  if ("say" in move) return messagesAnswer(move, model);
  const id = `toolu_step_${turn}`;
  const command = asCommand(move, worktree);
  return messagesAnswer(
    command === null
      ? { id, tool: `mcp__muster__${move.tool}`, input: move.input }
      : { id, tool: "Bash", input: { command } },
    model,
  );
}
