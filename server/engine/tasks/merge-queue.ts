// The merge queue: each proved task is checked on top of those before it, and at last the whole is claimed.

import type { Change } from "../../core/model/change";
import type { Claim } from "../../core/model/evidence";
import { freeId, newClaim, newId, newTask, now } from "../../core/model/items";
import type { Run } from "../../core/model/run";
import type { Task } from "../../core/model/task";
import { MUSTER, writerOf } from "../../core/model/team";
import { goalLine, unlandedParts } from "../../core/proof/account";
import { lastMerged } from "../../core/proof/claim-state";
import { headCommit } from "../../core/proof/head";
import { headline } from "../../core/text";
import { standingClaim } from "../../core/workflow/attempts";
import { nextToMerge } from "../../core/workflow/task-state";
import { taskSteps } from "../../core/workflow/task-steps";
import { neededChecks } from "../../workspace/checks/needed";
import { mergeAside } from "../../workspace/merging";
import { moveBranch } from "../delivery/target";
import { commit, type Engine, exclusively, runOf } from "../engine";
import { returnConflict } from "./claim-returns";
import { baseFor, readWhole } from "./claim-review";
import { claimedOn, rebased, taskClaimed, taskCompleted } from "./tasks";

export function mergeNext(engine: Engine, runId: string): Promise<void> {
  return exclusively(engine, runId, async () => {
    const run = runOf(engine, runId);
    const task = nextToMerge(run);
    const claim = task && standingClaim(run, task);
    if (!task || !claim) return;
    const stillNext = (latest: Run): Task | undefined => {
      const next = latest.endedAt ? undefined : nextToMerge(latest);
      return next && standingClaim(latest, next)?.id === claim.id ? next : undefined;
    };
    const after = lastMerged(run)?.id ?? null;
    if (claim.after === after) {
      const done = await commit(engine, { runId }, (latest) => {
        const next = stillNext(latest);
        return next ? taskCompleted(latest, next) : null;
      });
      return moveBranch(done);
    }
    const message = `Merge ${task.id}: ${headline(task.title)}`;
    const merge = await mergeAside(
      run.repo,
      engine.home.checkout(runId, "merge"),
      headCommit(run),
      claim.commit,
      message,
    );
    if (merge.conflicts.length > 0) return returnConflict(engine, run, claim);
    const needed = await neededChecks(run, merge.commit);
    const merged: Claim = {
      ...claim,
      id: newId(),
      scope: "merge",
      commit: merge.commit,
      after,
      joined: undefined,
      at: now(),
    };
    await commit(engine, { runId }, (latest) => (stillNext(latest) ? taskClaimed(latest, merged, needed) : null));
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
