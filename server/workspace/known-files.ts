// Muster's own copy of a big worktree's index. Its times and sizes spare git reading the files that nobody has touched.
// It lies beside the worktree, where no command can write, since the worktree's own index is the agent's to forge.
import { copyFile, rename, rm, stat, utimes } from "node:fs/promises";
import { git } from "./git";

/** About a thousand files. With fewer, reading all of them takes no longer than keeping the copy. */
const BIG_INDEX_BYTES = 80_000;

/** Whatever the owner has set, git then notices any write to a file, and its index is one file. */
export const EXACT_STATS = {
  "core.trustctime": "true",
  "core.checkStat": "default",
  "core.ignoreStat": "false",
  "core.splitIndex": "false",
  "core.untrackedCache": "false",
};

export function knownFilesOf(worktree: string): string {
  return `${worktree}.index`;
}

/** Git reads again each file that is no older than the index, so `since` must not be later than its look at them. */
export async function rememberFiles(worktree: string, index: string, since?: Date): Promise<void> {
  const { size, mtime } = await stat(index);
  if (size < BIG_INDEX_BYTES) return forgetFiles(worktree);
  const draft = `${knownFilesOf(worktree)}.${crypto.randomUUID()}`;
  await copyFile(index, draft);
  await utimes(draft, since ?? mtime, since ?? mtime);
  await rename(draft, knownFilesOf(worktree));
}

/** Copies it to `index`. False if there is none. */
export async function recallFiles(worktree: string, index: string): Promise<boolean> {
  const known = await stat(knownFilesOf(worktree)).catch(() => null);
  if (!known) return false;
  await copyFile(knownFilesOf(worktree), index);
  await utimes(index, known.mtime, known.mtime);
  return true;
}

export function forgetFiles(worktree: string): Promise<void> {
  return rm(knownFilesOf(worktree), { force: true });
}

/** From about ten thousand files on, a checkout takes longer than an agent program's start. */
export async function isSlowToCheckOut(repo: string): Promise<boolean> {
  const index = await git(repo, ["rev-parse", "--path-format=absolute", "--git-path", "index"]);
  return ((await stat(index).catch(() => null))?.size ?? 0) > 10 * BIG_INDEX_BYTES;
}
