// The merge queue: each proved task is checked on top of those before it, and at last the whole is claimed.

import { conflicted } from "../../context/plan-signals";
import type { Claim } from "../../core/model/evidence";
import { byId, freeId, newClaim, newId, newTask, now } from "../../core/model/items";
import type { Run } from "../../core/model/run";
import type { Task } from "../../core/model/task";
import { MUSTER, writerOf } from "../../core/model/team";
import { goalLine, unlandedTasks } from "../../core/proof/account";
import { headCommit } from "../../core/proof/ship-gate";
import { headline } from "../../core/text";
import { remarked } from "../../core/workflow/owner-words";
import { lastMerged, nextToMerge, phaseOf, standingClaim } from "../../core/workflow/task-state";
import { planSteps } from "../../core/workflow/task-steps";
import { neededChecks } from "../../workspace/checks/needed";
import { mergeAside, mergeInto } from "../../workspace/merging";
import { moveBranch } from "../delivery/target";
import { commit, type Engine, exclusively, runOf, type Target } from "../engine";
import { commitWork } from "../seats/worktree";
import { rejectionOf } from "./claim-returns";
import { baseFor, findingsOn } from "./claim-review";
import { claimed, claimedOn, completed, type Rejection, rebased, returned } from "./tasks";

export function mergeNext(engine: Engine, runId: string): Promise<void> {
  return exclusively(engine, runId, async () => {
    const run = runOf(engine, runId);
    const task = nextToMerge(run);
    const claim = task && standingClaim(run, task);
    if (!task || !claim) return;
    const stillNext = (latest: Run): Task | undefined => {
      const next = latest.endedAt ? undefined : nextToMerge(latest);
      return next?.id === task.id ? next : undefined;
    };
    const after = lastMerged(run)?.id ?? null;
    if (claim.after === after) {
      const done = await commit(engine, { runId }, (latest) => {
        const next = stillNext(latest);
        return next ? completed(latest, next) : null;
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
    if (merge.conflicts.length > 0) return goBack(engine, { runId }, claim, headCommit(run), null);
    const needed = await neededChecks(run, merge.commit);
    const merged: Claim = { ...claim, id: newId(), scope: "merge", commit: merge.commit, after, at: now() };
    await commit(engine, { runId }, (latest) => (stillNext(latest) ? claimed(latest, merged, needed) : null));
  });
}

/** Sends a task's refused claim back. `note` is the owner's, who thereby gives it a fresh set of rounds. */
export function returnTask(engine: Engine, target: Target, id: string, note?: string): Promise<void> {
  return exclusively(engine, target.runId, async () => {
    const run = runOf(engine, target.runId);
    const task = byId(run.tasks, id, "task");
    const claim = standingClaim(run, task);
    if (!claim || phaseOf(run, task) !== "refused") return;
    const fault = await rejectionOf(engine, run, claim, note);
    await goBack(engine, target, claim, claim.scope === "merge" ? claim.commit : null, fault, note);
  });
}

/** With `others`, that commit is first merged into the author's worktree, so that it can see what went wrong. */
async function goBack(
  engine: Engine,
  target: Target,
  claim: Claim,
  others: string | null,
  fault: Rejection | null,
  note?: string,
): Promise<void> {
  const run = runOf(engine, target.runId);
  const joined = others
    ? {
        commit: others,
        conflicts: await bringIn(run, claim.seat, others, `Merge the completed tasks into ${claim.task}`),
      }
    : null;
  const cause = fault ?? { by: "conflict", signal: conflicted(joined?.conflicts ?? []), text: "" };
  await commit(engine, target, (latest) => {
    const task = byId(latest.tasks, claim.task, "task");
    const stands = !latest.endedAt && !task.dropped && standingClaim(latest, task)?.id === claim.id;
    const facts = remarked(latest, `sending ${task.id} back`, note);
    return stands ? { ...returned(latest, claim, cause, joined), facts } : null;
  });
}

/** If git will not merge there, the author's next claim is refused with the command that does. */
export async function bringIn(run: Run, seat: string, others: string, message: string): Promise<string[]> {
  try {
    const worktree = await commitWork(run, byId(run.seats, seat, "seat"), "Work since the claim");
    return await mergeInto(worktree, others, message);
  } catch (error) {
    console.error(error);
    return [];
  }
}

export function claimWhole(engine: Engine, runId: string): Promise<unknown> {
  return exclusively(engine, runId, async () => {
    const run = runOf(engine, runId);
    const isDue = (latest: Run): boolean => !latest.endedAt && planSteps(latest)[0]?.type === "claim-whole";
    if (run.team.output && run.tasks.at(-1)?.origin !== "output") {
      const event = { type: "task.added", text: "A last task gives the run's output" };
      return commit(engine, { runId }, (latest) =>
        isDue(latest) ? { event, put: { tasks: [outputTask(latest)] } } : null,
      );
    }
    const head = headCommit(run);
    const base = await baseFor(run, head);
    const claim = wholeClaim(run, await findingsOn(rebased(run, base), head));
    const needed = await neededChecks(rebased(run, base), head);
    return moveBranch(
      await commit(engine, { runId }, (latest) => (isDue(latest) ? claimedOn(latest, base, claim, needed) : null)),
    );
  });
}

export function wholeClaim(run: Run, findings: Partial<Claim>): Claim {
  const lines = unlandedTasks(run).map(
    ({ id, title, dropped }) => `- ${id} ${headline(title)}${dropped ? " (dropped by the owner)" : ""}`,
  );
  const summary = [headline(goalLine(run)), "", ...lines].join("\n");
  return newClaim({ seat: MUSTER, task: "", scope: "run", commit: headCommit(run), summary, ...findings });
}

function outputTask(run: Run): Task {
  return newTask({
    id: freeId("O", run.tasks),
    origin: "output",
    type: "readonly",
    title: "Give the run's output",
    agent: writerOf(run.team),
    dependsOn: run.tasks.map(({ id }) => id),
    schema: run.team.output,
  });
}
