// Codex as a runtime: whether it is ready, how it is launched, and what its calls mean.

import { existsSync, readFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { z } from "zod";
import type { Account } from "../../core/api/views";
import { AGENT_PROGRAMS } from "../../core/model/agent-programs";
import type { Action } from "../../core/model/call";
import { patchedFiles, withPatchedPaths } from "../../core/model/patch";
import type { RehearsalStep } from "../../core/model/rehearsal";
import { installed } from "../../system/install";
import { tomlValue } from "../../system/toml";
import type { ProgramLaunch } from "../../terminals/wire";
import { askBare, askProgram, versionOnPath, writeSeatFile } from "../program";
import { responsesAnswer } from "../rehearsal/answers";
import { asCommand, nextMove } from "../rehearsal/script";
import type { Runtime, SeatLaunch } from "../runtime";
import { transcript } from "./conversation";

const INSTALL = "npm install -g @openai/codex";

const NOTE = `## In Codex

- The team tools are those of the MCP server "muster", as in mcp__muster__send.
- A command gets no input: \`write_stdin\` can only wait for it. A call that does not finish may be waiting for the owner, so wait for it rather than repeating it.`;

export const codex: Runtime = {
  title: AGENT_PROGRAMS.codex.title,
  maker: "openai",
  reportsCost: false,
  tested: { oldest: "0.177.3", newest: "0.177.3" },
  shown: { bytes: 40_000, lines: 40_000 },
  install: INSTALL,
  version: () => versionOnPath("codex", INSTALL),
  account,
  async knowsModel(model, listed) {
    const known =
      listed ?? catalogOf((await askBare("codex", ["debug", "models", "--bundled"])).stdout).map(({ slug }) => slug);
    return known.length === 0 || known.includes(model);
  },
  program,
  transcript,
  action,
  withPaths: (tool, input, move) =>
    tool === "apply_patch"
      ? {
          ...input,
          command: withPatchedPaths(String(input.command), (path) => (path.startsWith("/") ? move(path) : path)),
        }
      : { ...input, path: move(String(input.path)) },
  rehearse,
};

const Catalog = z.object({
  models: z.array(
    z.object({
      slug: z.string(),
      visibility: z.string(),
      description: z.string().nullish(),
      context_window: z.number().nullish(),
    }),
  ),
});

/** The best first. */
function catalogOf(json: string): z.infer<typeof Catalog>["models"] {
  return (
    Catalog.safeParse(json.startsWith("{") ? JSON.parse(json) : null).data?.models.filter(
      ({ visibility }) => visibility === "list",
    ) ?? []
  );
}

async function account(): Promise<Account> {
  const config = join(process.env.CODEX_HOME ?? join(homedir(), ".codex"), "config.toml");
  const provider = existsSync(config) && tomlValue(readFileSync(config, "utf8"), "model_provider");
  // Another provider needs no sign-in, and has models of its own.
  if (provider && provider !== "openai") {
    return { ready: true, models: [], aliases: { fast: null, deep: null }, subscription: false };
  }
  const status = await askProgram("codex", ["login", "status"]);
  if (status.failed)
    return {
      ready: false,
      cause: /not logged in/i.test(status.text)
        ? "Codex is not signed in."
        : `Codex cannot tell whether it is signed in: ${status.text.slice(-500)}`,
      fix: "Sign in from a terminal.",
      command: "codex login",
    };
  const models = catalogOf((await askProgram("codex", ["debug", "models"])).stdout);
  const fast = models.find(({ description }) => /\bfast\b/i.test(description ?? ""));
  const aliases = { fast: (fast ?? models[0])?.slug ?? null, deep: models[0]?.slug ?? null };
  return { ready: true, models: models.map(({ slug }) => slug), aliases, subscription: /ChatGPT/.test(status.text) };
}

/** That of the default model, unless the catalogue has this one. */
async function windowOf(model: string | undefined): Promise<number | undefined> {
  const models = catalogOf((await askBare("codex", ["debug", "models", "--bundled"])).stdout);
  return (models.find(({ slug }) => slug === model) ?? models[0])?.context_window ?? undefined;
}

async function program(launch: SeatLaunch): Promise<ProgramLaunch> {
  const window = launch.compactAt && (await windowOf(launch.agent.model));
  const seatFile = await writeSeatFile({ ...launch, window, role: `${launch.role}\n\n${NOTE}` });
  return {
    file: process.execPath,
    args: [installed("dist/codex-bridge.js")],
    cwd: launch.worktree,
    env: { ...launch.env, ...seatFile },
  };
}

/** These act only within the conversation. What a delegate or a script goes on to do passes the gate call by call. */
const INWARD =
  /^(\w*(spawn|wait|close|resume|interrupt|list)_agents?|\w*send_(input|message)|\w*followup_task|list_agent_models|update_plan|clock_*(sleep|curr_time)|send_message_to_user_async|request_user_input(_async)?|tool_search|list_mcp_resource\w*|mcp__muster__\w+)$/;

function action(tool: string, input: Record<string, unknown>): Action {
  const { command, path, cwd } = input;
  if (INWARD.test(tool) && !/^mcp__(?!muster__)/.test(tool))
    return { kind: "team", tool: tool.replace("mcp__muster__", "") };
  if (tool === "Bash" && typeof command === "string") return { kind: "shell", command };
  if (tool === "view_image" && typeof path === "string") return { kind: "read", path };
  return (
    (tool === "apply_patch" && typeof command === "string" && patchAction(command, String(cwd))) || {
      kind: "other",
      tool,
      input,
    }
  );
}

function patchAction(patch: string, cwd: string): Action | null {
  const { written, deleted } = patchedFiles(patch);
  const absolute = (name: string): string => (name.startsWith("/") ? name : `${cwd}/${name}`);
  const [path, ...also] = written.map(absolute);
  const deletes = deleted.map(absolute);
  return path ? { kind: "write", path, content: patch, also, deletes } : null;
}

const Item = z.looseObject({
  type: z.string().optional(),
  role: z.string().optional(),
  call_id: z.string().optional(),
  output: z.unknown().optional(),
});
const Request = z.object({ tools: z.array(z.unknown()).default([]), input: z.array(Item) });

function rehearse(request: unknown, steps: RehearsalStep[], worktree: string): Response {
  const { tools, input } = Request.parse(request);
  if (tools.length === 0) return responsesAnswer({ say: "Rehearsal" });
  const output = input.findLast(({ type }) => type === "function_call_output")?.output;
  const running = /^Process running with session ID (\d+)/m.exec(String(output).split("\nOutput:")[0] ?? "")?.[1];
  if (running)
    return responsesAnswer({
      id: `poll_${input.length}`,
      tool: "write_stdin",
      input: { session_id: Number(running), yield_time_ms: 30_000 },
    });

  const turn = input.filter(
    ({ type, role, call_id }) => role === "assistant" || (type === "function_call" && call_id?.startsWith("step_")),
  ).length;
  const move = nextMove(steps, turn);
  if ("say" in move) return responsesAnswer(move);
  const id = `step_${turn}`;
  const cmd = asCommand(move, worktree);
  if (cmd === null) return responsesAnswer({ id, ...move, namespace: "mcp__muster" });
  return responsesAnswer({ id, tool: "exec_command", input: { cmd, login: false, yield_time_ms: 30_000 } });
}
