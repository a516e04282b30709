// Reading a rehearsal script for a team.
import { Rehearsal } from "../../core/model/rehearsal";
import type { Specialist, Team } from "../../core/model/team";
import { readYaml } from "../yaml-file";

/** `attempts` are the agents of several attempts. The further ones need no steps of their own. */
export async function readRehearsal(
  file: string,
  team: Team,
  specialists: Specialist[],
  attempts: string[] = [],
): Promise<Rehearsal> {
  const { value, problem } = await readYaml(file, Rehearsal);
  const agents = Object.keys(team.agents);
  const entries = Object.entries(value).map(([key, steps]) => {
    const [name = "", ...task] = key.split("/");
    const agent = [...agents, ...specialists.map((each) => each.name)].find(
      (candidate) => candidate.toLowerCase() === name.toLowerCase(),
    );
    // One script may serve several teams, but one that misses an agent and names a stranger is a misspelling.
    const unscripted = agents.filter(
      (other) =>
        attempts.indexOf(other) < 1 &&
        !Object.keys(value).some((k) => k.toLowerCase().split("/")[0] === other.toLowerCase()),
    );
    if (!agent && unscripted.length > 0) {
      throw problem(
        [key],
        `the team "${team.name}" has no agent named "${name}".`,
        `Use one of: ${agents.join(", ")}.`,
      );
    }
    return [[agent ?? name, ...task.map((id) => id.toUpperCase())].join("/"), steps];
  });
  return Object.fromEntries(entries);
}
