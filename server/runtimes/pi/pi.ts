import { join } from "node:path";
import { z } from "zod";
import type { Account } from "../../core/api/views";
import { AGENT_PROGRAMS } from "../../core/model/agent-programs";
import type { Action } from "../../core/model/call";
import { isTeamTool } from "../../core/model/tools";
import { shellQuote } from "../../core/text";
import { userEnv } from "../../system/environment";
import { installed } from "../../system/install";
import type { ProgramLaunch } from "../../terminals/wire";
import { aliasesAmong } from "../aliases";
import { askProgram, writeSeatFile } from "../program";
import { chatAnswer } from "../rehearsal/answers";
import { nextMove } from "../rehearsal/script";
import type { Runtime, SeatLaunch } from "../runtime";
import { sessionFile, transcript } from "./conversation";
import { bundled, locatePi } from "./locate";
import { trustFlags } from "./trust";

const QUIET = { PI_OFFLINE: "1", PI_TELEMETRY: "0" };

const ChatRequest = z.object({ messages: z.array(z.object({ role: z.string() })) });

export const pi: Runtime = {
  title: AGENT_PROGRAMS.pi.title,
  maker: null,
  reportsCost: true,
  tested: { oldest: "0.74.2", newest: "1.10.0" },
  shown: { bytes: 50 * 1024, lines: 2000 },
  install: "npm install -g @earendil-works/pi-coding-agent",
  version: async () => locatePi().version,
  account,
  ask,
  // Pi takes any part of a model's name. With no credential it lists none, so a rehearsal goes by the look of it.
  async knowsModel(model, listed) {
    const name = model.replace(/:(off|minimal|low|medium|x?high)$/, "").toLowerCase();
    return listed
      ? listed.some((known) => known.toLowerCase().includes(name))
      : /[/\d]/.test(name) || /sonnet|haiku|opus|flash|gpt|gemini/.test(name);
  },
  program,
  transcript,
  action,
  withPaths(_tool, input, move) {
    const path = pathOf(String(input.path ?? "."));
    return move(path) === path ? input : { ...input, path: move(path) };
  },
  rehearse(request, steps) {
    const turn = ChatRequest.parse(request).messages.filter(({ role }) => role === "assistant").length;
    const move = nextMove(steps, turn);
    return chatAnswer(
      "say" in move ? move : { ...move, id: `step_${turn}`, tool: move.tool === "shell" ? "bash" : move.tool },
    );
  },
};

/** Pi gets no prompt here. Its kickoff comes through the extension, so without the gate it has nothing to do. */
async function program(launch: SeatLaunch): Promise<ProgramLaunch> {
  const { agent, worktree, state, env, rehearsal } = launch;
  const { command, version } = rehearsal ? bundled(locatePi()) : locatePi();
  const [file, ...first] = command;
  const isPi1 = version !== null && !version.startsWith("0.");
  const model = rehearsal ? "rehearsal/script" : agent.model;
  const args = [
    ...first,
    ...(rehearsal ? ["--no-extensions"] : []),
    // Its full-screen mode keeps no scrollback.
    ...(isPi1 ? ["--tui-mode", "regular", ...trustFlags(launch)] : []),
    ...["--extension", installed("dist/pi/muster.js")],
    ...(model ? ["--model", model] : []),
    ...(agent.effort && !rehearsal ? ["--thinking", agent.effort === "max" ? "xhigh" : agent.effort] : []),
    ...["--append-system-prompt", join(state, "role.md")],
    ...["--session", sessionFile(state)],
  ];
  return {
    file,
    args,
    cwd: worktree,
    env: { ...env, ...QUIET, ...(await writeSeatFile(launch)), MUSTER_PI_SETTLES: String(isPi1) },
  };
}

async function account(): Promise<Account> {
  const [file, ...first] = locatePi().command;
  const { failed, text } = await askProgram(file, [...first, "--list-models"], { ...userEnv(), ...QUIET });
  const command = [file, ...first].map(shellQuote).join(" ");
  if (failed)
    return {
      ready: false,
      cause: `Pi does not start: ${text.slice(-1000)}`,
      fix: "Run it in a terminal and put right what it reports.",
      command,
    };
  const rows = text.split("\n").map((line) => line.trim().split(/\s+/));
  const header = rows.findIndex(([provider, model]) => provider === "provider" && model === "model");
  const models =
    header < 0 ? [] : rows.slice(header + 1).flatMap(([provider, model]) => (model ? [`${provider}/${model}`] : []));
  if (models.length === 0) {
    const fix =
      "Start Pi in a terminal and type /login, or start Muster with a provider's key in its environment (ANTHROPIC_API_KEY, OPENAI_API_KEY, GEMINI_API_KEY).";
    return { ready: false, cause: "Pi has no model to work with.", fix, command };
  }
  // Whether a subscription pays depends on the model, so the extension reports that.
  return { ready: true, models, aliases: aliasesAmong(models), subscription: false };
}

const BARE = "--no-tools --no-extensions --no-skills --no-prompt-templates --no-context-files --no-session".split(" ");

/** `prompt` must not start with `-` or `@`, which Pi reads as an option or a file. */
async function ask(system: string, prompt: string): Promise<string | null> {
  const [file, ...first] = locatePi().command;
  const args = [...first, ...BARE, "--thinking", "off", "--system-prompt", system, "--print", prompt];
  const { failed, stdout } = await askProgram(file, args, { ...userEnv(), ...QUIET });
  return failed ? null : stdout;
}

/** These act only within the conversation. What a script goes on to do passes the gate call by call. */
const INWARD = /^(codemode|tool_search|list_mcp_resource(s|_templates))$/;

/** Pi reads a path this way before it uses it. */
function pathOf(given: string): string {
  return given.replace(/^@/, "").replace(/[\u00A0\u2000-\u200A\u202F\u205F\u3000]/g, " ");
}

function action(tool: string, input: Record<string, unknown>): Action {
  if (isTeamTool(tool) || INWARD.test(tool)) return { kind: "team", tool };
  if (tool === "bash" && typeof input.command === "string") return { kind: "shell", command: input.command };
  const { path: given = "." } = input;
  if (typeof given !== "string") return { kind: "other", tool, input };
  const path = pathOf(given);
  if (path.startsWith("file:")) return { kind: "other", tool, input };
  if (tool === "read" || tool === "ls" || tool === "find") return { kind: "read", path };
  if (tool === "grep") return { kind: "read", path, recursive: true };
  if (tool === "write") return { kind: "write", path, content: String(input.content) };
  if (tool === "edit") return { kind: "write", path, content: JSON.stringify(input.edits ?? input, null, 2) };
  return { kind: "other", tool, input };
}
