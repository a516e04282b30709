// The merge queue: the proved tasks are checked on top of those before them, and at last the whole is claimed.

import type { Change } from "../../core/model/change";
import type { Claim } from "../../core/model/evidence";
import { byId, freeId, newClaim, newTask } from "../../core/model/items";
import type { Run } from "../../core/model/run";
import { MUSTER, writerOf } from "../../core/model/team";
import { goalLine, unlandedParts } from "../../core/proof/account";
import { headCommit } from "../../core/proof/head";
import { headline } from "../../core/text";
import { attemptOfClaim } from "../../core/workflow/attempts";
import { nextMerge } from "../../core/workflow/merge-order";
import { taskSteps } from "../../core/workflow/task-steps";
import { neededChecks } from "../../workspace/checks/needed";
import { mergeAside } from "../../workspace/merging";
import { moveBranch } from "../delivery/target";
import { commit, type Engine, exclusively, runOf } from "../engine";
import { returnConflict } from "./claim-returns";
import { baseFor, readWhole } from "./claim-review";
import { claimedOn, mergeClaim, rebased, taskClaimed, taskCompleted } from "./tasks";

export function mergeNext(engine: Engine, runId: string): Promise<void> {
  return exclusively(engine, runId, async () => {
    const run = runOf(engine, runId);
    const next = nextMerge(run);
    if (!next) return;
    if ("merge" in next) return mergeBatch(engine, run, next.merge);
    const done = await commit(engine, { runId }, (latest) => {
      const due = latest.endedAt ? undefined : nextMerge(latest);
      return due && "complete" in due ? taskCompleted(latest, due.complete, due.claim) : null;
    });
    return moveBranch(done);
  });
}

/** The batch ends before the first claim that conflicts, which goes back only once it is at the front. */
async function mergeBatch(engine: Engine, run: Run, claims: Claim[]): Promise<void> {
  const merged: Claim[] = [];
  let top = headCommit(run);
  for (const claim of claims) {
    const message = `Merge ${claim.task}: ${headline(byId(run.tasks, claim.task, "task").title)}`;
    const merge = await mergeAside(run.repo, engine.home.checkout(run.id, "merge"), top, claim.commit, message);
    if (merge.conflicts.length > 0 && merged.length === 0)
      return returnConflict(engine, run, attemptOfClaim(run, claim).standing ?? claim);
    if (merge.conflicts.length > 0) break;
    merged.push(claim);
    top = merge.commit;
  }
  const [last, needed] = [merged.at(-1), await neededChecks(run, top)];
  await commit(engine, { runId: run.id }, (latest) => {
    const due = latest.endedAt ? undefined : nextMerge(latest);
    const isDue = due && "merge" in due && merged.every(({ id }, at) => due.merge[at]?.id === id);
    return isDue && last ? taskClaimed(latest, mergeClaim(latest, merged.slice(0, -1), last, top), needed) : null;
  });
}

export function claimWhole(engine: Engine, runId: string): Promise<unknown> {
  return exclusively(engine, runId, async () => {
    const run = runOf(engine, runId);
    const isDue = (latest: Run): boolean =>
      !latest.endedAt && taskSteps(latest).some(({ type }) => type === "claim-whole");
    if (run.team.output && run.tasks.at(-1)?.origin !== "output") {
      return commit(engine, { runId }, (latest) => (isDue(latest) ? outputTaskAdded(latest) : null));
    }
    const head = headCommit(run);
    const base = await baseFor(run, head);
    const claim = wholeClaim(run, await readWhole(rebased(run, base), head));
    const needed = await neededChecks(rebased(run, base), head);
    return moveBranch(
      await commit(engine, { runId }, (latest) => (isDue(latest) ? claimedOn(latest, base, claim, needed) : null)),
    );
  });
}

export function wholeClaim(run: Run, findings: Partial<Claim>): Claim {
  const lines = unlandedParts(run).map(
    ({ id, title, dropped }) => `- ${id} ${headline(title)}${dropped ? " (dropped by the owner)" : ""}`,
  );
  const summary = [headline(goalLine(run)), "", ...lines].join("\n");
  return newClaim({ seat: MUSTER, task: "", scope: "run", commit: headCommit(run), summary, ...findings });
}

function outputTaskAdded(run: Run): Change {
  const task = newTask({
    id: freeId("O", run.tasks),
    origin: "output",
    type: "readonly",
    title: "Give the run's output",
    agent: writerOf(run.team),
    dependsOn: run.tasks.map(({ id }) => id),
    schema: run.team.output,
  });
  return {
    event: { type: "task.added", task: task.id, text: "A last task gives the run's output" },
    put: { tasks: [task] },
  };
}
