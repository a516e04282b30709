// Bringing a run up to date with its target branch: the target is merged in, and the result is proved again.
import { targetConflicts } from "../context/plan-signals";
import { applyChange, type Change, together } from "../core/change";
import { Problem } from "../core/errors";
import type { Claim } from "../core/evidence";
import { assertHeadIs, freeId, newClaim, newSignal, newTask } from "../core/items";
import { isPlanned } from "../core/planning";
import type { Run } from "../core/run";
import { finalClaim } from "../core/ship-gate";
import { isPending } from "../core/standing";
import { isSettled, taskOf } from "../core/task-state";
import { MUSTER, writerOf } from "../core/team";
import { plural } from "../core/text";
import type { TargetView } from "../core/views";
import { commitsBehind, refOf } from "../workspace/landing";
import { mergeAside } from "../workspace/merging";
import { resolveCommit, setBranch } from "../workspace/repository";
import { neededChecks } from "./checks";
import { findingsOn } from "./claim-review";
import { commit, type Engine, exclusively, isDone, runOf, type Target, until } from "./engine";
import { reopening } from "./follow-up";
import { bringIn } from "./merge-queue";
import { claimedOn, rebased } from "./tasks";

export async function targetView(engine: Engine, runId: string): Promise<TargetView> {
  const { repo, target, base, landed } = runOf(engine, runId);
  return { target, behind: target && !landed ? await commitsBehind({ repo, target, base }) : 0 };
}

export async function updateRun(engine: Engine, target: Target, at: string): Promise<void> {
  await until(engine, target.runId, (run) => !run.endedAt || (run.closed && !run.checks.some(isPending)));
  await exclusively(engine, target.runId, async () => {
    if (isDone(engine, target)) return;
    const run = runOf(engine, target.runId);
    const claim = updatable(run, at);
    const { behind } = await targetView(engine, run.id);
    const tip = behind > 0 && (await resolveCommit(run.repo, refOf(`${run.target}`)));
    if (!tip)
      throw new Problem(
        `The run is up to date with ${run.target ?? "its base"}.`,
        "There is nothing to merge.",
        "conflict",
      );
    const merge = await mergeAside(run.repo, engine.home.checkout(run.id, "merge"), at, tip, `Merge ${run.target}`);
    const task = taskOf(run, claim.task);
    const isClean = merge.conflicts.length === 0;
    const conflicts = task?.seat
      ? await bringIn(run, task.seat, isClean ? merge.commit : tip, `Merge ${run.target}`)
      : merge.conflicts;
    const joined = { commit: tip, conflicts: [...new Set([...conflicts, ...merge.conflicts])] };
    const moved = rebased(run, tip);
    const findings = isClean && (await findingsOn(moved, merge.commit));
    const needed = await neededChecks(moved, merge.commit);
    const text = `The owner merged ${plural(behind, "commit")} of ${run.target} in${isClean ? "" : `, with conflicts in ${merge.conflicts.join(", ")}`}`;
    await commit(engine, target, (latest) => {
      updatable(latest, at);
      const opened = latest.endedAt ? reopening(latest, false) : { facts: {}, put: {} };
      const { summary, evidence, output } = claim;
      const fresh = {
        seat: MUSTER,
        task: claim.task,
        scope: "run",
        commit: merge.commit,
        merged: isPlanned(run),
        summary,
        evidence,
        output,
      } as const;
      const work = findings
        ? claimedOn(applyChange(latest, opened), tip, newClaim({ ...fresh, ...findings }), needed)
        : conflicted(latest, claim, joined, merge.commit);
      return {
        event: { type: "run.updated", text },
        facts: { ...opened.facts, nextBase: tip, ...work.facts },
        put: together(opened.put ?? {}, work.put ?? {}, { tasks: task ? [{ ...task, joined }] : [] }),
      };
    });
    if (isClean) await setBranch(run.repo, run.branch, merge.commit);
  });
}

function updatable(run: Run, at: string): Claim {
  assertHeadIs(run, at);
  const claim = finalClaim(run);
  if (run.landed || run.archived)
    throw new Problem(`This run is ${run.landed ? "landed" : "archived"}.`, "Give it a follow-up instead.", "conflict");
  if (claim && (!isPlanned(run) || run.tasks.every(isSettled))) return claim;
  throw new Problem("The team is still at work.", "Update once the whole is claimed.", "conflict");
}

/** The base moves only with a claim that holds the target, since landing anything else on it would undo its commits. */
function conflicted(
  run: Run,
  claim: Claim,
  joined: { commit: string; conflicts: string[] },
  carry: string,
): Pick<Change, "facts" | "put"> {
  const claims: Claim[] = [{ ...claim, returnedBy: "conflict" }];
  const [seat, title] = [taskOf(run, claim.task)?.seat, `Resolve the conflicts with ${run.target}`];
  if (seat)
    return {
      put: { claims, deliveries: [newSignal(seat, title, targetConflicts(`${run.target}`, joined.conflicts))] },
    };
  const context =
    "The target branch is merged into your worktree. Resolve each conflict, keeping what both sides meant.";
  return {
    put: {
      claims,
      tasks: [
        newTask({
          id: freeId("R", run.tasks),
          origin: "repair",
          title,
          context,
          agent: writerOf(run.team),
          carry,
          joined,
        }),
      ],
    },
  };
}
