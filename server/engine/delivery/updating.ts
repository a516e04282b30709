// Bringing a run up to date with its target branch: the target is merged in, and the result is proved again.

import { targetConflicts } from "../../context/plan-signals";
import type { TargetView } from "../../core/api/landing";
import { Problem } from "../../core/errors";
import { applyChange, type Change, mergePuts } from "../../core/model/change";
import type { Claim } from "../../core/model/evidence";
import { assertHeadIs, newClaim } from "../../core/model/items";
import type { Run } from "../../core/model/run";
import type { Joined } from "../../core/model/task";
import { MUSTER } from "../../core/model/team";
import { acceptedExam, isExamSettled, workOf } from "../../core/proof/exam";
import { isPending } from "../../core/proof/standing";
import { plural } from "../../core/text";
import { attemptOfClaim } from "../../core/workflow/attempts";
import { withLeadKept } from "../../core/workflow/contenders";
import { isSettled, partsOf } from "../../core/workflow/graph";
import { claimToUpdate } from "../../core/workflow/updating";
import { neededChecks } from "../../workspace/checks/needed";
import { bridgeTo, mergeAside } from "../../workspace/merging";
import { changedFiles, isAncestor, resolveCommit } from "../../workspace/repository";
import { commit, type Engine, exclusively, isDone, runOf, type Target, until } from "../engine";
import { keptWorktrees, reopening } from "../runs/follow-up";
import type { Rejection } from "../tasks/claim-returns";
import { bringIn, claimReturned } from "../tasks/claim-returns";
import { readWhole } from "../tasks/claim-review";
import { claimedOn, rebased, taskReleased } from "../tasks/tasks";
import { fetchTarget, updateSource } from "./remote-target";
import { moveBranch } from "./target";

export async function targetView(engine: Engine, runId: string): Promise<TargetView> {
  const { ref: _, ...view } = await updateSource(runOf(engine, runId));
  return view;
}

export async function updateRun(engine: Engine, target: Target, at: string, ifBehind = false): Promise<void> {
  if (isDone(engine, target)) return;
  // Without the remote, the local branch and the last fetch are still worth merging.
  const unfetched = await fetchTarget(runOf(engine, target.runId)).then(
    () => null,
    (error: unknown) => (error instanceof Problem ? error : Promise.reject(error)),
  );
  if (ifBehind && !unfetched && !(await incomingTarget(runOf(engine, target.runId), "The owner"))) return;
  await mergeIn(engine, target, at, async (run) => {
    const incoming = await incomingTarget(run, "The owner");
    if (incoming)
      return { ...incoming, text: unfetched ? `${incoming.text}, without a fetch, which failed` : incoming.text };
    throw (
      unfetched ??
      new Problem(`The run is up to date with ${run.target ?? "its base"}.`, "There is nothing to merge.", "conflict")
    );
  });
}

/**
 * `theirs` is merged into the work, and `tip` then becomes its base. `name` is what its author is told that it is.
 * `facts` are recorded with the merge.
 */
export type Incoming = {
  tip: string;
  theirs: string;
  bridge?: string | undefined;
  name: string;
  text: string;
  unattended?: boolean;
  facts?(run: Run): Change["facts"];
};

/** Null if the run is up to date. `by` is who merges it. */
export async function incomingTarget(run: Run, by: string): Promise<Incoming | null> {
  const { ref, target: name, behind, dropped = 0 } = await updateSource(run);
  const tip = behind + dropped > 0 && (await resolveCommit(run.repo, ref));
  if (!tip || !name) return null;
  await assertExamHolds(run, tip);
  const bridge = await bridgeFor(run, tip, dropped > 0);
  const merged = bridge ? `the rewritten ${name}` : `${plural(behind, "commit")} of ${name}`;
  return { tip, theirs: bridge ?? tip, bridge, name, text: `${by} merged ${merged} in` };
}

/** Merges something into the commit `at`, and has the result proved. Conflicts go to the team. */
export async function mergeIn(
  engine: Engine,
  target: Target,
  at: string,
  find: (run: Run) => Promise<Incoming>,
): Promise<void> {
  await until(engine, target.runId, (run) => !run.endedAt || (run.closed && !run.checks.some(isPending)));
  await exclusively(engine, target.runId, async () => {
    if (isDone(engine, target)) return;
    const run = runOf(engine, target.runId);
    const claim = updatable(run, at);
    const { tip, theirs, bridge, name, unattended, facts, text: did } = await find(run);
    const message = `Merge ${name}`;
    const merge = await mergeAside(run.repo, engine.home.checkout(run.id, "merge"), workOf(claim), theirs, message);
    const { seat } = attemptOfClaim(run, claim);
    const isClean = merge.conflicts.length === 0;
    const conflicts = seat ? await bringIn(run, seat, isClean ? merge.commit : theirs, message) : merge.conflicts;
    const joined = { commit: theirs, conflicts: [...new Set([...conflicts, ...merge.conflicts])] };
    const moved = rebased(run, tip);
    const read = isClean ? await readWhole(moved, merge.commit) : null;
    const needed = await neededChecks(moved, merge.commit);
    const text = `${did}${isClean ? "" : `, with conflicts in ${merge.conflicts.join(", ")}`}`;
    const update = { at, tip, bridge, merge: merge.commit, joined, read, needed, text, worktrees: keptWorktrees(run) };
    const after = await commit(engine, target, (latest) => {
      const change = updated(latest, { ...update, name, unattended });
      return { ...change, facts: { ...change.facts, ...facts?.(latest) } };
    });
    await moveBranch(after);
  });
}

/** What git made of merging `tip` into the commit `at`. `read` is what was read off that merge; null if it conflicts. */
type Update = {
  at: string;
  tip: string;
  bridge: string | undefined;
  merge: string;
  joined: Joined;
  read: Partial<Claim> | null;
  needed: string[];
  text: string;
  worktrees: string[];
  name?: string;
  unattended?: boolean | undefined;
};

export function updated(
  before: Run,
  {
    at,
    tip,
    bridge,
    merge,
    joined,
    read,
    needed,
    text,
    worktrees,
    name = `${before.target}`,
    unattended = false,
  }: Update,
): Change {
  const claim = updatable(before, at);
  const opened = before.endedAt ? takenUpAgain(before, unattended, worktrees) : {};
  const run = applyChange(before, opened);
  const { task, attempt, summary, evidence, output } = claim;
  // With no author to build on it, the next part does.
  const merged = !attemptOfClaim(run, claim).seat;
  const fresh = { seat: MUSTER, task, attempt, scope: "run", commit: merge, merged, joined } as const;
  const work = read
    ? claimedOn(run, tip, newClaim({ ...fresh, summary, evidence, output, ...read }), needed)
    : claimReturned(run, claim, conflictWith(name, joined, merge), joined);
  return {
    event: { type: "run.updated", text },
    facts: {
      ...opened.facts,
      override: null,
      nextBase: tip === run.base && !bridge ? null : tip,
      bridge,
      ...work.facts,
      ...withLeadKept(run),
    },
    put: mergePuts(opened.put ?? {}, work.put ?? {}),
  };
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

/** The exam's files are laid over the work whole, which would undo what the target has done to them. */
async function assertExamHolds(run: Run, tip: string): Promise<void> {
  if (!isExamSettled(run))
    throw new Problem("The acceptance tests are not settled yet.", "Update once they are.", "conflict");
  const exam = acceptedExam(run);
  const changes = exam ? await changedFiles(run.repo, exam.base, tip) : [];
  const both = exam?.files.find(({ path }) => changes.some((change) => [change.path, change.oldPath].includes(path)));
  if (!both) return;
  throw new Problem(
    `${run.target} has changed ${both.path}, which holds acceptance tests, and the builder may not see that merge.`,
    `Land the run as it is, merge ${run.branch} yourself, or launch a new run from ${run.target}.`,
    "conflict",
  );
}

function updatable(run: Run, at: string): Claim {
  assertHeadIs(run, at);
  const claim = claimToUpdate(run);
  if (run.landed || run.archived)
    throw new Problem(`This run is ${run.landed ? "landed" : "archived"}.`, "Give it a follow-up instead.", "conflict");
  if (claim) return claim;
  throw new Problem("The team is still at work.", "Update once the whole is claimed.", "conflict");
}

/** A repair task that was left among an earlier update's conflicts makes way for this update. */
function takenUpAgain(run: Run, unattended: boolean, worktrees: string[]): Pick<Change, "facts" | "put"> {
  const { facts, put } = reopening(run, unattended, worktrees);
  const left = partsOf(run).filter((task) => !isSettled(task));
  const freed = left.map((task) => taskReleased(applyChange(run, { put }), task));
  return { facts, put: mergePuts(put, ...freed, { tasks: left.map((task) => ({ ...task, dropped: true })) }) };
}

/** The base moves only with a claim that holds the target, since landing anything else on it would undo its commits. */
function conflictWith(target: string, { conflicts }: Joined, carry: string): Rejection {
  return {
    by: "conflict",
    interrupts: true,
    title: `Resolve the conflicts with ${target}`,
    signal: targetConflicts(target, conflicts),
    text: `Muster has merged ${target} into your worktree. Resolve each conflict, keeping what both sides meant.`,
    carry,
  };
}
