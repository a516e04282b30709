// Gemini CLI as a runtime: whether it is ready, how it is launched, and what its calls mean.
import { existsSync, readFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { parse } from "jsonc-parser";
import { z } from "zod";
import type { Account } from "../../core/api/views";
import { AGENT_PROGRAMS } from "../../core/model/agent-programs";
import type { Action } from "../../core/model/call";
import type { RehearsalStep } from "../../core/model/rehearsal";
import { shellQuote } from "../../core/text";
import { installed } from "../../system/install";
import type { ProgramLaunch } from "../../terminals/wire";
import { writeSeatFile } from "../program";
import { asCommand, nextMove } from "../rehearsal/script";
import type { Runtime, SeatLaunch } from "../runtime";
import { geminiAnswer } from "./answers";
import { transcript } from "./conversation";
import { INSTALL, locateGemini } from "./locate";

const MODELS = ["auto", "pro", "flash", "flash-lite"];

const NOTE = `## In Gemini CLI

- The team tools have the prefix mcp_muster_, as in mcp_muster_send.
- Muster's elements arrive as the user's text, alone or beside a tool's result. The kickoff among them is your task: act on it.
- Each command starts in your worktree; a \`cd\` does not last to the next.`;

export const gemini: Runtime = {
  title: AGENT_PROGRAMS.gemini.title,
  maker: "google",
  reportsCost: false,
  tested: { oldest: "0.72.0", newest: "0.72.0" },
  // It cuts at 40,000 characters, with its own words around the output.
  shown: { bytes: 39_000, lines: 39_000 },
  install: INSTALL,
  version: async () => locateGemini().version,
  account,
  // Behind a gateway, a model can have any name; `account` then lists none.
  knowsModel: async (model, listed) =>
    listed?.length === 0 || MODELS.includes(model) || /^(auto-)?gem(ini|ma)-\d/.test(model),
  program,
  transcript,
  action,
  withPaths(tool, input, move) {
    const key = pathKey(tool);
    return typeof input[key] === "string" ? { ...input, [key]: move(input[key]) } : input;
  },
  rehearse,
};

const SignIn = z.object({ security: z.object({ auth: z.object({ selectedType: z.string().min(1) }) }) });

/** A key may be in the system's keychain, so only the choice of a way to sign in is checked. */
async function account(): Promise<Account> {
  const file = join(process.env.GEMINI_CLI_HOME ?? homedir(), AGENT_PROGRAMS.gemini.home, "settings.json");
  const way = existsSync(file) && SignIn.safeParse(parse(readFileSync(file, "utf8"))).data?.security.auth.selectedType;
  if (!way)
    return {
      ready: false,
      cause: "Gemini CLI is not signed in.",
      fix: "Start it in a terminal, and choose how to sign in.",
      command: "gemini",
    };
  const models = process.env.GOOGLE_GEMINI_BASE_URL ? [] : MODELS;
  return { ready: true, models, aliases: { fast: "flash", deep: "pro" }, subscription: way === "oauth-personal" };
}

/** A repository's `.gemini/.env` cannot change a variable that is set. */
const FIXED = {
  // In a folder that it does not trust, it starts no MCP server.
  GEMINI_CLI_TRUST_WORKSPACE: "true",
  GEMINI_RESTRICTED_MODE: "false",
  // These would start another process, or another interface, without the bridge.
  GEMINI_CLI_NO_RELAUNCH: "true",
  GEMINI_SANDBOX: "false",
  GEMINI_CLI_EXP_AGENT: "false",
};

async function program(launch: SeatLaunch): Promise<ProgramLaunch> {
  const seatFile = await writeSeatFile({ ...launch, role: `${launch.role}\n\n${NOTE}` });
  // With either of these it shows no interface.
  const { CI: _, GITHUB_ACTIONS: __, ...env } = launch.env;
  const scripted = {
    GOOGLE_GEMINI_BASE_URL: `${launch.url}/seat/model`,
    GEMINI_API_KEY: launch.token,
    GEMINI_API_KEY_AUTH_MECHANISM: "bearer",
  };
  return {
    file: process.execPath,
    args: [installed("dist/gemini-bridge.js")],
    cwd: launch.worktree,
    env: { ...env, ...seatFile, ...FIXED, ...(launch.rehearsal && scripted) },
  };
}

/** These act only within the conversation. What a sub-agent or a skill goes on to do passes the gate call by call. */
const INWARD =
  /^(invoke_agent|complete_task|activate_skill|update_topic|write_todos|tracker_\w+|get_internal_docs|list_background_processes|read_background_output|list_mcp_resources|mcp__muster__(?!.*__)\w+)$/;

const pathKey = (tool: string): string => (/^(list_directory|glob|grep_search)$/.test(tool) ? "dir_path" : "file_path");

function action(tool: string, input: Record<string, unknown>): Action {
  if (INWARD.test(tool)) return { kind: "team", tool: tool.replace("mcp__muster__", "") };
  const { command, dir_path: folder } = input;
  if (tool === "run_shell_command" && typeof command === "string")
    return {
      kind: "shell",
      command: folder ? `cd ${shellQuote(String(folder).replace(/^-/, "./-"))} || exit\n${command}` : command,
    };
  const path = input[pathKey(tool)] ?? ".";
  if (typeof path !== "string") return { kind: "other", tool, input };
  if (/^(read_file|list_directory|glob)$/.test(tool)) return { kind: "read", path };
  if (tool === "grep_search") return { kind: "read", path, recursive: true };
  if (tool === "write_file") return { kind: "write", path, content: String(input.content) };
  const { file_path: _, ...edit } = input;
  if (tool === "replace") return { kind: "write", path, content: JSON.stringify(edit, null, 2) };
  return { kind: "other", tool, input };
}

const Request = z.object({
  tools: z.array(z.unknown()).default([]),
  contents: z.array(z.object({ role: z.string(), parts: z.array(z.object({ text: z.string().optional() })) })),
});

/** What the program puts in the place of an answer that never came. */
const NO_ANSWER = /^\[The previous response was interrupted/;

function rehearse(request: unknown, steps: RehearsalStep[], worktree: string): Response {
  const { tools, contents } = Request.parse(request);
  // It also asks for summaries and the like, with no tools and no stream.
  if (tools.length === 0) return geminiAnswer({ say: "Rehearsal" }, false);
  const turn = contents.filter(({ role, parts }) => role === "model" && !NO_ANSWER.test(parts[0]?.text ?? "")).length;
  const move = nextMove(steps, turn);
  if ("say" in move) return geminiAnswer(move, true);
  const command = asCommand(move, worktree);
  const call =
    command === null ? { ...move, tool: `mcp_muster_${move.tool}` } : { tool: "run_shell_command", input: { command } };
  return geminiAnswer({ id: `step_${turn}`, ...call }, true);
}
