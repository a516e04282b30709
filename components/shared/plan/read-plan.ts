// A plan as it is being typed: its tasks, or why it would be refused.
import { messageOf, Problem } from "@/server/core/errors";
import type { TaskSpec } from "@/server/core/model/task";
import type { Team } from "@/server/core/model/team";
import { parsePlan } from "@/server/core/plan/plan";

export type PlanFault = { line: number | null; cause: string; fix: string };

export function readPlan(markdown: string, team: Team): { tasks: TaskSpec[]; fault: PlanFault | null } {
  try {
    return { tasks: parsePlan(markdown, "plan", team), fault: null };
  } catch (error) {
    const [, line, cause = messageOf(error)] = /^plan:(\d+): ([\s\S]*)/.exec(messageOf(error)) ?? [];
    const fix = error instanceof Problem ? error.fix : "";
    return { tasks: [], fault: { line: line ? Number(line) : null, cause, fix } };
  }
}
