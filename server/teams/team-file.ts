// Finding and reading teams: the built-in ones, and the project's own in .muster/teams.
import { readdir } from "node:fs/promises";
import { join, resolve } from "node:path";
import { Problem } from "../core/errors";
import { Team } from "../core/team";
import { changesWork } from "../core/tools";
import { installed } from "../system/install";
import { readYaml } from "./yaml-file";

const YAML = /\.ya?ml$/i;

export function isTeamPath(team: string): boolean {
  return YAML.test(team) || team.includes("/");
}

/** A project's team replaces a built-in one of the same name. */
export async function listTeams(repo: string): Promise<Team[]> {
  const teams = new Map<string, Team>();
  for (const folder of [installed("teams"), join(repo, ".muster/teams")]) {
    for (const name of (await readdir(folder).catch(() => [])).filter((file) => YAML.test(file)).sort()) {
      const team = await readTeam(join(folder, name));
      teams.set(team.name.toLowerCase(), team);
    }
  }
  return [...teams.values()];
}

export async function findTeam(repo: string, nameOrPath: string): Promise<Team> {
  if (isTeamPath(nameOrPath)) return readTeam(resolve(repo, nameOrPath));
  const teams = await listTeams(repo);
  const team = teams.find(({ name }) => name.toLowerCase() === nameOrPath.toLowerCase());
  if (team) return team;
  const names = teams.map(({ name }) => name).join(", ");
  throw new Problem(`There is no team named "${nameOrPath}".`, `Use one of ${names}, or give the path of a team file.`);
}

async function readTeam(file: string): Promise<Team> {
  const { value: team, problem } = await readYaml(file, Team);
  if (!Object.values(team.agents).some((agent) => changesWork(agent.mode))) {
    throw problem(["agents"], "no agent of this team can change the work.", "Give one agent `mode: implement`.");
  }
  return team;
}
