// How a run stands to the branch that it lands on, and keeping its own branch at its head commit.

import type { TargetView } from "../../core/api/landing";
import type { Run } from "../../core/model/run";
import { headCommit } from "../../core/proof/head";
import { orNull } from "../../workspace/git";
import { commitsBetween, refOf } from "../../workspace/landing";
import { isAncestor, resolveCommit, setBranch } from "../../workspace/repository";
import { type Engine, exclusively, runOf } from "../engine";

export async function standingTo({ repo, base, apartBase, landed }: Run, target: string | null): Promise<TargetView> {
  if (!target || landed) return { target, behind: 0 };
  const dropped = base === apartBase ? 0 : await commitsBetween(repo, refOf(target), base);
  return { target, behind: await commitsBetween(repo, base, refOf(target)), ...(dropped > 0 && { dropped }) };
}

/** Whether the head commit's history holds an earlier base that the owner has since taken off the target. */
export async function holdsDroppedBase(run: Run): Promise<boolean> {
  const { repo, base, apartBase, bridge, claims } = run;
  if (bridge && (await isAncestor(repo, bridge, headCommit(run)))) return true;
  for (const earlier of new Set(claims.flatMap((claim) => (claim.past ? [] : (claim.base ?? [])))))
    if (earlier !== apartBase && !(await isAncestor(repo, earlier, base))) return true;
  return false;
}

/** Call it after a change is recorded, so that the branch never holds a commit that the run knows nothing of. */
export function moveBranch(run: Run): Promise<void> {
  return setBranch(run.repo, run.branch, headCommit(run));
}

/** For a crash between a record and its `moveBranch`. */
export async function catchUpBranches(engine: Engine): Promise<void> {
  for (const { id } of [...engine.active.values()].filter(({ closed, claims }) => !closed && claims.length > 0))
    await exclusively(engine, id, () => catchUpBranch(engine, id));
}

/** A branch that someone else has moved is left alone. */
export async function catchUpBranch(engine: Engine, runId: string): Promise<void> {
  const run = runOf(engine, runId);
  const at = await resolveCommit(run.repo, refOf(run.branch)).catch(orNull);
  const isOwn = at === run.base || run.claims.some(({ commit, base }) => at === commit || at === base);
  if (isOwn && at !== headCommit(run)) await moveBranch(run).catch(console.error);
}
