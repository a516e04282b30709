// From a goal to an approved plan: what the planner and the challenger hand in, and what the owner says to it.

import { loadPlan } from "../../config/plan/plan-file";
import { goalConfirmed, planChallenged, questionsAnswered, sentBack } from "../../context/plan-signals";
import { challengeBrief } from "../../context/task-briefs";
import type { ApprovePlanInput, ReviseInput } from "../../core/api/inputs";
import { Problem } from "../../core/errors";
import { type Change, mergePuts } from "../../core/model/change";
import type { NewEvent } from "../../core/model/event";
import { assertRunning, newId, newSignal, newTask, now } from "../../core/model/items";
import type { Run } from "../../core/model/run";
import type { Plan, Task, TaskSpec } from "../../core/model/task";
import { OWNER } from "../../core/model/team";
import type { InterviewInput, VerdictInput } from "../../core/model/tools";
import { parsePlan } from "../../core/plan/plan";
import { plannerOf, planningStageOf, proposedPlan, type Stage } from "../../core/plan/planning";
import { rejects } from "../../core/proof/standing";
import { headline, plural } from "../../core/text";
import { hasWorker } from "../../core/workflow/graph";
import { revokeGrant, windowFor } from "../calls/grants";
import { commit, type Engine, isDone, runOf, type SeatTarget, type Target } from "../engine";
import { assertVerifiable } from "./task-tools";
import { withChiefTold } from "./tasks";

const NOW: Record<Stage, string> = {
  interview: "The goal is not confirmed yet.",
  questions: "The owner has not answered yet.",
  goal: "The goal waits for the owner.",
  plan: "The goal is frozen, and there is no plan to decide on.",
  challenge: "The plan is being challenged.",
  approval: "The plan waits for the owner.",
  work: "The plan is approved, and the work has begun.",
};

function assertStage(run: Run, stages: Stage[], fix = "Look at the run again."): void {
  assertRunning(run);
  if (!stages.includes(planningStageOf(run))) throw new Problem(NOW[planningStageOf(run)], fix, "conflict");
}

const toPlanner = (run: Run, title: string, text: string): Change["put"] => ({
  deliveries: [newSignal(`${plannerOf(run)}`, title, text)],
});

export async function askOwner(engine: Engine, target: SeatTarget, input: InterviewInput): Promise<string> {
  await commit(engine, target, (run) => {
    assertStage(run, ["interview", "questions"], "If you must know, ask with `send`.");
    const questions = input.questions.map((each) => ({
      id: newId(),
      seat: target.seat,
      why: "",
      ...each,
      answer: null,
      at: now(),
    }));
    const text = `${target.seat} has ${plural(questions.length, "question")} for the owner`;
    return { event: { type: "interview.asked", text }, put: { questions } };
  });
  return "The owner has been asked. End your turn: you are woken with the answers.";
}

export function answerQuestions(engine: Engine, target: Target, answers: Record<string, string>): Promise<Run> {
  return commit(engine, target, (run) => {
    assertStage(run, ["questions"]);
    const questions = run.questions
      .filter(({ answer }) => answer === null)
      .map((each) => ({ ...each, answer: answers[each.id] ?? null }));
    const open = questions.find(({ answer }) => answer === null);
    if (open) throw new Problem(`"${headline(open.question)}" has no answer.`, "Answer each question.");
    const text = `The owner answered ${plural(questions.length, "question")}`;
    return {
      event: { type: "interview.answered", text },
      put: { questions, ...toPlanner(run, text, questionsAnswered(questions)) },
    };
  });
}

export async function proposeGoal(engine: Engine, target: SeatTarget, text: string): Promise<string> {
  await commit(engine, target, (run) => {
    assertStage(run, ["interview"], "End your turn, or go on with the plan if the goal is confirmed.");
    const event: NewEvent = { type: "goal.proposed", text: `${target.seat} proposes the goal: ${headline(text)}` };
    return { event, facts: { brief: { text, at: now(), confirmedAt: null } } };
  });
  return "The owner has been asked to confirm it. End your turn.";
}

export function confirmGoal(engine: Engine, target: Target, text: string): Promise<Run> {
  return commit(engine, target, (run) => {
    assertStage(run, ["goal"]);
    const event: NewEvent = { type: "goal.confirmed", text: "The owner confirmed the goal" };
    return {
      event,
      facts: { brief: { text, at: now(), confirmedAt: now() } },
      put: toPlanner(run, event.text, goalConfirmed(text)),
    };
  });
}

export function newPlan(by: string, markdown: string): Plan {
  return { id: newId(), by, markdown, challenge: null, state: "proposed", note: null, at: now() };
}

export async function proposePlan(engine: Engine, target: SeatTarget, markdown: string): Promise<string> {
  const before = runOf(engine, target.runId);
  const { chief, planning } = before.team;
  const isWorking = planningStageOf(before) === "work";
  const isChiefs = target.seat === chief && (isWorking || (!planning && before.plans.length === 0));
  const receipt = isChiefs
    ? "The tasks are added. Hand them out with `handover`."
    : "The plan is handed in. End your turn.";
  if (isDone(engine, target)) return receipt;
  if (isChiefs) await assertVerifiable(engine, target, await loadPlan(markdown, "plan", before.team, before.tasks));
  else await preloadPlan(before, markdown, before.tasks);
  await commit(engine, target, (run) => {
    assertStage(run, isChiefs ? ["plan", "work"] : ["plan"], "End your turn; you are woken when there is more to do.");
    if (!isChiefs && target.seat !== plannerOf(run))
      throw new Problem(`${plannerOf(run)} writes the plan.`, "End your turn.");
    const specs = parsePlan(markdown, "plan", run.team, run.tasks);
    const plan = newPlan(target.seat, markdown);
    const event: NewEvent = { type: "plan.proposed", text: `${target.seat} plans ${plural(specs.length, "task")}` };
    if (isChiefs) return { event, put: { plans: [{ ...plan, state: "approved" }], tasks: tasksOf(run, specs) } };
    const deliveries = planning?.challenger
      ? [newSignal(planning.challenger, "Challenge the plan", challengeBrief(run, plan))]
      : [];
    return { event, put: { plans: [plan], deliveries } };
  });
  return receipt;
}

/** Once the rounds are used up, the plan goes to the owner with the objections beside it. */
export async function challengePlan(engine: Engine, target: SeatTarget, input: VerdictInput): Promise<string> {
  await commit(engine, target, (run) => {
    assertStage(run, ["challenge"], "End your turn; you are woken when there is a plan to challenge.");
    const plan = proposedPlan(run);
    if (!plan) return null;
    const challenge = { seat: target.seat, blocking: [], notes: [], ...input };
    const rounds = run.plans.length - 1 - (run.plans.findLastIndex(({ note }) => note !== null) + 1);
    const goesBack = rejects(challenge) && rounds < run.team.limits.rounds;
    const event: NewEvent = {
      type: "plan.challenged",
      text: `${target.seat} gives the plan ${input.result}: ${headline(input.summary)}`,
    };
    const plans: Plan[] = [{ ...plan, challenge, state: goesBack ? "returned" : "proposed" }];
    return { event, put: { plans, ...(goesBack && toPlanner(run, event.text, planChallenged(challenge))) } };
  });
  return "Recorded. End your turn.";
}

export function revise(engine: Engine, target: Target, { note, edited }: ReviseInput): Promise<Run> {
  return commit(engine, target, (run) => {
    assertStage(run, ["goal", "approval"]);
    if (!plannerOf(run))
      throw new Problem("This team has no planner.", "Edit the plan yourself, or stop the run.", "conflict");
    const plan = proposedPlan(run);
    const what = plan ? "plan" : "goal";
    const event: NewEvent = { type: `${what}.returned`, text: `The owner sent the ${what} back: ${headline(note)}` };
    const proposed = plan?.markdown ?? run.brief?.text ?? "";
    const isEdited = edited !== undefined && edited !== proposed;
    const put = toPlanner(run, event.text, sentBack(what, note, edited ?? proposed, isEdited));
    if (!plan) return { event, facts: { brief: null }, put };
    const plans: Plan[] = isEdited
      ? [
          { ...plan, state: "edited" },
          { ...newPlan(OWNER, edited), state: "returned", note },
        ]
      : [{ ...plan, state: "returned", note }];
    return { event, put: { ...put, plans } };
  });
}

export async function approvePlan(engine: Engine, target: Target, input: ApprovePlanInput): Promise<void> {
  const before = runOf(engine, target.runId);
  const [earlier, authorization] = [before.authorization, windowFor(engine, before, input.authorize)];
  await preloadPlan(before, input.markdown ?? proposedPlan(before)?.markdown ?? "");
  const after = await commit(engine, target, (run) => {
    assertStage(run, ["approval"]);
    const plan = proposedPlan(run);
    if (plan?.id !== input.plan)
      throw new Problem("The plan has changed since you saw it.", "Read it again.", "conflict");
    const isEdited = input.markdown !== undefined && input.markdown !== plan.markdown;
    const change = planApproved(run, isEdited ? newPlan(OWNER, `${input.markdown}`) : plan);
    const put = mergePuts({ plans: isEdited ? [{ ...plan, state: "edited" }] : [] }, change.put ?? {});
    if (!input.authorize) return { ...change, put };

    return { ...change, put, facts: { authorization }, grant: authorization ?? undefined };
  });
  if (earlier && after.authorization?.id !== earlier.id) await revokeGrant(engine, earlier.id);
}

/** Reads a plan before the commit that needs its tasks. Its faults are told only if a plan is due at all. */
async function preloadPlan(run: Run, markdown: string, earlier: Run["tasks"] = []): Promise<void> {
  if (["plan", "approval"].includes(planningStageOf(run))) await loadPlan(markdown, "plan", run.team, earlier);
}

export function planApproved(run: Run, plan: Plan, specs = parsePlan(plan.markdown, "plan", run.team)): Change {
  const tasks = tasksOf(run, specs);
  const event: NewEvent = { type: "plan.approved", text: `The plan is approved, with ${plural(tasks.length, "task")}` };
  return withChiefTold(run, { event, put: { plans: [{ ...plan, state: "approved" }], tasks } });
}

function tasksOf(run: Run, specs: TaskSpec[]): Task[] {
  return specs
    .map((spec) => newTask({ ...spec, origin: "plan" }))
    .map((task) => ({ ...task, handed: !run.team.chief || task.type === "decision" || !hasWorker(run, task) }));
}
