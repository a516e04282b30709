// Making a checkout complete and usable: its submodules, its copied files, and its set-up.
import { join } from "node:path";
import type { Check } from "../../core/model/evidence";
import { newCheck, now } from "../../core/model/items";
import type { Run } from "../../core/model/run";
import type { Worktree } from "../../workspace/git";
import { installKey, keepInstall, restoreInstall, splitSetup } from "../../workspace/installs";
import { checkOutSubmodules, type Parent } from "../../workspace/submodules";
import { copyIgnored } from "../../workspace/worktrees";
import type { Engine } from "../engine";
import { CHECKS, execute, saveCheck } from "./execute";

export function parentOf(engine: Engine, repo: string, base: string): Parent {
  return { repo, store: repo, base, mirrors: engine.home.mirrors };
}

export async function completeCheckout(engine: Engine, run: Run, worktree: Worktree, commit: string): Promise<void> {
  await checkOutSubmodules(parentOf(engine, run.repo, run.base), commit, worktree.path);
  await copyIgnored(run.repo, worktree.path, run.project.copy);
}

/** Packages record where they were installed, so each place has a shelf of its own. */
export function shelfOf(engine: Engine, run: Run, seat: string | null): string {
  return join(engine.home.work(run.id), "installs", seat ?? CHECKS);
}

/** Gives the part of the set-up that failed, or null. With `reuse`, an earlier install in this place serves again. */
export async function runSetup(
  engine: Engine,
  run: Run,
  at: Pick<Check, "commit" | "claim" | "seat">,
  worktree: Worktree,
  reuse: boolean,
  signal: AbortSignal,
): Promise<Check | null> {
  const { setup, folder, copy } = run.project;
  if (!setup) return null;
  const part = (command: string): Check => newCheck({ kind: "setup", name: "setup", command, ...at });
  const failureOf = async (command: string): Promise<Check | null> => {
    const ended = await execute(engine, run, part(command), worktree.path, signal);
    return ended.status === "passed" ? null : ended;
  };
  if (!reuse) return failureOf(setup);

  const { install, rest } = splitSetup(setup);
  const key = await installKey(run.repo, at.commit, folder, install);
  const shelf = shelfOf(engine, run, at.seat);
  const startedAt = now();
  if (key && (await restoreInstall(worktree, shelf, key))) {
    await saveCheck(engine, run.id, {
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
