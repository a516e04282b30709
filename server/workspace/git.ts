// Running git. `git` runs no program that an agent could have configured; `ownerGit` is for landing only.

import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { promisify } from "node:util";
import { Problem } from "../core/errors";
import { type Env, userEnv } from "../system/environment";

/** A worktree with its git folder named, because an agent can rewrite the `.git` file that points there. */
export type Worktree = {
  path: string;
  gitDir: string;
  /** The owner's repository, if the worktree belongs to one of its own: see own-repository.ts. */
  owner?: string;
};

export type GitOptions = {
  env?: Env;
  /** Beside those that Muster's git always has. */
  settings?: Record<string, string>;
  /** What `tamedFilters` has just given for this place, which spares a process. */
  filters?: Record<string, string>;
  input?: string | undefined;
  signal?: AbortSignal;
  /** Of the input and the output. With `latin1`, a file's name goes through byte for byte. */
  encoding?: "utf8" | "latin1";
  /** git is ended once it has printed more characters than this, and that much is the answer. */
  enough?: number;
};

export class GitError extends Error {}

const NO_PROGRAMS = {
  "core.hooksPath": "/dev/null",
  "core.fsmonitor": "false",
  "commit.gpgSign": "false",
  "log.showSignature": "false",
  "submodule.recurse": "false",
  "maintenance.auto": "false",
  "gc.auto": "0",
  "core.quotePath": "false",
  // A worktree would inherit the owner's sparse checkout, and the files outside it would look deleted.
  "core.sparseCheckout": "false",
  "index.sparse": "false",
};

/** In characters, well below the longest string that Node can hold. */
const MAX_OUTPUT = 100_000_000;

const LFS = { clean: "git-lfs clean -- %f", smudge: "git-lfs smudge -- %f", process: "git-lfs filter-process" };

/** The commands that pass files through filters. */
const FILTERING = new Set([
  "add",
  "checkout",
  "reset",
  "status",
  "merge",
  "read-tree",
  "update-index",
  "restore",
  "cherry-pick",
  "checkout-index",
  "diff-files",
  "rm",
]);

export async function git(where: string | Worktree, args: string[], options: GitOptions = {}): Promise<string> {
  const isFiltering = FILTERING.has(args[0] ?? "") || args.includes("--modified");
  const filters = isFiltering ? (options.filters ?? (await tamedFilters(where))) : {};
  const env = {
    ...settingsEnv({ ...NO_PROGRAMS, ...filters, ...options.settings }),
    GIT_OPTIONAL_LOCKS: "0",
    LC_ALL: "C",
  };
  return ownerGit(where, args, { ...options, env: { ...env, ...options.env } });
}

/** The variables that give git these settings, after any that this process was given. */
export function settingsEnv(settings: Record<string, string>): Env {
  const inherited = Number(process.env.GIT_CONFIG_COUNT ?? 0);
  const entries = Object.entries(settings);
  const env: Env = { GIT_CONFIG_COUNT: String(inherited + entries.length) };
  for (const [index, [key, value]] of entries.entries()) {
    env[`GIT_CONFIG_KEY_${inherited + index}`] = key;
    env[`GIT_CONFIG_VALUE_${inherited + index}`] = value;
  }
  return env;
}

/** With the owner's hooks, filters and signing. */
export async function ownerGit(where: string | Worktree, args: string[], options: GitOptions = {}): Promise<string> {
  const place =
    typeof where === "string"
      ? ["-C", where]
      : ["-C", where.path, `--git-dir=${where.gitDir}`, `--work-tree=${where.path}`];
  // Not with execa, whose streams cost more than most git commands do.
  const child = spawn("git", [...place, ...args], {
    env: { ...userEnv(), GIT_TERMINAL_PROMPT: "0", ...options.env },
    signal: options.signal,
  });
  const { encoding = "utf8", enough = Number.POSITIVE_INFINITY } = options;
  const printed = { stdout: "", stderr: "", all: "" };
  for (const name of ["stdout", "stderr"] as const) {
    child[name]?.setEncoding(name === "stdout" ? encoding : "utf8").on("data", (chunk: string) => {
      if (printed.all.length > Math.min(enough, MAX_OUTPUT)) return void child[name].destroy();
      printed[name] += chunk;
      printed.all += chunk;
    });
  }
  // git may exit without reading its input; its exit code tells the rest.
  child.stdin?.on("error", () => {}).end(options.input, encoding);
  const [code, signal] = await once(child, "close").catch((error: NodeJS.ErrnoException) => {
    if (error.code === "ENOENT") throw new Problem("git is not installed.", "Install git 2.31 or later.");
    if (error.code === "ABORT_ERR") throw new GitError(`git ${args[0]} was ended before it had finished.`);
    throw new GitError(`git did not start: ${error.message}`);
  });
  if (printed.stdout.length > enough) return printed.stdout;
  if (printed.all.length > MAX_OUTPUT) throw new GitError(`git ${args[0]} printed more than Muster can read.`);
  if (code === 0) return printed.stdout.replace(/\r?\n$/, "");
  throw new GitError(
    (args.includes("commit") || args[0] === "push" ? printed.all : printed.stderr).trim() ||
      printed.stdout.trim() ||
      `git ${args.join(" ")} ended with ${signal ?? `exit code ${code}`}.`,
  );
}

export async function gitBytes(repo: string, blob: string): Promise<Buffer> {
  const options = { encoding: "buffer", env: userEnv(), maxBuffer: MAX_OUTPUT } as const;
  return (await promisify(execFile)("git", ["-C", repo, "cat-file", "blob", blob], options)).stdout;
}

/** For `.catch`: git's "no" becomes null. */
export function orNull(error: unknown): null {
  if (error instanceof GitError) return null;
  throw error;
}

/** The fields of output that was asked for with `-z`. */
export function fields(output: string): string[] {
  return output.split("\0").filter(Boolean);
}

/** Switches off every configured filter but LFS, which is held to its standard commands. */
export async function tamedFilters(where: string | Worktree): Promise<Record<string, string>> {
  const keys = await ownerGit(where, ["config", "-z", "--name-only", "--get-regexp", "^filter\\."]).catch(orNull);
  const names = new Set(fields(keys ?? "").map((key) => key.slice("filter.".length, key.lastIndexOf("."))));
  return Object.fromEntries(
    [...new Set(["lfs", ...names])].flatMap((name) => [
      ...Object.entries(LFS).map(([key, command]) => [`filter.${name}.${key}`, name === "lfs" ? command : ""]),
      [`filter.${name}.required`, String(name === "lfs")],
    ]),
  );
}
