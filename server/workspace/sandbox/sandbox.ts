// The sandbox of one command: its bounds, its /tmp, and the namespaces that it shares with the rest of its seat.

import { existsSync, mkdirSync } from "node:fs";
import { delimiter, dirname, join, resolve } from "node:path";
import type { CallAccess } from "../../core/model/call";
import type { Seat } from "../../core/model/run";
import { changesWork } from "../../core/model/team";
import { realPlace } from "../../policy/place";
import { effectsOf } from "../../policy/seat-effects";
import type { Home } from "../../system/home";
import { installed } from "../../system/install";
import { commonDirOf } from "../own-repository";
import type { WorkspaceRun } from "../run-place";
import { placeOf } from "../run-place";
import { openWorktree } from "../worktrees";
import { boundsOf, type PathAccess } from "./bounds";
import { bubblewrap } from "./bubblewrap";
import { cacheEnv } from "./caches";
import type { Namespaces } from "./namespaces";
import { ownGitBounds } from "./own-git";
import { shownToCheck, shownToSeat } from "./private-tmp";
import { installsPackages, withScratchSettings } from "./scratch-settings";
import { seatbelt } from "./seatbelt";
import type { Ticket } from "./ticket";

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
  /** Given with `access`: what the agent's own shell adds. */
  shell?: {
    path: Ticket["path"];
    /** How much of the output the agent is shown. */
    shown: { bytes: number; lines: number };
    isRehearsal: boolean;
    namespaces(): Promise<Namespaces | null>;
  };
};

const NO_MORE: CallAccess = { unconfined: false, network: false, write: [], git: "own" };

export async function sandboxFor(
  home: Home,
  run: WorkspaceRun,
  { command, seat, access, shell, isSetup, network: needsNetwork }: Confined,
): Promise<{ argv: string[]; env: Ticket["env"] }> {
  const { policy } = run.project;
  const place = realPlace(placeOf(home, run, seat));
  const [cache, bin, ownGit] = [
    home.cache(run.repo),
    home.shell(run.id, seat.id, "bin"),
    home.shell(run.id, seat.id, "git"),
  ];
  for (const folder of access ? [place.temp, bin] : [place.temp, `${place.temp}.tmp`])
    mkdirSync(folder, { recursive: true });
  const env = { ...cacheEnv(cache, home.npmrc), TMPDIR: place.temp, SSH_AUTH_SOCK: null, HUSKY: "0" };
  const { gitDir, owner } = await openWorktree(run.repo, seat.worktree);
  const ownersGit = owner ? [await commonDirOf(owner)] : [];
  // Once a seat has a stash, any of its commands may name it.
  const hasOwnGit = access && access.git !== "shared" && (access.ownGit || existsSync(ownGit));
  const workplace = {
    place,
    gitDir,
    branches: access && changesWork(seat.mode) ? `muster-work/${run.id}/${seat.id}` : null,
    own: [
      cache,
      ...ownersGit.map((folder) => join(folder, "lfs")),
      ...(access ? [home.rehearsalHome(run.id, seat.id)] : []),
    ],
    readable: [home.npmrc, bin],
    hidden: [
      ...[dirname(home.agentSocket)].filter((folder) => !folder.startsWith(home.root)),
      ...ownersGit.map((folder) => join(folder, "objects")),
    ],
    replaced: hasOwnGit ? ownGitBounds(ownGit, resolve(gitDir, "../..")) : [],
  };
  const bounds = boundsOf(workplace, policy, access ?? NO_MORE, access !== null);
  const network = policy.sandbox.network === true || (needsNetwork ?? access?.network ?? false);
  if (run.sandbox.kind === "seatbelt") {
    const taken = (place.tmpNames ?? []).map((name): PathAccess => ({ path: `/private/tmp/${name}`, may: "write" }));
    return { argv: seatbelt([...taken, ...bounds], network), env };
  }

  const tools = [installed(), process.execPath, ...(process.env.PATH ?? "").split(delimiter)];
  const needed = [place.home, run.factory?.folder ?? "", ...tools, ...bounds.map(({ path }) => path)];
  const spelt = command.match(/\/tmp\/[^/'"\n]+/g)?.flatMap((text) => [text, text.split(/\s/)[0] ?? text]) ?? [];
  const isInstall = isSetup || (access?.git !== "shared" && installsPackages(command));
  const { mounts, first } = isInstall
    ? withScratchSettings(bounds, resolve(gitDir, "../.."))
    : { mounts: bounds, first: [] };
  if (!access || !shell) {
    const tmp = { folder: `${place.temp}.tmp`, shown: shownToCheck([...needed, ...spelt]) };
    return { argv: [...bubblewrap(mounts, network, tmp, null), ...first], env };
  }
  const reached = command.includes("/tmp") ? effectsOf({ kind: "shell", command }, place) : [];
  const named = [...spelt, ...reached.flatMap((effect) => ("path" in effect ? effect.path : []))];
  const shown = shownToSeat({ temp: place.temp, needed, named, taken: access.takenInTmp ?? [] });
  const holders = await shell.namespaces();
  return { argv: [...bubblewrap(mounts, network, { folder: place.temp, shown }, holders), ...first], env };
}
