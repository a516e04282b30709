// The sandbox of one command: its bounds, its /tmp, and the namespaces that it shares with the rest of its seat.

import { existsSync, mkdirSync } from "node:fs";
import { delimiter, dirname, resolve } from "node:path";
import type { CallAccess } from "../../core/model/call";
import type { Run, Seat } from "../../core/model/run";
import { changesWork } from "../../core/model/team";
import { realPlace } from "../../policy/place";
import { effectsOf } from "../../policy/seat-effects";
import type { Runtime } from "../../runtimes/runtime";
import { installed } from "../../system/install";
import { markOf } from "../../system/process-tree";
import { type Bound, boundsOf } from "../../workspace/sandbox/bounds";
import { bubblewrap } from "../../workspace/sandbox/bubblewrap";
import { cacheEnv } from "../../workspace/sandbox/caches";
import { type Namespaces, seatNamespaces } from "../../workspace/sandbox/namespaces";
import { ownGitBounds } from "../../workspace/sandbox/own-git";
import { shownToCheck, shownToSeat } from "../../workspace/sandbox/private-tmp";
import { installsPackages, withScratchSettings } from "../../workspace/sandbox/scratch-settings";
import { seatbelt } from "../../workspace/sandbox/seatbelt";
import type { Ticket } from "../../workspace/sandbox/ticket";
import { openWorktree } from "../../workspace/worktrees";
import { type Engine, exclusively, processTreeOf } from "../engine";
import { placeOf } from "../seats/shell";

/** `access` is that of an agent's call, and null for a set-up or a check. */
export type Confined = {
  command: string;
  seat: Pick<Seat, "id" | "worktree" | "mode">;
  /** Where in the worktree it runs, if not where the launcher is started. */
  folder?: string;
  access: CallAccess | null;
  isSetup?: boolean;
  /** Whether it has the network, whatever the project says. */
  network?: boolean;
  seconds: number;
  /** How much of its output an agent is shown. */
  shown?: Runtime["shown"];
};

const NO_MORE: CallAccess = { unconfined: false, network: false, write: [], git: "own" };

export async function sandboxFor(
  engine: Engine,
  run: Run,
  { command, seat, access, isSetup, network: needsNetwork }: Confined,
): Promise<{ argv: string[]; env: Ticket["env"] }> {
  const { home } = engine;
  const { policy } = run.project;
  const place = realPlace(placeOf(engine, run, seat));
  const [cache, bin, ownGit] = [
    home.cache(run.repo),
    home.shell(run.id, seat.id, "bin"),
    home.shell(run.id, seat.id, "git"),
  ];
  for (const folder of access ? [place.temp, bin] : [place.temp, `${place.temp}.tmp`])
    mkdirSync(folder, { recursive: true });
  const env = { ...cacheEnv(cache, home.npmrc), TMPDIR: place.temp, SSH_AUTH_SOCK: null, HUSKY: "0" };
  const { gitDir } = await openWorktree(run.repo, seat.worktree);
  // Once a seat has a stash, any of its commands may name it.
  const hasOwnGit = access && access.git !== "shared" && (access.ownGit || existsSync(ownGit));
  const workplace = {
    place,
    gitDir,
    branches: access && changesWork(seat.mode) ? `muster-work/${run.id}/${seat.id}` : null,
    own: [cache, ...(access ? [home.rehearsalHome(run.id, seat.id)] : [])],
    readable: [home.npmrc, bin],
    hidden: [dirname(home.agentSocket)].filter((folder) => !folder.startsWith(home.root)),
    replaced: hasOwnGit ? ownGitBounds(ownGit, resolve(gitDir, "../..")) : [],
  };
  const bounds = boundsOf(workplace, policy, access ?? NO_MORE, access !== null);
  const network = policy.sandbox.network || (needsNetwork ?? access?.network ?? false);
  if (run.sandbox.kind === "seatbelt") {
    const taken = (place.tmpNames ?? []).map((name): Bound => ({ path: `/private/tmp/${name}`, may: "write" }));
    return { argv: seatbelt([...taken, ...bounds], network), env };
  }

  const tools = [installed(), process.execPath, ...(process.env.PATH ?? "").split(delimiter)];
  const needed = [place.home, run.factory?.folder ?? "", ...tools, ...bounds.map(({ path }) => path)];
  const spelt = command.match(/\/tmp\/[^/'"\n]+/g)?.flatMap((text) => [text, text.split(/\s/)[0] ?? text]) ?? [];
  const isInstall = isSetup || (access?.git !== "shared" && installsPackages(command));
  const { mounts, first } = isInstall
    ? withScratchSettings(bounds, resolve(gitDir, "../.."))
    : { mounts: bounds, first: [] };
  if (!access) {
    const tmp = { folder: `${place.temp}.tmp`, shown: shownToCheck([...needed, ...spelt]) };
    return { argv: [...bubblewrap(mounts, network, tmp, null), ...first], env };
  }
  const reached = command.includes("/tmp") ? effectsOf({ kind: "shell", command }, place) : [];
  const named = [...spelt, ...reached.flatMap((effect) => ("path" in effect ? effect.path : []))];
  const shown = shownToSeat({ temp: place.temp, needed, named, taken: access.takenInTmp ?? [] });
  const holders = await namespacesOf(engine, run, seat.id);
  return { argv: [...bubblewrap(mounts, network, { folder: place.temp, shown }, holders), ...first], env };
}

function namespacesOf(engine: Engine, run: Run, seat: string): Promise<Namespaces | null> {
  const marks = { ...markOf(processTreeOf(engine, run)), ...markOf(processTreeOf(engine, run, seat)) };
  const [file, job] = [
    engine.home.shell(run.id, seat, "namespaces.json"),
    processTreeOf(engine, run, `/shell/${seat}`),
  ];
  return exclusively(engine, job.id, () => seatNamespaces(file, job, marks, !run.project.policy.sandbox.network));
}
