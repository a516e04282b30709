// What agents and the owner can do with a task short of proving it: hand it over, split it, return it, decide it or drop it.

import { loadPlan } from "../../config/plan/plan-file";
import { taskRetried } from "../../context/plan-signals";
import type { RetryTaskInput } from "../../core/api/inputs";
import { Problem } from "../../core/errors";
import { LIMITS } from "../../core/limits";
import { applyChange, type Change, mergePuts } from "../../core/model/change";
import type { NewEvent } from "../../core/model/event";
import { assertRunning, byId, newSignal, newTask, now } from "../../core/model/items";
import type { Run, RunLists } from "../../core/model/run";
import type { Task, TaskSpec } from "../../core/model/task";
import { changesWork, OWNER } from "../../core/model/team";
import type { HandoverInput, SplitInput } from "../../core/model/tools";
import { cycleIn } from "../../core/plan/plan";
import { headline } from "../../core/text";
import { attemptOfSeat, attemptsAt, joinedIn, standingClaim } from "../../core/workflow/attempts";
import { ancestorsOf, isGoal, isSettled } from "../../core/workflow/graph";
import { carriedIn } from "../../core/workflow/merge-order";
import { withOwnerRemark } from "../../core/workflow/owner-words";
import { describeTask, phaseOf } from "../../core/workflow/task-state";
import { judge } from "../../policy/gate";
import { placeOf } from "../../workspace/run-place";
import { grantsInForce } from "../calls/grants";
import { commit, type Engine, exclusively, isDone, runOf, type SeatTarget, type Target } from "../engine";
import { snapshotOf } from "../seats/worktree";
import { returnClaim } from "./claim-returns";
import { taskReleased, taskSettled, withChiefTold } from "./tasks";

/** Commands that the owner has not seen must be ones that a builder could run without asking. */
export async function assertVerifiable(engine: Engine, target: SeatTarget, specs: TaskSpec[]): Promise<void> {
  const run = runOf(engine, target.runId);
  if (run.tasks.length + specs.length > LIMITS.tasks)
    throw new Problem(`A run has at most ${LIMITS.tasks} tasks.`, "Make fewer.");
  const place = placeOf(engine.home, run, { ...byId(run.seats, target.seat, "seat"), mode: "implement" });
  const terms = { rules: run.project.policy, grants: grantsInForce(engine, run.repo, run.id) };
  for (const { id, verify } of specs.filter((spec) => spec.verify)) {
    const { decision, reason } = judge({ kind: "shell", command: verify }, place, terms);
    if (decision !== "allow")
      throw new Problem(
        `The Verify commands of ${id} would not pass the gate. ${reason}`,
        "Use commands that stay within the worktree.",
      );
  }
}

/** An open task that is the seat's own or, for the chief, any. */
function heldBy(run: Run, seat: string, id: string | undefined): Task {
  assertRunning(run);
  const task = id
    ? byId(run.tasks, id.trim().toUpperCase(), "task")
    : attemptOfSeat(run, byId(run.seats, seat, "seat"))?.task;
  if (!task) throw new Problem("You have no task of your own.", "Name the task.");
  if (!attemptsAt(run, task).some((attempt) => attempt.seat === seat) && seat !== run.team.chief)
    throw new Problem(`${task.id} is not your task.`, "Leave it to its agent.");
  if (isSettled(task) || task.type === "decision" || standingClaim(run, task))
    throw new Problem(`${task.id} ${describeTask(run, task)}.`, "Leave it as it is.");
  return task;
}

/** The work that its seat has done so far. */
function carryOf(run: Run, task: Task): Promise<string | null> {
  const seat = run.seats.find(({ id }) => id === task.seat);
  return seat?.commit && task.type === "write"
    ? snapshotOf(run, seat, `Unfinished work on ${task.id}`)
    : Promise.resolve(task.carry);
}

export function handOver(engine: Engine, target: SeatTarget, input: HandoverInput): Promise<string> {
  return exclusively(engine, target.runId, async () => {
    const receipt = "Handed over. Each starts once its dependencies are complete and there is a free place.";
    if (isDone(engine, target)) return receipt;
    const run = runOf(engine, target.runId);
    const leads = target.seat === run.team.chief;
    const unhanded = run.tasks.filter((task) => !task.handed && !isSettled(task)).map(({ id }) => id);
    const named = input.tasks?.flatMap((entry) => entry.split(/[\s,]+/)).filter(Boolean) ?? [];
    const tasks = (named.length > 0 ? named : leads ? unhanded : [undefined]).map((id) => heldBy(run, target.seat, id));
    if (tasks.length === 0)
      throw new Problem("No task waits to be handed out.", "Name the tasks, or add some with `plan`.");
    if (
      !leads &&
      tasks.some((task) => task.handovers >= run.team.limits.rounds || takerOf(run, task, input.to) === task.agent)
    )
      throw new Problem(
        "It can go only to another agent, and only a few times.",
        "Finish it, or return it with `blocked`.",
      );
    await handTo(engine, target, tasks, target.seat, input.to, input.note);
    return receipt;
  });
}

function takerOf(run: Run, task: Task, to: string | undefined): string {
  const able = Object.entries(run.team.agents).filter(([, { mode }]) =>
    task.type === "write" ? changesWork(mode) : mode !== "oracle",
  );
  const taker = to ? able.find(([name]) => name.toLowerCase() === to.trim().toLowerCase())?.[0] : task.agent;
  if (taker) return taker;
  throw new Problem(
    `"${to}" cannot take ${task.id}, a ${task.type} task.`,
    `Use one of: ${able.map(([name]) => name).join(", ")}.`,
  );
}

/** A task that stays with its agent keeps its seat and conversation. Another agent starts from the work so far. */
async function handTo(
  engine: Engine,
  target: Target,
  tasks: Task[],
  from: string,
  to?: string,
  note?: string,
): Promise<void> {
  const before = runOf(engine, target.runId);
  const carries = await Promise.all(
    tasks.map((task) => (takerOf(before, task, to) === task.agent ? task.carry : carryOf(before, task))),
  );
  await commit(engine, target, (run) => {
    const puts = tasks.map(({ id }, index): Partial<RunLists> => {
      const task = { ...byId(run.tasks, id, "task"), handed: true, blocked: null, misses: 0 };
      const agent = takerOf(run, task, to);
      if (task.seat && agent === task.agent)
        return { tasks: [task], deliveries: [newSignal(task.seat, `Go on with ${id}`, taskRetried(task, from, note))] };
      const context = [task.context, note && `From ${from}: ${note}`].filter(Boolean).join("\n\n");
      const handovers = task.handovers + (task.seat ? 1 : 0);
      return mergePuts(taskReleased(run, task), {
        tasks: [{ ...task, agent, context, handovers, seat: null, carry: carries[index] ?? null }],
      });
    });
    const text = `${from} hands ${tasks.map((task) => `${task.id} to ${takerOf(run, task, to)}`).join(", ")}`;
    const facts =
      from === OWNER ? withOwnerRemark(run, `trying ${tasks.map(({ id }) => id).join(", ")} again`, note) : {};
    return { event: { type: "task.handed", tasks: tasks.map(({ id }) => id), text }, facts, put: mergePuts(...puts) };
  });
}

/** The task stays, behind its parts, so that splitting it loses none of its proof. */
export function splitTask(engine: Engine, target: SeatTarget, input: SplitInput): Promise<string> {
  return exclusively(engine, target.runId, async () => {
    const receipt = "The task is split, and its parts get seats of their own. End your turn.";
    if (isDone(engine, target)) return receipt;
    const before = runOf(engine, target.runId);
    const whole = heldBy(before, target.seat, input.task);
    if (whole.origin === "split" && whole.seat === target.seat)
      throw new Problem(`${whole.id} is a part already.`, "Finish it, or return it with `blocked`.");
    const specs = await loadPlan(input.markdown, "plan", before.team, before.tasks);
    if (whole.type !== "write" && specs.some(({ type }) => type === "write"))
      throw new Problem(`${whole.id} changes nothing, so none of its parts may.`, "Make them read-only.");
    await assertVerifiable(engine, target, specs);
    const carry = await carryOf(before, whole);
    await commit(engine, target, (run) => split(run, heldBy(run, target.seat, whole.id), specs, carry));
    return receipt;
  });
}

export function split(run: Run, whole: Task, specs: TaskSpec[], carry: string | null): Change {
  const isWritten = (id: string): boolean => {
    const part = specs.find((spec) => spec.id === id);
    return part ? part.type === "write" || part.dependsOn.some(isWritten) : !ancestorsOf(run, whole).has(id);
  };
  const first = specs.find(({ type, dependsOn }) => type === "write" && !dependsOn.some(isWritten));
  const unfinished = carry && !first && `The unfinished work on it is in the commit ${carry}.`;
  const parts = specs.map((spec) =>
    newTask({
      ...spec,
      origin: "split",
      dependsOn: [...new Set([...whole.dependsOn, ...spec.dependsOn])],
      mustNot: [...whole.mustNot, ...spec.mustNot],
      context: [`A part of ${whole.id}: ${whole.title}`, whole.context, unfinished, spec.context]
        .filter(Boolean)
        .join("\n\n"),
      ...(spec === first && { carry, joined: joinedIn(attemptsAt(run, whole)[0]) }),
    }),
  );
  const dependsOn = [...whole.dependsOn, ...parts.map(({ id }) => id)];
  const rest: Task = {
    ...whole,
    type: whole.type === "write" ? "verify" : whole.type,
    dependsOn,
    seat: null,
    handed: true,
    blocked: null,
    carry: null,
    joined: null,
  };
  const text = `${whole.id} is split into ${parts.map(({ id }) => id).join(", ")}`;
  const change: Change = {
    event: { type: "task.split", task: whole.id, text },
    put: mergePuts(taskReleased(run, whole), { tasks: [rest, ...parts] }),
  };
  const cycle = cycleIn(applyChange(run, change).tasks);
  if (cycle)
    throw new Problem(
      `The parts would make a cycle: ${cycle.join(" → ")}.`,
      `Let none depend on ${whole.id}, or on what waits for it.`,
    );
  return change;
}

export async function returnBlocked(engine: Engine, target: SeatTarget, reason: string): Promise<string> {
  await commit(engine, target, (run) => taskBlocked(run, heldBy(run, target.seat, undefined), reason));
  return "The task is returned. End your turn: you are woken if you are to go on.";
}

export function taskBlocked(run: Run, task: Task, reason: string): Change {
  const event: NewEvent = { type: "task.blocked", task: task.id, text: `${task.id} is blocked: ${headline(reason)}` };
  return withChiefTold(run, { event, put: { tasks: [{ ...task, blocked: reason }] } }, reason);
}

function taskConflict(run: Run, task: Task): Problem {
  return new Problem(`${task.id} ${describeTask(run, task)}.`, "Look at the run again.", "conflict");
}

export function decideTask(engine: Engine, target: Target, id: string, answer: string): Promise<Run> {
  return commit(engine, target, (run) => {
    assertRunning(run);
    const task = byId(run.tasks, id, "task");
    if (phaseOf(run, task) !== "decision") throw taskConflict(run, task);
    return taskSettled(
      run,
      { ...task, done: { text: answer, at: now() } },
      { type: "task.decided", task: id, text: `The owner decided ${id}: ${headline(answer)}` },
    );
  });
}

export async function retryTask(
  engine: Engine,
  target: Target,
  id: string,
  { note = "", agent }: RetryTaskInput,
): Promise<void> {
  if (isDone(engine, target)) return;
  const run = runOf(engine, target.runId);
  assertRunning(run);
  const task = byId(run.tasks, id, "task");
  const isMoved = takerOf(run, task, agent) !== task.agent;
  if (isMoved && isGoal(task))
    throw new Problem("This run has no plan, so its task stays with its agent.", "Leave the agent out.");
  const refused = phaseOf(run, task) === "refused" && standingClaim(run, task);
  if (refused) {
    await returnClaim(engine, isMoved ? { runId: run.id } : target, refused.id, note);
    if (!isMoved) return;
  }
  await exclusively(engine, run.id, async () => {
    const latest = runOf(engine, run.id);
    const open = byId(latest.tasks, id, "task");
    if (isSettled(open) || open.type === "decision" || (open.blocked === null && standingClaim(latest, open)))
      throw taskConflict(latest, open);
    await handTo(engine, target, [open], OWNER, agent, note);
  });
}

export function dropTask(engine: Engine, target: Target, id: string): Promise<Run> {
  return commit(engine, target, (run) => taskDropped(run, id));
}

export function taskDropped(run: Run, id: string): Change {
  assertRunning(run);
  const task = byId(run.tasks, id, "task");
  if (isGoal(task)) throw new Problem("This is the run's only task.", "Stop the run instead.", "conflict");
  if (isSettled(task)) throw taskConflict(run, task);
  if (carriedIn(run).some((each) => each.task.id === id))
    throw new Problem(`${id} is merged already.`, "Follow up on the run to have its work undone.", "conflict");
  return taskSettled(
    run,
    { ...task, dropped: true },
    { type: "task.dropped", task: id, text: `The owner dropped ${id}` },
  );
}
