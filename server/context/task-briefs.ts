// What an agent is told of its task or job, and of the work that came before it.

import type { Run, Seat } from "../core/model/run";
import type { Contract, Job, Plan, Task } from "../core/model/task";
import type { JsonSchema } from "../core/model/team";
import { plannerOf, planningStageOf } from "../core/plan/planning";
import { areRivals, attemptOfSeat, joinedIn } from "../core/workflow/attempts";
import { isExaminer } from "../core/workflow/examining";
import { isGoal, isQuestion, partsOf } from "../core/workflow/graph";
import { describeTask } from "../core/workflow/task-state";
import { branch, leaf } from "./xml";

/** Of a room's messages, the latest this many go into a kickoff. */
const RECENT = 50;

function contractLines({ title, expected, tools, must, mustNot, context }: Contract): string[] {
  return [
    leaf("do", title),
    ...expected.map((entry) => leaf("expected", entry)),
    ...tools.map((entry) => leaf("tool", entry)),
    ...must.map((entry) => leaf("must", entry)),
    ...mustNot.map((entry) => leaf("must-not", entry)),
    leaf("context", context),
  ];
}

export function schemaLine(schema: JsonSchema | null): string {
  return leaf("output-schema", schema && JSON.stringify(schema), { note: "give `claim` an `output` that meets it" });
}

export function taskBrief(run: Run, task: Task, seat: Seat): string {
  const attempt = attemptOfSeat(run, seat);
  const results = run.tasks
    .filter(({ id }) => task.dependsOn.includes(id))
    .map(({ id, title, type, done }) =>
      leaf(type === "decision" ? "owner-decided" : "earlier-task", done?.text ?? "The owner dropped this task.", {
        id,
        title,
      }),
    );
  return branch("task", { id: task.id, type: task.type }, [
    ...contractLines(task),
    ...task.files.map((file) => leaf("file", file)),
    ...((attempt && joinedIn(attempt))?.conflicts ?? []).map((file) => leaf("conflict-to-resolve", file)),
    leaf("verify", task.verify),
    leaf("report", task.output),
    schemaLine(task.schema),
    ...results,
  ]);
}

export function jobBrief(job: Job): string {
  const input = job.input === undefined ? null : JSON.stringify(job.input);
  return branch("job", { id: job.id, from: job.by }, [
    ...contractLines(job),
    leaf("input", input),
    schemaLine(job.schema),
  ]);
}

export function taskBoard(run: Run): string {
  const lines = partsOf(run).map((task) =>
    leaf("entry", task.title, { id: task.id, agent: task.agent, state: describeTask(run, task) }),
  );
  return lines.length > 0 ? branch("all-tasks", {}, lines) : "";
}

/** What was said in its rooms before it was there. */
export function roomLines(run: Run, seat: Seat): string[] {
  const rooms = Object.entries(run.team.rooms).flatMap(([room, members]) =>
    !seat.job && members.includes(seat.agent) ? `#${room}` : [],
  );
  return (run.private ? [] : run.messages)
    .filter(({ id, to }) => rooms.includes(to) && !run.deliveries.some((d) => d.about === id && d.seat === seat.id))
    .filter(({ from }) => !areRivals(run, seat.id, from))
    .slice(-RECENT)
    .map(({ from, to, context, ask }) =>
      leaf("said-earlier", [context, ask].filter(Boolean).join("\n"), { from, room: to }),
    );
}

function interviewLines(run: Run): string[] {
  return run.questions.map(({ question, answer }) => leaf("owner-answered", answer, { question }));
}

export function challengeBrief(run: Run, plan: Plan): string {
  return branch("review", { of: "plan", author: plan.by }, [
    ...interviewLines(run),
    leaf("plan", plan.markdown),
    leaf("next", "Challenge this plan against the goal and the code, then call `verdict`."),
  ]);
}

export function firstStep(run: Run, seat: Seat): string {
  const task = attemptOfSeat(run, seat)?.task;
  if (seat.job) return "Do the job, then call `claim` with the result.";
  if (isExaminer(run, seat))
    return "Write the acceptance tests for the goal, then call `claim`. Do not meet the goal yourself.";
  if (task && isQuestion(task))
    return "The goal is a question. Find the answer, then call `claim` with the whole of it as `summary`.";
  if (task && isGoal(task)) return "Meet the goal, then call `claim`.";
  if (task) return "Do your task and no other, then call `claim`.";
  if (seat.mode === "oracle") return `Review the claim that follows against this ${seat.task ? "task" : "goal"}.`;
  const stage = seat.id === plannerOf(run) && planningStageOf(run);
  if (stage === "interview") return "Study the code, then call `interview` or, if nothing needs asking, `goal`.";
  return stage === "plan" ? "Study the code, then call `plan`." : "Answer what follows.";
}
