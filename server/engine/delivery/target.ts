// How a run stands to the branch that it lands on, and keeping its own branch at its head commit.

import type { TargetView } from "../../core/api/landing";
import { Problem } from "../../core/errors";
import type { Run } from "../../core/model/run";
import { headCommit } from "../../core/proof/head";
import { isOverridden, shipGate, ships } from "../../core/proof/ship-gate";
import { isPending } from "../../core/proof/standing";
import { isMerged } from "../../core/workflow/publishing";
import { git, orNull } from "../../workspace/git";
import { checkoutOf, commitsBetween, refOf } from "../../workspace/landing";
import { deleteBranch, resolveCommit, setBranch } from "../../workspace/repository";
import { type Engine, exclusively, runOf } from "../engine";

export async function standingTo({ repo, base, apartBase, landed }: Run, target: string | null): Promise<TargetView> {
  if (!target || landed) return { target, behind: 0 };
  const dropped = base === apartBase ? 0 : await commitsBetween(repo, refOf(target), base);
  return { target, behind: await commitsBetween(repo, base, refOf(target)), ...(dropped > 0 && { dropped }) };
}

/** Call it after a change is recorded, so that the branch never holds a commit that the run knows nothing of. */
export function moveBranch(run: Run): Promise<void> {
  return setBranch(run.repo, run.branch, headCommit(run));
}

/** For a crash between a record and its `moveBranch`. */
export async function catchUpBranches(engine: Engine): Promise<void> {
  for (const { id } of [...engine.active.values()].filter(({ closed }) => !closed))
    await exclusively(engine, id, () => catchUpBranch(engine, id));
}

/** A branch that someone else has moved is left alone. */
export async function catchUpBranch(engine: Engine, runId: string): Promise<void> {
  const run = runOf(engine, runId);
  const at = await resolveCommit(run.repo, refOf(run.branch)).catch(orNull);
  const isOwn =
    (at === null && run.claims.length === 0 && !run.endedAt) ||
    at === run.base ||
    run.claims.some(({ commit, base, exam }) => at === commit || at === base || at === exam?.work);
  if (isOwn && at !== headCommit(run)) await moveBranch(run).catch(console.error);
}

/**
 * A run whose work is on its target needs no branch. The proved commit stays under a ref, for its diff and for `muster
 * verify`. A branch that the owner has moved or checked out is theirs.
 */
export function retireBranch(engine: Engine, runId: string): Promise<void> {
  return exclusively(engine, runId, async () => {
    const run = runOf(engine, runId);
    const [{ repo, branch }, head] = [run, headCommit(run)];
    if (!(run.landed || isMerged(run)) || (await resolveCommit(repo, refOf(branch))) !== head) return;
    if (await checkoutOf(repo, branch)) return;
    await git(repo, ["update-ref", `refs/muster/landed/${runId}`, head]);
    await deleteBranch(repo, branch);
  });
}

/** Only proved work reaches the target, by a landing or a pull request. `ifLanded` is the fix for a run that has landed. */
export function assertDeliverable(run: Run, ifLanded: string): void {
  const refuse = (cause: string, fix: string): Problem => new Problem(cause, fix, "conflict");
  if (run.landed) throw refuse(`This run has already landed on ${run.landed.branch}.`, ifLanded);
  if (isMerged(run)) throw refuse("This run's pull request is merged.", "Get the work with `git pull`.");
  if (!ships(run))
    throw refuse(
      `This run does not ship. ${shipGate(run)[0]?.detail}`,
      "Wait for the proof, or override the ship gate with a reason.",
    );
  if (!isOverridden(run) && run.checks.some(isPending))
    throw refuse("A check is still running.", "Wait until it has finished.");
}
