// Pi as a runtime: how it is launched, whether it has a model, and what its calls mean.
import { writeFile } from "node:fs/promises";
import { homedir } from "node:os";
import { join } from "node:path";
import { execa } from "execa";
import { z } from "zod";
import type { Readiness } from "../../core/api";
import type { Action } from "../../core/call";
import { Problem } from "../../core/errors";
import { plain, shellQuote } from "../../core/text";
import { isTeamTool, TEAM_TOOLS, toolsFor } from "../../core/tools";
import { userEnv } from "../../system/environment";
import { installed } from "../../system/install";
import type { Program } from "../../terminals/wire";
import { chatAnswer, turnsTaken } from "../rehearsal/chat-completions";
import { nextMove } from "../rehearsal/script";
import type { Runtime, SeatLaunch } from "../runtime";
import type { SeatFile } from "./extension/connection";
import { locatePi } from "./locate";

const QUIET = { PI_OFFLINE: "1", PI_TELEMETRY: "0" };

export const pi: Runtime = {
  assertInstalled: async () => void locatePi(),
  readiness,
  program,
  action,
  rehearse(request, steps) {
    const turn = turnsTaken(request);
    const move = nextMove(steps, turn);
    return chatAnswer(turn, "tool" in move && move.tool === "shell" ? { ...move, tool: "bash" } : move);
  },
};

/** Pi gets no prompt here. Its kickoff comes through the extension, so without the gate it has nothing to do. */
async function program({ agent, role, worktree, state, env, url, token, rehearsal }: SeatLaunch): Promise<Program> {
  const { command, version } = locatePi();
  const [file, ...first] = command;
  const tools = toolsFor(agent.mode).map((name) => {
    const { $schema: _, ...parameters } = z.toJSONSchema(TEAM_TOOLS[name].input, {
      override: ({ jsonSchema }) => void delete jsonSchema.additionalProperties,
    });
    return { name, description: TEAM_TOOLS[name].description, parameters };
  });
  const seat: SeatFile = { url, token, rehearsal, tools, settles: version !== null && !version.startsWith("0.") };
  await writeFile(join(state, "seat.json"), JSON.stringify(seat), { mode: 0o600 });
  await writeFile(join(state, "role.md"), role);
  const model = rehearsal ? "rehearsal/script" : agent.model;
  const args = [
    ...first,
    ...(rehearsal ? ["--no-extensions"] : []),
    ...(seat.settles ? ["--no-approve"] : []),
    ...["--extension", installed("dist/pi/muster.js")],
    ...(model ? ["--model", model] : []),
    ...["--append-system-prompt", join(state, "role.md")],
    ...["--session", join(state, "session.jsonl")],
  ];
  return { file, args, cwd: worktree, env: { ...env, ...QUIET, MUSTER_SEAT: join(state, "seat.json") } };
}

async function readiness(): Promise<Readiness> {
  let install: ReturnType<typeof locatePi>;
  try {
    install = locatePi();
  } catch (error) {
    if (!(error instanceof Problem)) throw error;
    return { runtime: "pi", version: null, ready: false, cause: error.message, fix: error.fix, command: null };
  }
  const [file, ...first] = install.command;
  const options = { cwd: homedir(), env: { ...userEnv(), ...QUIET }, extendEnv: false, input: "", timeout: 60_000 };
  const listed = await execa(file, [...first, "--list-models"], { ...options, all: true, reject: false });
  const about = { runtime: "pi", version: install.version } as const;
  const command = install.command.map(shellQuote).join(" ");
  if (listed.failed) {
    const cause = `Pi does not start: ${plain(listed.all || listed.shortMessage || "")
      .trim()
      .slice(-1000)}`;
    return { ...about, ready: false, cause, fix: "Run it in a terminal and put right what it reports.", command };
  }
  const rows = plain(listed.all)
    .split("\n")
    .map((line) => line.trim().split(/\s+/));
  const header = rows.findIndex(([provider, model]) => provider === "provider" && model === "model");
  const models =
    header < 0 ? [] : rows.slice(header + 1).flatMap(([provider, model]) => (model ? [`${provider}/${model}`] : []));
  if (models.length > 0) return { ...about, ready: true, models };
  const fix =
    "Start Pi in a terminal and type /login, or start Muster with a provider's key in its environment (ANTHROPIC_API_KEY, OPENAI_API_KEY, GEMINI_API_KEY).";
  return { ...about, ready: false, cause: "Pi has no model to work with.", fix, command };
}

function action(tool: string, input: Record<string, unknown>): Action {
  if (isTeamTool(tool)) return { kind: "team", tool };
  if (tool === "bash" && typeof input.command === "string") return { kind: "shell", command: input.command };
  const { path: given = "." } = input;
  if (typeof given !== "string") return { kind: "other", tool, input };
  // Pi reads a path this way before it uses it.
  const path = given.replace(/^@/, "").replace(/[\u00A0\u2000-\u200A\u202F\u205F\u3000]/g, " ");
  if (path.startsWith("file:")) return { kind: "other", tool, input };
  if (tool === "read" || tool === "ls" || tool === "find") return { kind: "read", path };
  if (tool === "grep") return { kind: "read", path, recursive: true };
  if (tool === "write") return { kind: "write", path, content: String(input.content) };
  if (tool === "edit") return { kind: "write", path, content: JSON.stringify(input.edits ?? input, null, 2) };
  return { kind: "other", tool, input };
}
