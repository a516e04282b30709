// Making a commit aside with the owner's hooks, identity and signing. The hooks find what they would in the owner's
// checkout: the branch's name, a `.git` folder, and the ignored files and submodules that hold their tools.

import { constants } from "node:fs";
import { access, copyFile, mkdir, readdir, readFile, realpath, rm, symlink, writeFile } from "node:fs/promises";
import { dirname, join, relative } from "node:path";
import { Problem } from "../core/errors";
import { shellQuote } from "../core/text";
import type { Env } from "../system/environment";
import { withoutEncryption } from "./encrypted";
import { fields, git, orNull, ownerGit, type Worktree } from "./git";
import { hooksFolder, ignoredPaths } from "./habits";
import { resolveCommit } from "./repository";
import { identityOf } from "./snapshot";
import { addWorktree, removeWorktree } from "./worktrees";

/** `ref` is the branch that the commit is meant for, or `HEAD`. It does not move. */
type Draft = { repo: string; scratch: string; ref: string; tip: string; tree: string; message: string };

const HOOKS = ["pre-commit", "prepare-commit-msg", "commit-msg", "post-commit"];

/** How a script names its own file, by which it may reach the owner's checkout. Nothing of the run is staged there. */
const OWN_PATH = /\$\{?0|BASH_SOURCE|__file__|__FILE__|__dirname|import\.meta/;

export function hooksCommitted(): Problem {
  const fix = "Nothing has landed. Switch that hook off to land.";
  return new Problem("Your commit hooks add commits of their own.", fix, "conflict");
}

/** Gives the commit as the hooks have left it, which may hold another tree. */
export async function commitAsOwner(draft: Draft): Promise<string> {
  const { repo, scratch, tip, tree, message } = draft;
  const worktree = await addWorktree(repo, scratch, tip);
  try {
    await git(worktree, ["read-tree", "--reset", "-u", tree]);
    const hooks = join(worktree.gitDir, "landing-hooks");
    const env = await withoutEncryption(repo);
    if (await wrapHooks(draft, worktree, hooks)) {
      await linkIgnored(repo, worktree);
      await linkSubmodules(repo, worktree);
      await linkGitFolder(worktree);
      await overlookFalseEdits(worktree, env);
    }
    const isKnown = await ownerGit(repo, ["var", "GIT_COMMITTER_IDENT"]).catch(orNull);
    const args = ["-c", `core.hooksPath=${hooks}`, "commit", "--quiet", "--cleanup=whitespace", "--file=-"];
    const options = { input: `${message}\n`, env: isKnown ? env : { ...env, ...identityOf("owner") } };
    await ownerGit(scratch, args, options).finally(() => undoHookCommits(draft, worktree));
    return await git(worktree, ["rev-parse", "HEAD"]);
  } finally {
    await removeWorktree(repo, scratch);
  }
}

/** HEAD names the branch only while a hook runs, so that the commit itself moves no branch. False if there is no hook. */
async function wrapHooks(draft: Draft, { gitDir }: Worktree, folder: string): Promise<boolean> {
  const { repo, ref, tip } = draft;
  const real = await hooksFolder(repo);
  const quietly = "git -c core.hooksPath=/dev/null";
  let found = false;
  await mkdir(folder);
  for (const name of HOOKS) {
    if (await access(join(real, name), constants.X_OK).catch(() => true)) continue;
    const near = shellQuote(join(await calledIn(draft, real), name));
    const hook = `if [ -x ${near} ]; then ${near} "$@"; else ${shellQuote(join(real, name))} "$@"; fi`;
    const onBranch = [
      `${quietly} symbolic-ref HEAD ${shellQuote(ref)} || exit`,
      `${hook}; status=$?`,
      `${quietly} update-ref --no-deref HEAD ${tip} && exit $status`,
    ];
    const lines = ref === "HEAD" || name === "post-commit" ? [hook] : onBranch;
    // A hook that runs tests must not pass this repository or these wrappers on to the ones that the tests make.
    const start = ["#!/bin/sh", "unset GIT_CONFIG_PARAMETERS GIT_DIR GIT_INDEX_FILE"];
    if (OWN_PATH.test(await readFile(join(real, name), "utf8")))
      start.push(`export GIT_INDEX_FILE=${shellQuote(join(gitDir, "index"))}`);
    await writeFile(join(folder, name), [...start, ...lines, ""].join("\n"), { mode: 0o755 });
    found = true;
  }
  return found;
}

/**
 * The same hooks by a path in the scratch worktree, so that `cd "$(dirname "$0")/.."` stays there. The owner's own path
 * is used if the two would differ: a run never chooses the hooks that judge it.
 */
async function calledIn({ repo, scratch, tree }: Draft, real: string): Promise<string> {
  const path = relative(repo, real);
  const [top = ""] = path.split("/");
  if (top === "" || top === ".." || (top === ".git" && path !== ".git/hooks")) return real;
  if (top === ".git") return join(scratch, path);
  const within = ["--", `:(literal)${top}`];
  const changed = await git(repo, ["diff", "--name-only", tree, ...within]);
  const untracked = await git(repo, ["ls-files", "--others", "--exclude-standard", ...within]);
  const isShared = (await git(repo, ["ls-tree", "-d", tree, top])).startsWith("040000 ");
  return isShared && !changed && !untracked ? join(scratch, path) : real;
}

/** A hook that commits while HEAD names the branch moves that branch. This worktree's log tells that from the owner's commits. */
async function undoHookCommits({ repo, ref }: Draft, { gitDir }: Worktree): Promise<void> {
  const log = await readFile(join(gitDir, "logs/HEAD"), "utf8").catch(() => "");
  const moves = [...log.matchAll(/^(\w+) (\w+) .*\t(?:commit|pull)/gm)].reverse();
  const at = await resolveCommit(repo, ref);
  const before = moves.reduce((commit, [, from, to]) => (to === commit && from ? from : commit), at);
  if (!at || !before || before === at) return;
  await git(repo, ["update-ref", "-m", "Undo the commit of a hook", ref, before, at]);
  throw hooksCommitted();
}

/** A linked worktree has a file there, and hooks use paths such as `.git/hooks/lint`. */
async function linkGitFolder({ path, gitDir }: Worktree): Promise<void> {
  await symlink(join(gitDir, "../../hooks"), join(gitDir, "hooks"));
  await rm(join(path, ".git"));
  await symlink(gitDir, join(path, ".git"));
}

/** Without its `.git`, git takes such a folder for a submodule that is not checked out, and stages nothing of it. */
async function linkSubmodules(repo: string, worktree: Worktree): Promise<void> {
  const root = await realpath(worktree.path);
  for (const entry of fields(await git(worktree, ["ls-files", "-z", "--stage"]))) {
    const path = `${entry.slice(entry.indexOf("\t") + 1)}/`;
    if (entry.startsWith("160000 ")) await linkFolder(join(repo, path), join(root, path), ".git").catch(() => {});
  }
}

/** A pattern such as `vendor/` matches no link, so each folder is made and what it holds is linked. */
async function linkIgnored(repo: string, worktree: Worktree): Promise<void> {
  const root = await realpath(worktree.path);
  for (const path of await ignoredPaths(repo)) {
    const [from, to] = [join(repo, path), join(root, path)];
    // The commit may have put a file or a link of its own in the way.
    if ((await realpath(dirname(to)).catch(() => null)) !== dirname(to)) continue;
    await (path.endsWith("/") ? linkFolder(from, to) : link(from, to)).catch(() => {});
  }
  // What the commit no longer ignores, a hook could stage.
  await git(worktree, ["clean", "--quiet", "-ffd"]);
}

async function linkFolder(from: string, to: string, except?: string): Promise<void> {
  await mkdir(to).catch(() => {});
  if (join(await realpath(to), "/") !== to) return;
  for (const name of await readdir(from))
    if (name !== except) await link(join(from, name), join(to, name)).catch(() => {});
}

/** git reads no `.gitignore` through a link. */
function link(from: string, to: string): Promise<void> {
  return to.endsWith("/.gitignore") ? copyFile(from, to, constants.COPYFILE_EXCL) : symlink(from, to);
}

/** What looks modified straight after a checkout, by its line endings say, a hook's `git add -A` would rewrite. */
async function overlookFalseEdits(worktree: Worktree, env: Env): Promise<void> {
  const input = await ownerGit(worktree, ["ls-files", "-z", "--modified"], { env });
  if (fields(input).length > 0) await git(worktree, ["update-index", "--assume-unchanged", "-z", "--stdin"], { input });
}
