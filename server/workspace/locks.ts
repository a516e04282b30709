// The lock files that a git which was killed leaves in a worktree. With one there, no claim can be committed.
import { existsSync } from "node:fs";
import { rm } from "node:fs/promises";
import { join } from "node:path";
import { execa } from "execa";
import { Problem } from "../core/errors";
import { processesIn } from "../system/process-tree";
import type { Worktree } from "./git";

/** Removes them, unless a git is still at work in the worktree. */
export async function clearStaleLocks({ path, gitDir }: Worktree, branch: string): Promise<void> {
  const names = ["index.lock", "HEAD.lock", `../../refs/heads/${branch}.lock`];
  const locks = names.map((name) => join(gitDir, name)).filter(existsSync);
  if (locks.length === 0) return;
  const pids = await processesIn(path);
  const { stdout } = await execa("ps", ["-o", "comm=", "-p", [process.pid, ...pids].join()], { reject: false });
  if (/(^|\/)git$/m.test(stdout))
    throw new Problem(
      `A git command is still running in the worktree, and holds ${locks.join(" and ")}.`,
      "Wait for it or end it, then try again.",
      "conflict",
    );
  for (const lock of locks) await rm(lock, { force: true });
}
