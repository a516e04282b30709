// Reading a plan that the owner or an agent gives, without holding the server up.

import type { TaskSpec } from "../../core/model/task";
import type { Team } from "../../core/model/team";
import { isPlanRemembered, parsePlan, rememberPlan } from "../../core/plan/plan";
import { asideIf } from "../../system/aside";
import { readText } from "../yaml-file";

/** In characters. */
const SMALL_PLAN = 12_000;

/** Gives its text, once that is known to be a plan for this team. */
export async function readPlan(file: string, team: Team): Promise<string> {
  const markdown = await readText(file);
  await loadPlan(markdown, file, team);
  return markdown;
}

/** As `parsePlan`, which afterwards gives the same tasks at once. */
export async function loadPlan(
  markdown: string,
  source: string,
  team: Team,
  earlier: TaskSpec[] = [],
): Promise<TaskSpec[]> {
  const isLarge = markdown.length > SMALL_PLAN && !isPlanRemembered(markdown, team, earlier);
  const tasks = await asideIf(isLarge, "plan", parsePlan, markdown, source, team, earlier);
  if (isLarge) rememberPlan(markdown, team, earlier, structuredClone(tasks));
  return tasks;
}
