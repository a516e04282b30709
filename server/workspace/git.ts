// Running git. `git` runs no program that an agent could have configured; `ownerGit` is for landing only.
import { execa } from "execa";
import { Problem } from "../core/errors";
import { type Env, userEnv } from "../system/environment";

/** A worktree with its git folder named, because an agent can rewrite the `.git` file that points there. */
export type Worktree = { path: string; gitDir: string };

export type GitOptions = { env?: Env; input?: string };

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

const LFS = { clean: "git-lfs clean -- %f", smudge: "git-lfs smudge -- %f", process: "git-lfs filter-process" };

/** The commands that pass files through filters. */
const FILTERING = new Set([
  "add",
  "checkout",
  "reset",
  "status",
  "worktree",
  "merge",
  "read-tree",
  "update-index",
  "restore",
]);

export async function git(where: string | Worktree, args: string[], options: GitOptions = {}): Promise<string> {
  const settings = Object.entries({
    ...NO_PROGRAMS,
    ...(FILTERING.has(args[0] ?? "") || args.includes("--modified") ? await tamedFilters(where) : {}),
  });

  const inherited = Number(process.env.GIT_CONFIG_COUNT ?? 0);
  const env: Env = { GIT_CONFIG_COUNT: String(inherited + settings.length), GIT_OPTIONAL_LOCKS: "0", LC_ALL: "C" };
  for (const [index, [key, value]] of settings.entries()) {
    env[`GIT_CONFIG_KEY_${inherited + index}`] = key;
    env[`GIT_CONFIG_VALUE_${inherited + index}`] = value;
  }
  return ownerGit(where, args, { ...options, env: { ...env, ...options.env } });
}

/** With the owner's hooks, filters and signing. */
export async function ownerGit(where: string | Worktree, args: string[], options: GitOptions = {}): Promise<string> {
  const place =
    typeof where === "string"
      ? ["-C", where]
      : ["-C", where.path, `--git-dir=${where.gitDir}`, `--work-tree=${where.path}`];
  const result = await execa("git", [...place, ...args], {
    env: { ...userEnv(), GIT_TERMINAL_PROMPT: "0", ...options.env },
    extendEnv: false,
    input: options.input ?? "",
    reject: false,
    all: true,
  });
  if (result.code === "ENOENT") throw new Problem("git is not installed.", "Install git 2.31 or later.");
  if (result.failed)
    throw new GitError(
      (args.includes("commit") ? result.all : result.stderr).trim() || result.stdout.trim() || result.shortMessage,
    );
  return result.stdout;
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
async function tamedFilters(where: string | Worktree): Promise<Record<string, string>> {
  const keys = await ownerGit(where, ["config", "-z", "--name-only", "--get-regexp", "^filter\\."]).catch(orNull);
  const names = new Set(fields(keys ?? "").map((key) => key.slice("filter.".length, key.lastIndexOf("."))));
  return Object.fromEntries(
    [...new Set(["lfs", ...names])].flatMap((name) => [
      ...Object.entries(LFS).map(([key, command]) => [`filter.${name}.${key}`, name === "lfs" ? command : ""]),
      [`filter.${name}.required`, String(name === "lfs")],
    ]),
  );
}
