// The changes that move a run's tasks along. Each is a pure function of the run.

import { boardChanged, reviewCalledOff } from "../../context/plan-signals";
import { applyChange, type Change, mergePuts } from "../../core/model/change";
import type { NewEvent } from "../../core/model/event";
import type { Check, Claim } from "../../core/model/evidence";
import {
  cancelledCheck,
  droppedDelivery,
  newCheck,
  newClaim,
  newDelivery,
  newId,
  newSignal,
  now,
  queueChecks,
} from "../../core/model/items";
import type { Run, RunLists, Seat } from "../../core/model/run";
import type { Task } from "../../core/model/task";
import { changesWork, MUSTER, oraclesOf } from "../../core/model/team";
import { hasJudged, lastMerged, verdictsOn, verifyName } from "../../core/proof/claim-state";
import { awaitsExam } from "../../core/proof/exam";
import { headCommit } from "../../core/proof/head";
import { isPending, latestCheck } from "../../core/proof/standing";
import { headline, short } from "../../core/text";
import { attemptOfClaim, standingClaim } from "../../core/workflow/attempts";
import { ancestorsOf, hasWorker, stored, taskOf } from "../../core/workflow/graph";
import { newSeat, type WorktreeOf } from "../../core/workflow/seats";
import { queuedFor } from "../../core/workflow/work";
import { withdrawCalls } from "../calls/calls";

type Put = Partial<RunLists>;

export function taskStarted(run: Run, task: Task, worktreeOf: WorktreeOf): Change {
  const commit = headCommit(run);
  if (!hasWorker(run, task)) {
    const after = lastMerged(run)?.id ?? null;
    const summary = `Muster puts ${short(commit)} up for ${task.id}: ${task.title}`;
    return taskClaimed(run, newClaim({ seat: MUSTER, task: task.id, scope: "task", commit, after, summary }), []);
  }
  const seat = newSeat(run, { agent: task.agent, task: task.id, from: task.carry ?? commit }, worktreeOf);
  const mode = task.type !== "write" && changesWork(seat.mode) ? "explore" : seat.mode;
  return {
    event: { type: "task.started", task: task.id, text: `${task.id} starts, with ${seat.id}: ${headline(task.title)}` },
    put: { seats: [{ ...seat, mode }], tasks: [{ ...task, seat: seat.id }] },
  };
}

export function reviewerSeated(run: Run, task: Task, worktreeOf: WorktreeOf): Change {
  const oracles = oraclesOf(run.team);
  const seat = newSeat(
    run,
    { agent: oracles.includes(task.agent) ? task.agent : `${oracles[0]}`, task: task.id },
    worktreeOf,
  );
  return {
    event: { type: "seat.added", seat: seat.id, text: `${seat.id} will review ${task.id}` },
    put: { seats: [seat] },
  };
}

/** `needed` names the project's checks whose paths it touches. It supersedes what is under way for its attempt's older claims. */
export function taskClaimed(run: Run, claim: Claim, needed: string[]): Change {
  const { task, claims } = attemptOfClaim(run, claim);
  const older = new Set(claims.map(({ id }) => id));
  const superseded = run.checks.filter((check) => older.has(check.claim ?? "") && !check.seat && isPending(check));
  const stale = run.deliveries.filter((d) => d.seat === claim.seat && d.state === "queued" && older.has(d.about ?? ""));
  const reminders = run.deliveries.filter(
    (d) => d.seat === claim.seat && d.state === "queued" && d.kind === "reminder",
  );
  const what = claim.scope === "run" ? "" : ` for ${claim.task}`;
  const event: NewEvent =
    claim.scope === "merge"
      ? {
          type: "task.merging",
          claim: claim.id,
          text: `${claim.task} is checked${claim.batch.map(({ task }, at) => `${at ? "," : " with"} ${task}`).join("")} on top of the tasks before it, as ${short(claim.commit)}`,
        }
      : {
          type: "claim.made",
          claim: claim.id,
          text: `${claim.seat} claims ${short(claim.commit)}${what}: ${headline(claim.summary)}`,
        };
  return {
    event,
    put: mergePuts(reviewsCalledOff(run, claim), {
      claims: [claim],
      tasks: stored({ ...task, blocked: null, joined: null }),
      checks: [...superseded.map(cancelledCheck), ...(awaitsExam(run, claim) ? [] : checksFor(run, claim, needed))],
      deliveries: [...stale, ...reminders].map(droppedDelivery),
    }),
  };
}

/** For when an attempt's claim no longer stands: a review of it that has not begun is dropped, and one under way is stopped. */
export function reviewsCalledOff(run: Run, { task, attempt }: Claim): Put {
  const puts = run.seats.map((seat): Put => {
    const claim = run.claims.find(({ id }) => id === seat.review);
    if (claim?.task !== task || claim.attempt !== attempt || hasJudged(run, seat, claim.id) || seat.retired) return {};
    const unread = queuedFor(run, seat).filter(({ kind }) => kind === "review" || kind === "reminder");
    const stop = newDelivery({
      ...{ seat: seat.id, kind: "reminder", interrupts: true },
      ...{ title: `The review of ${short(claim.commit)} is called off`, text: reviewCalledOff(claim) },
    });
    return {
      seats: [{ ...seat, review: null }],
      deliveries: [...unread.map(droppedDelivery), ...(seat.state === "working" ? [stop] : [])],
    };
  });
  return mergePuts(...puts);
}

export function rebased(run: Run, base: string): Run {
  return base === run.base ? run : { ...run, base, checksFrom: null, nextBase: null };
}

/** A claim of the whole run, which may move it to a later base. That base is then checked too. */
export function claimedOn(run: Run, base: string, claim: Claim, needed: string[]): Change {
  if (base === run.base) return taskClaimed(run, claim, needed);
  const claims = run.claims.flatMap((older) => (older.base ? [] : { ...older, base: run.base }));
  const put = { claims, checks: queueChecks(run.project.checks, base, null) };
  const facts = { base, checksFrom: null, nextBase: null };
  const change = taskClaimed(applyChange(run, { facts, put }), claim, needed);
  return { ...change, facts, put: mergePuts(put, change.put ?? {}) };
}

function checksFor(run: Run, claim: Claim, needed: string[]): Check[] {
  const task = claim.scope === "run" ? undefined : taskOf(run, claim.task);
  const verify = ({ id, verify: command }: Task): Check =>
    newCheck({ kind: "verify", name: verifyName(id), command, commit: claim.commit, claim: claim.id });
  const merged = [...claim.batch.flatMap((other) => taskOf(run, other.task) ?? []), ...(task ? [task] : [])];
  const own = merged.filter((each) => each.verify).map(verify);
  if (task && task.type !== "write") return own;
  // A check that covers only some paths is run on the base when it is first needed.
  const unknown = run.project.checks.filter(
    ({ name }) => needed.includes(name) && !latestCheck(run, null, name) && !run.checksFrom,
  );
  const project = queueChecks(run.project.checks, claim.commit, claim.id).map(
    (check): Check =>
      task && run.project.checks.some(({ name, whole }) => whole && name === check.name)
        ? { ...check, status: "not-needed", note: "was not needed: it is for the whole", endedAt: now() }
        : needed.includes(check.name)
          ? check
          : { ...check, status: "not-needed", note: "was not needed: its paths are untouched", endedAt: now() },
  );
  return [...queueChecks(unknown, run.base, null), ...own, ...project, ...provedBefore(run, claim, task).map(verify)];
}

/** Past this many, earlier tasks' Verify commands wait for the whole. Each task would otherwise repeat all before it. */
const MAX_REPEATED = 3;

/** The completed tasks whose Verify commands held on what a claim builds on. Of those with the same commands, one that binds it. */
function provedBefore(run: Run, claim: Claim, task: Task | undefined): Task[] {
  const placeOf = (id: string | null): number => run.claims.findIndex((each) => each.id === id);
  const mergeOf = ({ id }: Task): number =>
    run.claims.findLastIndex((each) => each.merged && [each, ...each.batch].some((held) => held.task === id));
  const ancestors = task ? ancestorsOf(run, task) : new Set();
  const proved = run.tasks
    .filter((each) => {
      const proof = each.done && each.verify && each.verify !== task?.verify && standingClaim(run, each);
      if (!proof || (each.type !== "write" && each.type !== "verify")) return false;
      return !task || (each.type === "write" ? mergeOf(each) : placeOf(proof.after)) <= placeOf(claim.after);
    })
    .sort((a, b) => Number(ancestors.has(a.id)) - Number(ancestors.has(b.id)))
    .filter((each, index, all) => all.findIndex(({ verify }) => verify === each.verify) === index);
  return task && proved.length > MAX_REPEATED ? [] : proved;
}

/** It stands for the task of `last`, and proves the `others` with it. */
export function mergeClaim(run: Run, others: Claim[], last: Claim, commit: string): Claim {
  const batch = others.map(({ task, id }) => ({ task, claim: id }));
  const after = lastMerged(run)?.id ?? null;
  return { ...last, id: newId(), scope: "merge", commit, after, batch, joined: undefined, at: now() };
}

/** For a task that is proved and, if it writes, whose `claim` is on the run's branch or holds all that is. */
export function taskCompleted(run: Run, task: Task, claim = standingClaim(run, task)): Change {
  const text = (claim && (hasWorker(run, task) ? claim.summary : verdictsOn(run, claim).at(-1)?.summary)) ?? "";
  const claims = claim && task.type === "write" ? [{ ...claim, merged: true }] : [];
  const merged = claims[0] && `, and merged as ${short(headCommit(applyChange(run, { put: { claims } })))}`;
  return taskSettled(
    run,
    { ...task, done: { text, output: claim?.output, at: now() } },
    { type: "task.completed", task: task.id, text: `${task.id} is complete${merged ?? ""}` },
    { claims },
  );
}

export function taskSettled(run: Run, task: Task, event: NewEvent, more: Put = {}): Change {
  return withChiefTold(
    run,
    { event, put: mergePuts(taskReleased(run, task), more, { tasks: [task] }) },
    task.done?.text,
  );
}

/** Ends all that is under way for a task. */
export function taskReleased(run: Run, task: Task): Put {
  const claims = new Set(run.claims.flatMap((claim) => (claim.task === task.id ? [claim.id] : [])));
  const checks = run.checks.filter((check) => claims.has(check.claim ?? "") && !check.seat && isPending(check));
  return mergePuts(
    seatsRetired(
      run,
      run.seats.filter((seat) => seat.task === task.id),
    ),
    { checks: checks.map(cancelledCheck) },
  );
}

/** Their open jobs end with them. */
export function seatsRetired(run: Run, seats: Seat[]): Put {
  const leaving = seats.filter((seat) => !seat.retired);
  const isLeaving = (id: string): boolean => leaving.some((seat) => seat.id === id);
  const jobs = run.jobs.filter(({ by, result }) => isLeaving(by) && !result);
  const own = {
    seats: leaving.map((seat) => ({ ...seat, retired: true })),
    calls: leaving.flatMap(({ id }) => withdrawCalls(run, id)),
    deliveries: run.deliveries.filter(({ seat, state }) => isLeaving(seat) && state === "queued").map(droppedDelivery),
    jobs: jobs.map((job) => ({ ...job, result: { ok: false, text: `${job.by} no longer needs it.`, at: now() } })),
  };
  const helpers = run.seats.filter((seat) => jobs.some(({ id }) => id === seat.job));
  return helpers.length > 0 ? mergePuts(own, seatsRetired(run, helpers)) : own;
}

export function withChiefTold(run: Run, change: Change, result?: string): Change {
  const { chief } = run.team;
  if (!chief) return change;
  const text = boardChanged(applyChange(run, change), `${change.event.text}.`, result);
  const deliveries = [{ ...newSignal(chief, change.event.text, text), interrupts: false }];
  return { ...change, put: mergePuts(change.put ?? {}, { deliveries }) };
}
