// How far a run has come from its goal to an approved plan.
import { withoutAttachments } from "../model/attachment";
import type { Run, Seat } from "../model/run";
import type { Plan } from "../model/task";

/** The team is at work in `interview`, `plan`, `challenge` and `work`; the other stages wait for the owner. */
export type Stage = "interview" | "questions" | "goal" | "plan" | "challenge" | "approval" | "work";

/** The agent that writes the plan, if the team has one. */
export function plannerOf({ team }: Pick<Run, "team">): string | undefined {
  return team.planning?.planner ?? team.chief;
}

export function planningStageOf(run: Run): Stage {
  if (run.tasks.length > 0) return "work";
  const { planning } = run.team;
  const plan = proposedPlan(run);
  if (plan) return plan.by === planning?.planner && planning.challenger && !plan.challenge ? "challenge" : "approval";
  if (!planning?.interview || run.brief?.confirmedAt || run.plans.length > 0) return "plan";
  if (run.questions.some(({ answer }) => answer === null)) return "questions";
  return run.brief ? "goal" : "interview";
}

export function proposedPlan(run: Run): Plan | undefined {
  return run.plans.findLast(({ state }) => state === "proposed");
}

/** The seat whose turn it is in planning. */
export function planningSeat(run: Run): Seat["id"] | undefined {
  const stage = planningStageOf(run);
  if (stage === "challenge") return run.team.planning?.challenger;
  return stage === "interview" || stage === "plan" ? plannerOf(run) : undefined;
}

const ASKS = /^(what|why|how|where|which|who|whom|whose|when|is|are|was|were|does|do|did|has|have|should|can|could)\b/i;
/** These are requests, however politely they are put. */
const REQUESTS =
  /^((can|could) (you|we|someone|somebody)\b(?! (please )?(explain|tell|describe))|why (not|don'?t (you|we))\b|(how|what) about\b|do (a|an|it|this|that)\b)/i;

/** Whether a goal is nothing but questions. */
export function readsAsQuestion(goal: string): boolean {
  const sentences = withoutAttachments(goal)
    .trim()
    .split(/(?<=[.?!])\s+|\n+/);
  return sentences.every((sentence) => sentence.endsWith("?") && ASKS.test(sentence) && !REQUESTS.test(sentence));
}
