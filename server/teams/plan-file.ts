// Reading a plan that the owner gives.
import { parsePlan } from "../core/plan";
import type { Team } from "../core/team";
import { readText } from "./yaml-file";

/** Gives its text, once that is known to be a plan for this team. */
export async function readPlan(file: string, team: Team): Promise<string> {
  const markdown = await readText(file);
  parsePlan(markdown, file, team);
  return markdown;
}
