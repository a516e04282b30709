// The sandbox of one command: its bounds, its /tmp, and the namespaces that it shares with the rest of its seat.

import { existsSync, mkdirSync } from "node:fs";
import { delimiter, dirname, join, resolve } from "node:path";
import type { CallAccess } from "../../core/model/call";
import type { Seat } from "../../core/model/run";
import { changesWork } from "../../core/model/team";
import { NO_MORE } from "../../policy/access";
import { realPlace } from "../../policy/place";
import { effectsOf } from "../../policy/seat-effects";
import type { Home } from "../../system/home";
import { installed } from "../../system/install";
import { isWithin } from "../../system/paths";
import type { Gateway } from "../network/gateway";
import type { Admit } from "../network/proxy";
import { machineSockets } from "../network/sockets";
import { commonDirOf } from "../own-repository";
import type { WorkspaceRun } from "../run-place";
import { placeOf } from "../run-place";
import { openWorktree } from "../worktrees";
import { boundsOf, type PathAccess } from "./bounds";
import { bubblewrap } from "./bubblewrap";
import { cacheEnv } from "./caches";
import { fetchedBounds, ownGitBounds, settingsWithoutCredentials } from "./own-git";
import { onlyShown, shownToCheck, shownToSeat } from "./private-tmp";
import { reachOf } from "./reach";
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
  /** The gate has found that it does nothing but read. */
  onlyReads?: boolean;
  isSetup?: boolean;
  /** A service never runs as root, as which PostgreSQL and others refuse to start. */
  isService?: boolean;
  /** Decides on a connection to a host that the project does not list. Without it, each is refused. */
  admit?: Admit | undefined;
  /** Further folders that it may read. */
  readable?: string[];
  seconds: number;
  /** Given with `access`: what the agent's own shell adds. */
  shell?: {
    path: Ticket["path"];
    /** How much of the output the agent is shown. */
    shown: { bytes: number; lines: number };
    isRehearsal: boolean;
    /** Shell code to run first. */
    prelude: string;
  };
};

export type Sandboxed = { argv: string[]; env: Ticket["env"]; gateway: Gateway | null };

const NOBODY = "65534";

export async function sandboxFor(
  home: Home,
  run: WorkspaceRun,
  { command, seat, access, onlyReads, isSetup, isService, admit, readable = [] }: Omit<Confined, "seconds" | "shell">,
): Promise<Sandboxed> {
  const { policy } = run.project;
  const place = realPlace(placeOf(home, run, seat));
  const [cache, bin, ownGit] = [
    home.cache(run.repo),
    home.shell(run.id, seat.id, "bin"),
    home.shell(run.id, seat.id, "git"),
  ];
  for (const folder of access ? [place.temp, bin] : [place.temp, `${place.temp}.tmp`])
    mkdirSync(folder, { recursive: true });
  const reach = await reachOf(home, run, { seat: seat.id, access, admit });
  const { online, holders, gateway } = reach;
  const caches = cacheEnv(cache, home.npmrc);
  const env = { ...caches, ...reach.variables(caches), TMPDIR: place.temp, SSH_AUTH_SOCK: null, HUSKY: "0" };
  const { gitDir, owner } = await openWorktree(run.repo, seat.worktree);
  const ownersGit = owner ? [await commonDirOf(owner)] : [];
  // Once a seat has a stash, any of its commands may name it.
  const hasOwnGit = access && access.git !== "shared" && (access.ownGit || existsSync(ownGit));
  const common = resolve(gitDir, "../..");
  const fetches = access?.parts?.some(({ runs }) => runs === "fetch") ?? false;
  const workplace = {
    place,
    gitDir,
    branches: access && changesWork(seat.mode) ? `muster-work/${run.id}/${seat.id}` : null,
    leavesGitAlone: Boolean(onlyReads) && access?.git === "own" && !hasOwnGit && !command.includes("git"),
    own: [
      cache,
      ...ownersGit.map((folder) => join(folder, "lfs")),
      ...(access ? [home.rehearsalHome(run.id, seat.id)] : []),
    ],
    readable: [home.npmrc, bin, ...readable],
    hidden: [
      ...[dirname(home.agentSocket)].filter((folder) => !folder.startsWith(home.root)),
      ...ownersGit.map((folder) => join(folder, "objects")),
    ],
    replaced: [
      ...(hasOwnGit ? ownGitBounds(ownGit, common, fetches) : []),
      ...(access?.git === "shared" ? fetchedBounds(ownGit, common) : []),
      ...(run.sandbox.kind === "bubblewrap" && access?.git !== "shared"
        ? settingsWithoutCredentials(home.shell(run.id, seat.id, "config"), common)
        : []),
    ],
  };
  const bounds = boundsOf(workplace, policy, access ?? NO_MORE, access !== null);
  if (run.sandbox.kind === "seatbelt") {
    const taken = (place.tmpNames ?? []).map((name): PathAccess => ({ path: `/private/tmp/${name}`, may: "write" }));
    return { argv: seatbelt([...taken, ...bounds], reach.seatbelt), env, gateway };
  }

  const tools = [installed(), process.execPath, ...(process.env.PATH ?? "").split(delimiter)];
  const needed = [place.home, run.factory?.folder ?? "", ...tools, ...bounds.map(({ path }) => path)];
  const spelt = command.match(/\/tmp\/[^/'"\n]+/g)?.flatMap((text) => [text, text.split(/\s/)[0] ?? text]) ?? [];
  const isInstall = isSetup || (access?.git !== "shared" && installsPackages(command));
  // Making a branch from a remote's also writes a setting, and git fails if it cannot.
  const { mounts, first } =
    isInstall || access?.git === "branches" ? withScratchSettings(bounds, common) : { mounts: bounds, first: [] };
  const reached = access && command.includes("/tmp") ? effectsOf({ kind: "shell", command }, place) : [];
  const named = [...spelt, ...reached.flatMap((effect) => ("path" in effect ? effect.path : []))];
  const all = access
    ? shownToSeat({ temp: place.temp, needed, named, taken: access.takenInTmp ?? [] })
    : shownToCheck([...needed, ...spelt]);
  // Entries of /tmp come and go, and one that goes while it is being mounted keeps a command from starting. So one with a
  // socket to hide is left out, and a service, which is not tried again, sees only those that it names.
  const machines = reach.hidesSockets ? machineSockets() : [];
  const isWanted = (entry: string): boolean => !isService && !machines.some((path) => isWithin(path, entry));
  const tmp = {
    folder: access ? place.temp : `${place.temp}.tmp`,
    shown: onlyShown(all, [...needed, ...named], isWanted),
  };
  const isReachable = (path: string): boolean =>
    (!isWithin(path, "/tmp") || tmp.shown.some((entry) => isWithin(path, entry))) &&
    !isWithin(path, "/dev") &&
    !bounds.some((bound) => bound.may === "nothing" && isWithin(path, bound.path));
  const hidden = machines.filter(isReachable).map((path): PathAccess => ({ path, may: "nothing" }));
  const user = isService && process.getuid?.() === 0 ? ["--unshare-user", "--uid", NOBODY, "--gid", NOBODY] : [];
  return { argv: [...bubblewrap([...mounts, ...hidden], online, tmp, holders, user), ...first], env, gateway };
}
