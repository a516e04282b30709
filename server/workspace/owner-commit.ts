// Making a commit aside with the owner's hooks, identity and signing. The hooks find what they would in the owner's
// checkout: the branch's name, and the ignored files that hold their tools.

import { constants } from "node:fs";
import { access, copyFile, mkdir, readdir, realpath, symlink, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { shellQuote } from "../core/text";
import type { Env } from "../system/environment";
import { withoutEncryption } from "./encrypted";
import { fields, git, orNull, ownerGit, type Worktree } from "./git";
import { hooksFolder, ignoredPaths } from "./habits";
import { identityOf } from "./snapshot";
import { addWorktree, removeWorktree } from "./worktrees";

/** `ref` is the branch that the commit is meant for, or `HEAD`. It does not move. */
type Draft = { repo: string; scratch: string; ref: string; tip: string; tree: string; message: string };

const HOOKS = ["pre-commit", "prepare-commit-msg", "commit-msg", "post-commit"];

/** Gives the commit as the hooks have left it, which may hold another tree. */
export async function commitAsOwner(draft: Draft): Promise<string> {
  const { repo, scratch, tip, tree, message } = draft;
  const worktree = await addWorktree(repo, scratch, tip);
  try {
    await git(worktree, ["read-tree", "--reset", "-u", tree]);
    const hooks = join(worktree.gitDir, "landing-hooks");
    const env = await withoutEncryption(repo);
    if (await wrapHooks(draft, hooks)) {
      await linkIgnored(repo, worktree);
      await overlookFalseEdits(worktree, env);
    }
    const isKnown = await ownerGit(repo, ["var", "GIT_COMMITTER_IDENT"]).catch(orNull);
    const args = ["-c", `core.hooksPath=${hooks}`, "commit", "--quiet", "--cleanup=whitespace", "--file=-"];
    await ownerGit(scratch, args, { input: `${message}\n`, env: isKnown ? env : { ...env, ...identityOf("owner") } });
    return await git(worktree, ["rev-parse", "HEAD"]);
  } finally {
    await removeWorktree(repo, scratch);
  }
}

/** HEAD names the branch only while a hook runs, so that the commit itself moves no branch. False if there is no hook. */
async function wrapHooks({ repo, ref, tip }: Draft, folder: string): Promise<boolean> {
  const real = await hooksFolder(repo);
  const quietly = "git -c core.hooksPath=/dev/null";
  let found = false;
  await mkdir(folder);
  for (const name of HOOKS) {
    if (await access(join(real, name), constants.X_OK).catch(() => true)) continue;
    const hook = `${shellQuote(join(real, name))} "$@"`;
    const onBranch = [
      `${quietly} symbolic-ref HEAD ${shellQuote(ref)} || exit`,
      `${hook}; status=$?`,
      `${quietly} update-ref --no-deref HEAD ${tip} && exit $status`,
    ];
    const lines = ref === "HEAD" || name === "post-commit" ? [hook] : onBranch;
    // A hook that runs tests must not pass these wrappers on to the repositories that the tests make.
    await writeFile(join(folder, name), ["#!/bin/sh", "unset GIT_CONFIG_PARAMETERS", ...lines, ""].join("\n"), {
      mode: 0o755,
    });
    found = true;
  }
  return found;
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

async function linkFolder(from: string, to: string): Promise<void> {
  await mkdir(to).catch(() => {});
  if (join(await realpath(to), "/") !== to) return;
  for (const name of await readdir(from)) await link(join(from, name), join(to, name)).catch(() => {});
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
