// A follow-up: an ended run goes on with more to do, and its agents resume their conversations.

import { existsSync } from "node:fs";
import { mkdir } from "node:fs/promises";
import { dirname } from "node:path";
import { followUpSignal } from "../../context/plan-signals";
import type { FollowUpInput } from "../../core/api/inputs";
import { Problem } from "../../core/errors";
import { applyChange, type Change, mergePuts } from "../../core/model/change";
import type { NewEvent } from "../../core/model/event";
import {
  assertRunning,
  freeId,
  inState,
  newSignal,
  newTask,
  now,
  queueChecks,
  repeatedCheck,
} from "../../core/model/items";
import type { Run, RunLists, Seat } from "../../core/model/run";
import { writerOf } from "../../core/model/team";
import { plannerOf, planningStageOf } from "../../core/plan/planning";
import { checksOf, hasJudged } from "../../core/proof/claim-state";
import { outcome } from "../../core/proof/outcome";
import { isPending } from "../../core/proof/standing";
import { headline } from "../../core/text";
import { attemptsAt, leadingAttempt } from "../../core/workflow/attempts";
import { withLeadKept } from "../../core/workflow/contenders";
import { goalTask, isQuestion, isSettled, partsOf } from "../../core/workflow/graph";
import { returnableClaim } from "../../core/workflow/rework";
import { isWithin } from "../../system/paths";
import { moveBranch } from "../delivery/target";
import { commit, type Engine, exclusively, isDone, runOf, type Target, until } from "../engine";
import { examFollowedUp } from "../tasks/exams";
import { withChiefTold } from "../tasks/tasks";

/** One from the forge brings the `facts` that record its round, so that no crash can come between the two. */
type FollowUp = FollowUpInput & { from?: "forge"; asked?: string; facts?(run: Run): Change["facts"] };

export async function followUpRun(engine: Engine, target: Target, input: FollowUp): Promise<void> {
  if (isDone(engine, target)) return;
  const assertEnded = (run: Run): void => {
    if (!run.endedAt) throw new Problem("This run is still going.", "Send its agents a message instead.", "conflict");
  };
  assertEnded(runOf(engine, target.runId));
  await until(engine, target.runId, (run) => !run.endedAt || (run.closed && !run.checks.some(isPending)));
  await exclusively(engine, target.runId, async () => {
    const run = runOf(engine, target.runId);
    assertEnded(run);
    if (run.private && !existsSync(engine.home.work(run.id)))
      throw new Problem(
        "The conversations of this private run were removed with its worktrees.",
        "Launch a new run.",
        "conflict",
      );
    // Its seats come back where they were, and the folder's being there keeps the run's other checkouts beside them.
    for (const { worktree } of run.seats)
      if (isWithin(worktree, engine.home.root)) await mkdir(dirname(worktree), { recursive: true });
    const worktrees = keptWorktrees(run);
    await moveBranch(await commit(engine, target, (latest) => reopened(latest, input, worktrees)));
  });
}

/** Commits a decision of the owner's. A run that has ended for want of it goes on. */
export async function decideAndGoOn(engine: Engine, target: Target, decide: (run: Run) => Change): Promise<void> {
  await until(engine, target.runId, ({ endedAt, closed }) => !endedAt || closed);
  const worktrees = keptWorktrees(runOf(engine, target.runId));
  await commit(engine, target, (run) => {
    if (!run.endedAt) return decide(run);
    if (outcome(run) !== "no-ship" || run.archived) assertRunning(run);
    const opened = reopening(run, run.unattended, worktrees);
    const { event, facts, put = {} } = decide(applyChange(run, opened));
    return { event, facts: { ...opened.facts, ...facts }, put: mergePuts(opened.put, { checks: cutShort(run) }, put) };
  });
}

/** Those that are still on the disk. */
export function keptWorktrees(run: Run): string[] {
  return run.seats.map(({ worktree }) => worktree).filter(existsSync);
}

/** What gets an ended run and its agents going again. */
export function reopening(run: Run, unattended: boolean, worktrees: string[]): Required<Pick<Change, "facts" | "put">> {
  const facts = {
    ...{ endedAt: null, closed: false, pausedAt: null, failure: null, stopped: false, archived: false },
    ...{ override: null, landed: null, unattended },
    restedMs: run.restedMs + Date.now() - Date.parse(run.pausedAt ?? run.endedAt ?? now()),
  };
  return {
    facts,
    put: { seats: run.seats.filter(({ retired }) => !retired).map((seat) => revived(run, seat, worktrees)) },
  };
}

export function reopened(run: Run, input: FollowUp, worktrees: string[]): Change {
  const { text, unattended, from, asked } = input;
  const landed = run.landed?.commit ?? null;
  const opened = reopening(run, unattended, worktrees);
  const exam = examFollowedUp(run, text);
  const facts = {
    ...opened.facts,
    ...exam.facts,
    ...withLeadKept(run),
    ...(landed && { base: landed, checksFrom: null, nextBase: null }),
    ...input.facts?.(run),
    followUps: [...run.followUps, { text, from, asked, landed, at: now() }],
  };
  // A claim that only old failures sent back would stand again by an excuse, without the follow-up's work.
  const claims = [leadingAttempt(run, goalTask(run))].flatMap(
    (attempt) => attempt.standing ?? [returnableClaim(attempt)].find((last) => last?.returnedBy === "checks") ?? [],
  );
  const proof: Partial<RunLists> = landed
    ? {
        claims: run.claims.map((each) => ({ ...each, base: each.base ?? run.base, past: true })),
        checks: queueChecks(run.project.checks, landed, null),
        tasks: partsOf(run)
          .filter((task) => !isSettled(task))
          .map((task) => ({ ...task, dropped: true })),
      }
    : { claims: claims.map((claim) => ({ ...claim, returnedBy: "owner" })), checks: cutShort(run) };
  const event: NewEvent = {
    type: "run.followed",
    text: `${from ? "Muster" : "The owner"} follows up: ${headline(text)}`,
  };
  const change = { event, facts, put: mergePuts(proof, opened.put, newWork(run, input), exam.put ?? {}) };
  return partsOf(run).length > 0 ? withChiefTold(run, change, text) : change;
}

/** A seat whose worktree is gone, or that never got its kickoff, is set up afresh in the same place. */
function revived(run: Run, seat: Seat, worktrees: string[]): Seat {
  const isBegun = run.deliveries.some(({ seat: id, state }) => id === seat.id && state === "delivered");
  const claimed = seat.task ? run.claims.findLast((claim) => claim.seat === seat.id)?.commit : undefined;
  const isJudged = hasJudged(run, seat, seat.review);
  return {
    ...inState(seat, "new"),
    ...{ trouble: null, reminders: 0, restarts: false, paused: false, review: isJudged ? seat.review : null },
    ...(!(isBegun && worktrees.includes(seat.worktree)) && {
      commit: null,
      setupTree: null,
      from: claimed ?? (seat.task || seat.job ? seat.from : null),
    }),
    retired: run.landed !== null && (seat.task !== null || seat.job !== null),
  };
}

/** The checks that the end of the run cancelled, and that still count. */
export function cutShort(run: Run): Run["checks"] {
  const claims = partsOf(run).flatMap((task) =>
    isSettled(task) ? [] : attemptsAt(run, task).flatMap(({ standing }) => standing ?? []),
  );
  const onBase = new Map(
    run.checks.filter(({ kind, claim }) => kind === "check" && !claim).map((check) => [check.name, check]),
  );
  return [...onBase.values(), ...claims.flatMap((claim) => checksOf(run, claim))]
    .filter(({ status }) => status === "cancelled")
    .map(repeatedCheck);
}

function newWork(run: Run, { text, from }: FollowUp): Partial<RunLists> {
  const tell = (seat: string | null | undefined, step: string): Partial<RunLists> => ({
    deliveries: seat
      ? [newSignal(seat, `Follow-up: ${headline(text)}`, followUpSignal(text, step, run.landed !== null, from))]
      : [],
  });
  if (planningStageOf(run) !== "work")
    return tell(plannerOf(run), "Take it into account, and go on from where you were.");
  const [id, goal] = [freeId("F", run.tasks), goalTask(run)];
  const { seat } = leadingAttempt(run, goal);
  if (!seat) {
    const { dependsOn } = goal;
    const handed = !run.team.chief;
    return { tasks: [newTask({ id, origin: "follow-up", title: text, agent: writerOf(run.team), dependsOn, handed })] };
  }
  const again = { ...goal, blocked: null, misses: 0 };
  if (!isQuestion(goal))
    return { tasks: [again], ...tell(seat, "Do this too, keeping what the goal asked for, then call `claim`.") };
  const next = newTask({ ...again, id, title: text, done: null, at: now() });
  return {
    tasks: [{ ...goal, dropped: !goal.done }, next],
    ...tell(seat, "Find the answer, then call `claim` with it."),
  };
}
