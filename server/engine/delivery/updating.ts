// Bringing a run up to date with its target branch: the target is merged in, and the result is proved again.

import { targetConflicts } from "../../context/plan-signals";
import type { TargetView } from "../../core/api/landing";
import { Problem } from "../../core/errors";
import { applyChange, type Change, together } from "../../core/model/change";
import type { Claim } from "../../core/model/evidence";
import { assertHeadIs, freeId, newClaim, newSignal, newTask } from "../../core/model/items";
import type { Run } from "../../core/model/run";
import { MUSTER, writerOf } from "../../core/model/team";
import { isPlanned } from "../../core/plan/planning";
import { isPending } from "../../core/proof/standing";
import { plural } from "../../core/text";
import { taskOf } from "../../core/workflow/task-state";
import { claimToUpdate } from "../../core/workflow/updating";
import { neededChecks } from "../../workspace/checks/needed";
import { refOf } from "../../workspace/landing";
import { bridgeTo, mergeAside } from "../../workspace/merging";
import { isAncestor, resolveCommit } from "../../workspace/repository";
import { commit, type Engine, exclusively, isDone, runOf, type Target, until } from "../engine";
import { reopening } from "../runs/follow-up";
import { findingsOn } from "../tasks/claim-review";
import { bringIn } from "../tasks/merge-queue";
import { claimedOn, rebased } from "../tasks/tasks";
import { moveBranch, standingTo } from "./target";

export function targetView(engine: Engine, runId: string): Promise<TargetView> {
  const run = runOf(engine, runId);
  return standingTo(run, run.target);
}

export async function updateRun(engine: Engine, target: Target, at: string): Promise<void> {
  await until(engine, target.runId, (run) => !run.endedAt || (run.closed && !run.checks.some(isPending)));
  await exclusively(engine, target.runId, async () => {
    if (isDone(engine, target)) return;
    const run = runOf(engine, target.runId);
    const claim = updatable(run, at);
    const { behind, dropped = 0 } = await targetView(engine, run.id);
    const tip = behind + dropped > 0 && (await resolveCommit(run.repo, refOf(`${run.target}`)));
    if (!tip)
      throw new Problem(
        `The run is up to date with ${run.target ?? "its base"}.`,
        "There is nothing to merge.",
        "conflict",
      );
    const bridge = await bridgeFor(run, tip, dropped > 0);
    const theirs = bridge ?? tip;
    const merge = await mergeAside(run.repo, engine.home.checkout(run.id, "merge"), at, theirs, `Merge ${run.target}`);
    const task = taskOf(run, claim.task);
    const isClean = merge.conflicts.length === 0;
    const conflicts = task?.seat
      ? await bringIn(run, task.seat, isClean ? merge.commit : theirs, `Merge ${run.target}`)
      : merge.conflicts;
    const joined = { commit: theirs, conflicts: [...new Set([...conflicts, ...merge.conflicts])] };
    const moved = rebased(run, tip);
    const findings = isClean && (await findingsOn(moved, merge.commit));
    const needed = await neededChecks(moved, merge.commit);
    const merged = bridge ? `the rewritten ${run.target}` : `${plural(behind, "commit")} of ${run.target}`;
    const text = `The owner merged ${merged} in${isClean ? "" : `, with conflicts in ${merge.conflicts.join(", ")}`}`;
    const after = await commit(engine, target, (latest) => {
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
        facts: { ...opened.facts, override: null, nextBase: tip, bridge, ...work.facts },
        put: together(opened.put ?? {}, work.put ?? {}, { tasks: task ? [{ ...task, joined }] : [] }),
      };
    });
    await moveBranch(after);
  });
}

/** The author's worktree may also hold an earlier update, left among its conflicts, that the target has lost since. */
async function bridgeFor(
  { repo, base, nextBase, bridge }: Run,
  tip: string,
  lostBase: boolean,
): Promise<string | undefined> {
  if (nextBase && (bridge || !(await isAncestor(repo, nextBase, tip)))) return bridgeTo(repo, bridge ?? nextBase, tip);
  return lostBase ? bridgeTo(repo, base, tip) : undefined;
}

function updatable(run: Run, at: string): Claim {
  assertHeadIs(run, at);
  const claim = claimToUpdate(run);
  if (run.landed || run.archived)
    throw new Problem(`This run is ${run.landed ? "landed" : "archived"}.`, "Give it a follow-up instead.", "conflict");
  if (claim) return claim;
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
