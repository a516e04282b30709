// How far a planned run has come, in one sentence.

import type { Run } from "@/server/core/model/run";
import { planningStageOf, type Stage } from "@/server/core/plan/planning";
import { plural } from "@/server/core/text";

const STAGES: Record<Exclude<Stage, "work">, string> = {
  interview: "The planner is working out the goal.",
  questions: "The planner waits for your answers.",
  goal: "The goal waits for you to confirm it.",
  plan: "The plan is being written.",
  challenge: "The plan is being challenged.",
  approval: "The plan waits for your approval.",
};

export function progressOf(run: Run): string {
  const stage = planningStageOf(run);
  if (stage !== "work") return STAGES[stage];
  const kept = run.tasks.filter(({ dropped }) => !dropped);
  const dropped = run.tasks.length - kept.length;
  const done = kept.filter((task) => task.done).length;
  return `${done} of ${plural(kept.length, "task")} done${dropped ? `, and ${dropped} dropped` : ""}.`;
}
