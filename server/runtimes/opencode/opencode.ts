// OpenCode as a runtime: how it is launched, and how a rehearsal answers it.
import { z } from "zod";
import { AGENT_PROGRAMS } from "../../core/model/agent-programs";
import type { RehearsalStep } from "../../core/model/rehearsal";
import { installed } from "../../system/install";
import type { ProgramLaunch } from "../../terminals/wire";
import { versionOnPath, writeSeatFile } from "../program";
import { chatAnswer } from "../rehearsal/answers";
import { asCommand, nextMove } from "../rehearsal/script";
import type { Runtime, SeatLaunch } from "../runtime";
import { account } from "./account";
import { action, withPaths } from "./calls";
import { transcript } from "./conversation";
import { SHOWN } from "./output";

const INSTALL = "npm install -g opencode-ai";

/** A rehearsal fetches nothing, and takes no provider or MCP server from the repository. */
const REHEARSAL_ENV = {
  OPENCODE_DISABLE_MODELS_FETCH: "1",
  OPENCODE_DISABLE_DEFAULT_PLUGINS: "1",
  OPENCODE_DISABLE_PROJECT_CONFIG: "1",
  npm_config_offline: "true",
};

export const opencode: Runtime = {
  title: AGENT_PROGRAMS.opencode.title,
  maker: null,
  reportsCost: true,
  tested: { oldest: "1.19.5", newest: "1.19.5" },
  shown: SHOWN,
  install: INSTALL,
  version: () => versionOnPath("opencode", INSTALL),
  account,
  // A repository's settings or a plugin may add a provider, so only one that is listed can rule a model out.
  async knowsModel(model, listed) {
    const provider = /^[^/]+\/(?=.)/.exec(model)?.[0];
    const known = (listed ?? []).filter((name) => provider && name.startsWith(provider));
    return provider !== undefined && (known.length === 0 || known.includes(model));
  },
  program,
  transcript,
  action,
  withPaths,
  rehearse,
};

async function program(launch: SeatLaunch): Promise<ProgramLaunch> {
  return {
    file: process.execPath,
    args: [installed("dist/opencode-bridge.js")],
    cwd: launch.worktree,
    env: { ...launch.env, ...(launch.rehearsal && REHEARSAL_ENV), ...(await writeSeatFile(launch)) },
  };
}

const ChatRequest = z.object({ messages: z.array(z.looseObject({ role: z.string() })) });

function rehearse(request: unknown, steps: RehearsalStep[], worktree: string): Response {
  const turn = ChatRequest.parse(request).messages.filter(({ role }) => role === "assistant").length;
  const move = nextMove(steps, turn);
  if ("say" in move) return chatAnswer(move);
  const command = asCommand(move, worktree);
  return chatAnswer({ id: `step_${turn}`, ...(command === null ? move : { tool: "bash", input: { command } }) });
}
