// Finding and reading teams: the built-in ones, and the project's own in .muster/teams.

import { join, resolve } from "node:path";
import { Problem } from "../core/errors";
import type { Mode, RuntimeName } from "../core/team";
import { OWNER, type Team, teamOn } from "../core/team";
import { installed } from "../system/install";
import { assertSchemas, listSpecialists, spelt } from "./specialists";
import { readYaml, YAML, type YamlFile, yamlFilesIn } from "./yaml-file";

export function isTeamPath(team: string): boolean {
  return YAML.test(team) || team.includes("/");
}

/** A project's team replaces a built-in one of the same name. */
export async function listTeams(repo: string, standIn?: RuntimeName): Promise<Team[]> {
  const specialists = await specialistNames(repo);
  const teams = new Map<string, Team>();
  for (const file of await yamlFilesIn(installed("teams"), join(repo, ".muster/teams"))) {
    const team = await checkTeam(await readYaml(file, teamOn(standIn)), specialists);
    teams.set(team.name.toLowerCase(), team);
  }
  return [...teams.values()];
}

/** `standIn` runs the agents that name no runtime. */
export async function findTeam(repo: string, nameOrPath: string, standIn?: RuntimeName): Promise<Team> {
  if (isTeamPath(nameOrPath))
    return checkTeam(await readYaml(resolve(repo, nameOrPath), teamOn(standIn)), await specialistNames(repo));
  const teams = await listTeams(repo, standIn);
  const team = teams.find(({ name }) => name.toLowerCase() === nameOrPath.toLowerCase());
  if (team) return team;
  const names = teams.map(({ name }) => name).join(", ");
  throw new Problem(`There is no team named "${nameOrPath}".`, `Use one of ${names}, or give the path of a team file.`);
}

export async function specialistNames(repo: string): Promise<string[]> {
  return (await listSpecialists(repo)).map(({ name }) => name);
}

/** Gives the team with every name that it refers to spelt as it is declared. */
export async function checkTeam(file: YamlFile<Team>, specialists: string[]): Promise<Team> {
  const { value: team, problem } = file;
  const agents = Object.keys(team.agents);
  const twice = agents.find(
    (name, index) => agents.findIndex((other) => other.toLowerCase() === name.toLowerCase()) < index,
  );
  if (twice) throw problem(["agents", twice], `two agents are named "${twice}".`, "Rename one.");
  if (Object.values(team.agents).every(({ mode }) => mode === "oracle"))
    throw problem(["agents"], "no agent of this team can do the work.", "Give one agent `mode: implement`.");
  await assertSchemas(file);
  const holder = (name: string, path: string[], modes: Mode[]): string => {
    const [found = ""] = spelt([name], agents, "agent", path, problem);
    if (modes.some((mode) => mode === team.agents[found]?.mode)) return found;
    throw problem(path, `"${found}" cannot be the ${path.at(-1)}.`, `Name an agent in ${modes.join(" or ")} mode.`);
  };
  const reading: Mode[] = ["plan", "explore", "orchestrator"];
  const planning = team.planning && {
    ...team.planning,
    planner: holder(team.planning.planner, ["planning", "planner"], reading),
    challenger: team.planning.challenger && holder(team.planning.challenger, ["planning", "challenger"], reading),
  };
  if (planning && planning.planner === planning.challenger)
    throw problem(["planning", "challenger"], "the planner cannot challenge its own plan.", "Name another agent.");
  const addresses = [OWNER, ...agents, ...Object.keys(team.rooms).map((room) => `#${room}`)];
  const checked = Object.entries(team.agents).map(([name, agent]) => [
    name,
    {
      ...agent,
      talks: agent.talks && spelt(agent.talks, addresses, "agent or room", ["agents", name, "talks"], problem),
      delegates: spelt(agent.delegates, specialists, "specialist", ["agents", name, "delegates"], problem),
    },
  ]);
  const rooms = Object.entries(team.rooms).map(([room, members]) => [
    room,
    spelt(members, agents, "agent", ["rooms", room], problem),
  ]);
  const chief = team.chief && holder(team.chief, ["chief"], ["orchestrator"]);
  return { ...team, chief, planning, agents: Object.fromEntries(checked), rooms: Object.fromEntries(rooms) };
}
