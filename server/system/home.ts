// The layout of the state folder, $MUSTER_HOME.

import { chmodSync, lstatSync, mkdirSync, realpathSync } from "node:fs";
import { join, resolve } from "node:path";
import envPaths from "env-paths";
import { messageOf, Problem } from "../core/errors";
import { sha256 } from "./hash";

export type Home = ReturnType<typeof openHome>;

export function homePath(): string {
  return resolve(process.env.MUSTER_HOME || envPaths("muster", { suffix: "" }).data);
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
  return {
    root,
    database: secret("muster.db"),
    lock: secret("server.lock"),
    address: secret("server.json"),
    /** The port on which browsers are connected, while any are. */
    browsers: secret("browsers"),
    token: secret("token"),
    settings: secret("settings.json"),
    log: secret("server.log"),
    keeperSocket: join(sockets, "keeper.sock"),
    agentSocket: join(sockets, "agents.sock"),
    /** A seat's token, conversation and last screen. */
    seatState: (run: string, seat: string): string => secret("seats", run, seat),
    work: (run: string): string => join(root, "work", run),
    worktree: (run: string, seat: string): string => join(root, "work", run, "seats", seat),
    /** Short, because programs put Unix sockets in their temp folder. */
    temp: (run: string, seat: string): string => join(root, "tmp", digest(`${run}/${seat}`)),
    /** The package caches of a repository's sandboxed commands. */
    cache: (repo: string): string => join(root, "caches", digest(repo)),
    npmrc: join(root, "caches", "npmrc"),
    /** Copies of the submodules that the owner's checkout lacks. */
    mirrors: join(root, "submodules"),
    tickets: secret("tickets"),
    /** The throw-away home of a rehearsal's agent. */
    rehearsalHome: (run: string, seat: string): string => join(root, "work", run, "homes", seat),
    checkout: (run: string, name: string): string => join(root, "work", run, "checkouts", name),
    report: (run: string): string => join(root, "reports", run),
    prepared: (run: string): string => join(root, "prepared", run),
    /** The checks that a run has sent to a worker. */
    order: (run: string): string => secret("orders", `${run}.json`),
    workerLock: secret("worker.lock"),
    /** What a worker has fetched. */
    workerRepo: join(root, "worker"),
    batches: secret("batches"),
    demos: join(root, "demos"),
  };
}

/** macOS allows 104 bytes in the path of a Unix socket; this leaves room for the file's name. */
const MAX_SOCKET_FOLDER = 88;

function socketFolder(preferred: string): string {
  if (Buffer.byteLength(preferred) <= MAX_SOCKET_FOLDER) return preferred;
  const folder = `/tmp/muster-${digest(preferred)}`;
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  const stat = lstatSync(folder);
  if (!stat.isDirectory() || stat.uid !== process.getuid?.() || stat.mode & 0o077) {
    throw new Problem(`${folder} is not private to you.`, "Remove it, or set MUSTER_HOME to a shorter path.");
  }
  return folder;
}

function digest(text: string): string {
  return sha256(text).slice(0, 12);
}
