// A clean checkout of a big repository, made from the files of the last one in that place. Nothing else of that one is
// used: git's folder is new, and Muster's own index says which files are still as it wrote them.
import { existsSync } from "node:fs";
import { mkdir, rename } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { execa } from "execa";
import { removeTree } from "../system/remove";
import { git, type Worktree } from "./git";
import { EXACT_STATS, forgetFiles, knownFilesOf, recallFiles } from "./known-files";
import { addEmptyWorktree, fillWorktree, openWorktree, removeWorktree } from "./worktrees";

/** Of the checkouts in this folder. */
export function keptIn(checkouts: string): string {
  return join(checkouts, ".kept");
}

const keptOf = (path: string): string => join(keptIn(dirname(path)), basename(path));

/** As `addWorktree`, detached. `keepCheckout` gives it back. */
export async function checkOut(repo: string, path: string, commit: string): Promise<Worktree> {
  await keepCheckout(repo, path);
  const worktree = await addEmptyWorktree(repo, path, commit);
  const [kept, index] = [keptOf(path), join(worktree.gitDir, "index")];
  if (existsSync(kept) && (await recallFiles(kept, index))) {
    await forgetFiles(kept);
    // New attributes change how a file is written though its content is the same.
    const attributes = ["diff-index", "--cached", "--name-only", "HEAD", "--", ":(glob)**/.gitattributes"];
    if (await git(worktree, attributes)) await removeTree(index);
    else {
      await rename(join(path, ".git"), join(kept, ".git"));
      await rename(kept, path);
    }
  }
  await removeTree(kept);
  await fillWorktree(worktree);
  return worktree;
}

/** Removes the worktree. The files of a big one are put aside, once all that git does not track is out of them. */
export async function keepCheckout(repo: string, path: string): Promise<void> {
  const kept = keptOf(path);
  if (existsSync(knownFilesOf(path)) && (await isCleaned(repo, path).catch(() => false))) {
    await forgetFiles(kept);
    await removeTree(kept);
    await mkdir(dirname(kept), { recursive: true });
    await removeTree(join(path, ".git"));
    await rename(path, kept);
    await rename(knownFilesOf(path), knownFilesOf(kept));
  }
  await removeWorktree(repo, path);
}

/** False if anything may be left that git does not look at: in a submodule, a nested `.git`, a socket or a locked folder. */
async function isCleaned(repo: string, path: string): Promise<boolean> {
  const worktree = await openWorktree(repo, path);
  const options = { settings: EXACT_STATS, env: { GIT_INDEX_FILE: knownFilesOf(path) } };
  if (/(^|\0)160000 /.test(await git(worktree, ["ls-files", "-z", "--stage"], options))) return false;
  await git(worktree, ["clean", "--quiet", "-ffdx"], options);
  const odd = "-iname .git ! -path ./.git -o ! -type f ! -type d ! -type l -o -type d ! -perm -700".split(" ");
  if ((await execa("find", [".", "(", ...odd, ")", "-print"], { cwd: path })).stdout) return false;
  // Files that were written in the same second as the index would otherwise be read when a claim is waiting.
  await git(worktree, ["update-index", "-q", "--refresh", "--force-write-index"], options);
  return true;
}
