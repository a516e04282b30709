// Making a checkout complete and usable: its submodules, its copied files, and its set-up.

import { join } from "node:path";
import type { Check } from "../../core/model/evidence";
import { newCheck, now } from "../../core/model/items";
import type { Home } from "../../system/home";
import type { Worktree } from "../git";
import { installKey, keepInstall, restoreInstall, splitSetup } from "../installs";
import type { WorkspaceRun } from "../run-place";
import { checkOutSubmodules, type ParentRepository } from "../submodules";
import { copyIgnored } from "../worktrees";
import type { CheckRunner } from "./execute";
import { execute, laneSeat } from "./execute";

export function parentOf(home: Home, repo: string, base: string): ParentRepository {
  return { repo, store: repo, base, mirrors: home.mirrors };
}

export async function completeCheckout(
  home: Home,
  run: WorkspaceRun,
  worktree: Worktree,
  commit: string,
): Promise<void> {
  await checkOutSubmodules(parentOf(home, run.repo, run.base), commit, worktree.path);
  await copyIgnored(run.repo, worktree.path, run.project.copy);
}

/** Packages record where they were installed, so each place has a shelf of its own. */
export function shelfOf(home: Home, run: WorkspaceRun, seat: string): string {
  return join(home.work(run.id), "installs", seat);
}

/** Gives the part of the set-up that failed, or null. With `reuse`, an earlier install in this place serves again. */
export async function runSetup(
  runner: CheckRunner,
  run: WorkspaceRun,
  at: Pick<Check, "commit" | "claim" | "seat">,
  worktree: Worktree,
  reuse: boolean,
  signal: AbortSignal,
): Promise<Check | null> {
  const { setup, folder, copy } = run.project;
  if (!setup) return null;
  const part = (command: string): Check => newCheck({ kind: "setup", name: "setup", command, ...at });
  const failureOf = async (command: string): Promise<Check | null> => {
    const ended = await execute(runner, run, part(command), worktree.path, signal);
    return ended.status === "passed" ? null : ended;
  };
  if (!reuse) return failureOf(setup);

  const { install, rest } = splitSetup(setup);
  const key = await installKey(run.repo, at.commit, folder, install);
  const shelf = shelfOf(runner.home, run, at.seat ?? laneSeat(runner.lane));
  const startedAt = now();
  if (key && (await restoreInstall(worktree, shelf, key))) {
    await runner.save({
      ...part(install),
      status: "not-needed",
      note: "was reused: the lock files have not changed",
      startedAt,
      endedAt: now(),
    });
  } else {
    const failure = await failureOf(install);
    if (failure) return failure;
    if (key) await keepInstall(worktree, shelf, key, copy);
  }
  return rest ? failureOf(rest) : null;
}
