// A run as a graph of tasks. At its root is the goal task, whose claim is the one that the ship gate judges.

import { lookupBy } from "../model/lookup";
import type { Run, Seat } from "../model/run";
import { Task } from "../model/task";
import { MUSTER } from "../model/team";

/** The goal task of a run that is divided into parts. No agent works on it and it is never stored. */
const MERGE_OF_PARTS: Task = Task.parse({ id: "", title: "", origin: "goal", agent: MUSTER });

const tasksById = lookupBy<Task>(({ id }) => id);

export function isGoal({ origin }: Task): boolean {
  return origin === "goal";
}

/** One agent holds it, or else it depends on every part and Muster claims their merge. A further question is a new one. */
export function goalTask(run: Run): Task {
  return run.tasks.findLast(isGoal) ?? { ...MERGE_OF_PARTS, dependsOn: run.tasks.map(({ id }) => id) };
}

/** The tasks into which the goal is divided; none if one agent holds it. */
export function partsOf(run: Run): Task[] {
  return run.tasks.filter((task) => !isGoal(task));
}

export function graphOf(run: Run): Task[] {
  return [...partsOf(run), goalTask(run)];
}

/** As a list for a change to put. */
export function stored(task: Task): Task[] {
  return task.id === MERGE_OF_PARTS.id ? [] : [task];
}

export function taskOf(run: Run, id: string | null): Task | undefined {
  return id === MERGE_OF_PARTS.id ? goalTask(run) : tasksById(run.tasks, id)[0];
}

/** The task that a seat works on or reviews. An oracle with no task of its own reviews the goal. */
export function taskOfSeat(run: Run, seat: Seat): Task | undefined {
  if (seat.task) return taskOf(run, seat.task);
  const goal = goalTask(run);
  return seat.id === goal.seat || seat.attempt > 1 || seat.mode === "oracle" ? goal : undefined;
}

/** A goal that only reads. Its answer completes it, with no commit, check or review. */
export function isQuestion(task: Task): boolean {
  return isGoal(task) && task.type !== "write";
}

export function makesCommit(run: Run): boolean {
  return !isQuestion(goalTask(run));
}

export function isSettled(task: Task): boolean {
  return task.done !== null || task.dropped;
}

/** The dependencies that are still open. */
export function waitsFor(run: Run, task: Task): string[] {
  return task.dependsOn.filter((id) => !tasksById(run.tasks, id).some(isSettled));
}

/** All that it depends on, however indirectly. */
export function ancestorsOf(run: Run, task: Task): Set<string> {
  const found = new Set(task.dependsOn);
  for (const id of found) for (const next of taskOf(run, id)?.dependsOn ?? []) found.add(next);
  return found;
}

/** Without a worker, Muster claims the head commit for the task, runs its Verify commands, and has that reviewed. */
export function hasWorker(run: Run, { type, agent, verify }: Task): boolean {
  return agent !== MUSTER && run.team.agents[agent]?.mode !== "oracle" && !(type === "verify" && verify);
}
