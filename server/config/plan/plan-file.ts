// Reading a plan that the owner gives.

import type { Team } from "../../core/model/team";
import { parsePlan } from "../../core/plan/plan";
import { readText } from "../yaml-file";

/** Gives its text, once that is known to be a plan for this team. */
export async function readPlan(file: string, team: Team): Promise<string> {
  const markdown = await readText(file);
  parsePlan(markdown, file, team);
  return markdown;
}
