// The layout of the state folder, $MUSTER_HOME.

import { chmodSync, existsSync, lstatSync, mkdirSync, readdirSync, realpathSync } from "node:fs";
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import envPaths from "env-paths";
import { messageOf, Problem } from "../core/errors";
import { sha256 } from "./hash";

export type Home = ReturnType<typeof openHome>;

export function homePath(): string {
  return resolve(process.env.MUSTER_HOME || defaultPath());
}

function defaultPath(): string {
  return envPaths("muster", { suffix: "" }).data;
}

/** Tools take a file below a hidden folder for a dotfile, and Maven and node-gyp split a path at its spaces. */
const AWKWARD = /\s|\/\./;

/** Where the checkouts of a state folder go: in it, unless it is the default one and its path would break their tests. */
export function workRootOf(state: string): string {
  const root = realOrSelf(state);
  if (!AWKWARD.test(root) || root !== realOrSelf(defaultPath())) return root;
  const visible = join(realOrSelf(homedir()), "muster-worktrees");
  return AWKWARD.test(visible) ? join(realOrSelf("/var/tmp"), `muster-${digest(root)}`) : realOrSelf(visible);
}

function realOrSelf(path: string): string {
  return existsSync(path) ? realpathSync(path) : path;
}

export function openHome(path: string = homePath()) {
  try {
    mkdirSync(join(path, "private"), { recursive: true, mode: 0o700 });
    chmodSync(join(path, "private"), 0o700);
  } catch (error) {
    throw new Problem(
      `Muster cannot keep its state in ${path}: ${messageOf(error)}`,
      "Set MUSTER_HOME to a folder that you can write to.",
    );
  }
  const root = realpathSync(path);
  const secret = (...parts: string[]): string => join(root, "private", ...parts);
  const sockets = socketFolder(secret());
  const workRoot = workRootOf(root);
  if (workRoot !== root) privateFolder(workRoot, "Make it a folder that only you can open, or set MUSTER_HOME.");
  /** A run that has its checkouts in the state folder keeps them there. */
  const inRoot = new Set(workRoot === root ? [] : runsIn(root));
  const rootOf = (run: string): string => (inRoot.has(run) ? root : workRoot);
  const work = (run: string, ...parts: string[]): string => join(rootOf(run), "work", run, ...parts);
  return {
    root,
    /** Holds the checkouts and temp folders. It is kept from agents just as `root` is, and is often the same. */
    workRoot,
    database: secret("muster.db"),
    lock: secret("server.lock"),
    address: secret("server.json"),
    /** The port on which browsers are connected, while any are. */
    browsers: secret("browsers"),
    token: secret("token"),
    /** Holds the key with which Muster signs reports. */
    signing: secret("signing"),
    /** Where format 2 kept what is now in the database. */
    formerFiles: { settings: secret("settings.json"), batches: secret("batches"), orders: secret("orders") },
    /** Holds the damage that the owner has seen. */
    damaged: secret("damaged"),
    log: secret("server.log"),
    keeperSocket: join(sockets, "keeper.sock"),
    agentSocket: join(sockets, "agents.sock"),
    /** Holds a folder, with a socket in it, for each command that has parts which Muster starts. */
    parts: (): string => socketFolder(join(root, "parts")),
    /** A seat's token, conversation and last screen. */
    seatState: (run: string, seat: string): string => secret("seats", run, seat),
    /** A program that takes a seat over has a folder of its own, and so a new conversation. */
    programState: (run: string, seat: string, takeovers: number): string =>
      secret("seats", run, seat, takeovers > 0 ? `program-${takeovers + 1}` : ""),
    /** What a seat's shell keeps from one command to the next. */
    shell: (run: string, seat: string, ...parts: string[]): string => work(run, "shells", seat, ...parts),
    work: (run: string): string => work(run),
    /** The runs that have a work folder. */
    runsWithWork: (): string[] => [root, workRoot].flatMap(runsIn),
    worktree: (run: string, seat: string): string => work(run, "seats", seat),
    /** Short, because programs put Unix sockets in their temp folder. */
    temp: (run: string, seat: string): string => join(rootOf(run), "tmp", digest(`${run}/${seat}`)),
    /** The package caches of a repository's sandboxed commands. */
    cache: (repo: string): string => join(/\s/.test(root) ? workRoot : root, "caches", digest(repo)),
    npmrc: join(root, "caches", "npmrc"),
    /** Copies of the submodules that the owner's checkout lacks. */
    mirrors: join(root, "submodules"),
    tickets: secret("tickets"),
    /** The throw-away home of a rehearsal's agent. */
    rehearsalHome: (run: string, seat: string): string => work(run, "homes", seat),
    checkout: (run: string, name: string): string => work(run, "checkouts", name),
    report: (run: string): string => join(root, "reports", run),
    prepared: (run: string): string => join(root, "prepared", run),
    /** The files of a run's worktrees that git does not hold, once those are removed. */
    kept: (run: string): string => secret("kept", run),
    /** The files that the owner has attached to goals and messages, each under its id. */
    attachments: secret("attachments"),
    workerLock: secret("worker.lock"),
    /** What a worker has fetched. */
    workerRepo: join(root, "worker"),
    demos: join(root, "demos"),
  };
}

function runsIn(root: string): string[] {
  return existsSync(join(root, "work")) ? readdirSync(join(root, "work")) : [];
}

/** macOS allows 104 bytes in the path of a Unix socket; this leaves room for the file's name. */
const MAX_SOCKET_FOLDER = 88;

function socketFolder(preferred: string): string {
  if (Buffer.byteLength(preferred) <= MAX_SOCKET_FOLDER) return preferred;
  return privateFolder(`/tmp/muster-${digest(preferred)}`, "Remove it, or set MUSTER_HOME to a shorter path.");
}

/** Makes a folder in a place where somebody else could have made it first. */
export function privateFolder(folder: string, fix: string): string {
  try {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
  } catch (error) {
    throw new Problem(`Muster cannot make the folder ${folder}: ${messageOf(error)}`, fix);
  }
  const stat = lstatSync(folder);
  if (!stat.isDirectory() || stat.uid !== process.getuid?.() || stat.mode & 0o077) {
    throw new Problem(`${folder} is not private to you.`, fix);
  }
  return folder;
}

function digest(text: string): string {
  return sha256(text).slice(0, 12);
}
