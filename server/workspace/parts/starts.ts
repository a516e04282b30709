// How each kind of part is started: with what, where, and with how much of the agent's environment.
import { basename } from "node:path";
import type { CallAccess, CallPart } from "../../core/model/call";
import type { Run, Seat } from "../../core/model/run";
import { shellQuote } from "../../core/text";
import { allowedVariables } from "../../policy/part-matching";
import { realPath, realPlace } from "../../policy/place";
import { type Env, forgeTokens } from "../../system/environment";
import type { Home } from "../../system/home";
import { isWithin } from "../../system/paths";
import { settingsEnv } from "../git";
import type { Admit } from "../network/proxy";
import { placeOf } from "../run-place";
import { commandEnv } from "../sandbox/command-env";
import { gitEnvOf } from "../sandbox/confine";
import { sandboxFor } from "../sandbox/sandbox";
import { seatEnv } from "../seat-env";
import { fetchFor } from "./fetching";
import { pushOf } from "./pushing";
import { viewOf } from "./viewing";
import type { PartRequest } from "./wire";

/** `access` is that of the whole command. */
export type PartContext = { home: Home; run: Run; seat: Seat; access: CallAccess; admit: Admit };

export type PartStart = {
  argv: string[];
  cwd: string;
  env: Env;
  takesInput: boolean;
  hasCredentials: boolean;
  release?(): void;
};

/** Once the owner has approved one of these, it gets the forge's token, which is masked in what it prints. */
const FORGE_PROGRAMS = ["gh", "glab", "tea", "git"];

/** It also runs a builtin. */
const IN_BASH = ["bash", "-c", '"$@"', "bash"];

/** Null if it is to run inside the command's own sandbox after all. */
export async function startOf(
  context: PartContext,
  part: CallPart,
  request: PartRequest,
  signal: AbortSignal,
): Promise<PartStart | null> {
  switch (part.runs) {
    case "sandbox":
      return inSandbox(context, part, request);
    case "outside":
      return outside(context, part, request);
    case "forge": {
      const view = await viewOf(context, part, request);
      return view && { ...view, argv: [...IN_BASH, ...view.argv], takesInput: false, hasCredentials: true };
    }
    case "push": {
      const push = await pushOf(context, request);
      return push && { ...push, takesInput: false, hasCredentials: true };
    }
    case "fetch": {
      const fetched = await fetchFor(context, part, request, signal);
      return fetched && inSandbox(context, part, { ...request, argv: fetched.argv }, [fetched.folder]);
    }
  }
}

async function inSandbox(
  context: PartContext,
  part: CallPart,
  { argv: words, cwd, env }: PartRequest,
  readable: string[] = [],
): Promise<PartStart> {
  const { home, run, seat, access: whole, admit } = context;
  const { parts: _, offline: __, hosts = [], ...shared } = whole;
  const argv = [...words.slice(0, 1), ...addedOptions(part, whole), ...words.slice(1)];
  const access: CallAccess = {
    ...shared,
    network: whole.network || part.network,
    hosts: [...hosts, ...part.hosts],
    // An entry that is opened by itself could not be replaced or removed.
    write: [...whole.write.filter((path) => !part.write.some((folder) => isWithin(path, folder))), ...part.write],
    git: part.sharedGit ? "shared" : whole.git,
  };
  const sandbox = await sandboxFor(home, run, {
    command: argv.map(shellQuote).join(" "),
    seat,
    access,
    admit,
    readable,
  });
  const changes = { env: { ...(await gitEnvOf(run)), ...sandbox.env }, keptSecrets: run.project.policy.sandbox.env };
  const own = commandEnv(seatEnv(home, run, seat.id), changes);
  // One that may write elsewhere must be the system's program, and no script of the command may set it up.
  const writes = part.write.length > 0 || part.sharedGit;
  const inside = writes ? allowedVariables(part, env) : commandEnv(env, { env: sandbox.env, keptSecrets: "all" });
  const variables = Object.entries(inside).filter(([name]) => /^[a-z_]\w*$/i.test(name));
  // By these names they have no effect until the sandbox is made, and no value shows in the list of processes.
  const carried = variables.map(([name, value]) => [`MUSTER_PART_${name}`, value]);
  const restore = variables.map(([name]) => `export ${name}="$MUSTER_PART_${name}"; unset MUSTER_PART_${name}; `);
  const release = await sandbox.gateway?.open(part.hosts);
  return {
    argv: [
      ...sandbox.argv,
      "/bin/sh",
      "-c",
      `exec 5<&- 6<&-; ${restore.join("")}cd "$0" && exec "$@"`,
      cwd,
      ...IN_BASH,
      ...argv,
    ],
    cwd: seat.worktree,
    env: { ...own, ...Object.fromEntries(carried) },
    ...{ takesInput: part.runs !== "fetch" && !part.noInput, hasCredentials: part.sharedGit },
    ...(release && { release }),
  };
}

function addedOptions({ argv: [name = ""], sharedGit }: CallPart, whole: CallAccess): string[] {
  // The hooks may be files of the agent's.
  if (sharedGit && basename(name) === "git") return ["-c", "core.hooksPath=/dev/null"];
  // Muster has made the folder already, so that the rest of the command can write there.
  return name === "mkdir" && whole.write.some((path) => path.endsWith("/")) ? ["-p"] : [];
}

function outside(context: PartContext, part: CallPart, { argv, cwd, env }: PartRequest): PartStart {
  const place = realPlace(placeOf(context.home, context.run, context.seat));
  // A word such as `--body-file=/tmp/notes.md` means the seat's own /tmp.
  const words = argv.map((word) =>
    word.replace(/(?<=^(?:[\w-]*=)?@?)\/tmp\/[^/\n]+/, (entry) =>
      realPath(entry, place).startsWith(place.temp) ? realPath(entry, place) : entry,
    ),
  );
  const own = seatEnv(context.home, context.run, context.seat.id);
  // The project's environment comes last, so that nothing in it stands in for `git` or `ssh`.
  const PATH = place.venv ? `${own.PATH}:${place.venv}/bin` : (own.PATH ?? "");
  return {
    argv: [...IN_BASH, ...words],
    cwd: realPath(cwd, place),
    env: {
      ...own,
      ...(!context.run.rehearsal && FORGE_PROGRAMS.includes(argv[0] ?? "") && forgeTokens()),
      ...allowedVariables(part, env),
      PATH,
      ...settingsEnv({ "core.hooksPath": "/dev/null", "core.fsmonitor": "false" }),
    },
    ...{ takesInput: !part.noInput, hasCredentials: true },
  };
}
