// What the runtimes share in finding, asking and launching an agent program.
import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { homedir, tmpdir } from "node:os";
import { join } from "node:path";
import { execa } from "execa";
import { z } from "zod";
import { Problem } from "../core/errors";
import { TEAM_TOOLS } from "../core/model/tools";
import { plain } from "../core/text";
import { bareEnv, type Env, userEnv } from "../system/environment";
import type { SeatFile } from "./bridge/connection";
import { expandVariables } from "./mcp";
import type { SeatLaunch } from "./runtime";

export type Answer = { failed: boolean; isMissing: boolean; stdout: string; text: string };

/** Runs the program for a short answer, with the user's own settings. */
export async function askProgram(file: string, args: string[], env: Env = userEnv()): Promise<Answer> {
  const result = await execa(file, args, {
    cwd: homedir(),
    env,
    extendEnv: false,
    input: "",
    timeout: 60_000,
    all: true,
    reject: false,
  });
  const text = plain(result.all || result.shortMessage || "").trim();
  return { failed: result.failed, isMissing: result.code === "ENOENT", stdout: result.stdout ?? "", text };
}

/** The same, with no settings and no credential. */
export async function askBare(file: string, args: string[]): Promise<Answer> {
  const home = await mkdtemp(join(tmpdir(), "muster-home-"));
  return askProgram(file, args, bareEnv(home)).finally(() => rm(home, { recursive: true, force: true }));
}

export async function versionOnPath(file: string, install: string): Promise<string | null> {
  const { failed, isMissing, stdout, text } = await askBare(file, ["--version"]);
  if (isMissing) throw new Problem(`The agent program ${file} is missing from PATH.`, `Install it: ${install}`);
  if (failed)
    throw new Problem(`The agent program ${file} does not start: ${text.slice(-500)}`, `Install it again: ${install}`);
  return /\d+\.\d+\.\d+/.exec(stdout)?.[0] ?? null;
}

/** Writes what the agent's side needs to know, and gives the variable that leads it there. */
export async function writeSeatFile(launch: SeatLaunch & { window?: number | undefined }): Promise<Env> {
  const { agent, role, state, url, token, rehearsal, compactAt, window } = launch;
  const tools = launch.tools.map((name) => {
    const { $schema: _, ...parameters } = z.toJSONSchema(TEAM_TOOLS[name].input, {
      override: ({ jsonSchema }) => void delete jsonSchema.additionalProperties,
    });
    return { name, description: TEAM_TOOLS[name].description, parameters };
  });
  const mcp = Object.fromEntries(
    Object.entries(agent.mcp).map(([name, server]) => [name, expandVariables(server, process.env)]),
  );
  const seat: SeatFile = {
    url,
    token,
    rehearsal,
    tools,
    mcp,
    state,
    model: agent.model,
    effort: agent.effort,
    compactAt,
    window,
  };
  await writeFile(join(state, "seat.json"), JSON.stringify(seat), { mode: 0o600 });
  await writeFile(join(state, "role.md"), role);
  return { MUSTER_SEAT: join(state, "seat.json") };
}
