// What a call would do, and where its seat is.
// The shell walker and the table of programs produce effects; the rules judge them.
import type { Project } from "../core/model/project";
import type { Mode } from "../core/model/team";

/** Stands, within any text, for a piece that cannot be known without running the command. */
export const UNKNOWN = "\u{10FFFE}";
/** Stands for a piece that is not known but cannot leave its folder: a number, a date, a name found there. */
export const SOME = "\u{10FFFF}";

export function isKnown(text: string): boolean {
  return !text.includes(UNKNOWN) && !text.includes(SOME);
}

export function readableWord(text: string): string {
  return text.replaceAll(UNKNOWN, "…").replaceAll(SOME, "*");
}

export type Span = { start: number; end: number };

/**
 * `list` sees only names, `search` reads all that is in a folder, `run` executes the code that is there,
 * and `git-state` changes what the repository there shares between its worktrees.
 */
export type Access = "list" | "read" | "search" | "write" | "delete" | "run" | "git-state";

/**
 * `env` is a file of secrets in the worktree or temp, and `git` is the worktree's link to the repository.
 * `above` is a folder that holds the user's credentials or Muster's state somewhere inside.
 */
export type Zone =
  "worktree" | "temp" | "device" | "env" | "git" | "secret" | "muster" | "above" | "outside" | "unknown";

/**
 * What sets a path apart within its zone: `scratch` is in a temp folder that all programs share, `installed` is in
 * node_modules, `settings` is where the user's other programs keep theirs, often with a token among them, and
 * `agent-settings` is where an agent program finds the project's hooks, servers and extensions.
 */
export type Trait = "scratch" | "installed" | "settings" | "agent-settings" | "factory";

/**
 * What starting a program amounts to, beyond the paths that it touches. The first nine stop nothing by default: every
 * program that is started is a `command`, `discard` throws uncommitted work away, `branch` makes a git branch, and
 * `own-signal` and `own-git` reach only the seat's own processes, stash and linked worktrees. `own-fetch` and `own-forge`
 * read from the project's own remotes and forge, and `declared` installs what the project declares. An `unfamiliar` program
 * is not known, and shows only local work. With `connect` and `unconfine`, a sandboxed agent asks for the network, and to leave the sandbox.
 */
export type Deed =
  | "command"
  | "discard"
  | "branch"
  | "own-signal"
  | "own-git"
  | "own-fetch"
  | "own-forge"
  | "declared"
  | "unfamiliar"
  | "connect"
  | "unconfine"
  | "publish"
  | "upload"
  | "download"
  | "install"
  | "administer"
  | "elevate"
  | "signal"
  | "expose"
  | "environment"
  | "credentials"
  | "muster"
  | "unknown"
  | "unresolved";

/** A program that Muster could start apart from the rest of its command. `outer` is the one that starts it. */
export type Started = {
  argv: string[];
  folders: string[];
  variables: string[];
  isLoopInput: boolean;
  outer: Started | undefined;
};

export type DeedDetail = {
  /** Set when an install does no more than add these, by name, to the project in the worktree. */
  packages?: string[];
  /** Set when these are all that it connects to. */
  hosts?: string[];
  /** It is a client of the owner's accounts or this machine's services, which the sandbox could only make fail. */
  isClient?: true;
  /** It may have nothing to fetch, as when the project has installed the package. */
  mayWorkOffline?: true;
  /** Set when it only views these on a forge. */
  repositories?: string[];
};

export type Effect = {
  /** Names the path or the program for a person. */
  subject: string;
  span: Span | null;
  /** The words of the commands that lead to it, the outermost first. A redirection is no part of its command. */
  commands: string[][];
  started?: Started | undefined;
} /** `path` is absolute, with its symlinks followed. It may hold a glob, `SOME` or `UNKNOWN`. */ & (
  | { kind: Access; zone: Zone; path: string; trait?: Trait }
  | ({ kind: "start"; deed: Deed } & DeedDetail)
);

/** `temp` is the seat's own scratch folder and its $TMPDIR; `repo` is the owner's checkout. */
export type SeatPlace = {
  worktree: string /** Where in the worktree its commands start. */;
  folder?: string;
  temp: string;
  home: string;
  musterHome: string;
  /** The folder of all worktrees, if that is not `musterHome`. Its links are followed already. */
  workRoot?: string;
  repo: string;
  /** Its $MUSTER_FACTORY, in the run of a factory. */
  factory?: string;
  mode: Mode;
  /** What confines its commands, if anything does. */
  sandbox?: "bubblewrap" | "seatbelt" | undefined;
  /** Names in the real /tmp that it has taken for files of its own. */
  tmpNames?: string[];
  /** The Python environment that is first on its PATH. */
  venv?: string | undefined;
  project?: Pick<Project, "services" | "env">;
};
