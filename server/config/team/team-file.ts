// Finding and reading teams: the built-in ones, and the project's own in .muster/teams.

import { existsSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import { Problem } from "../../core/errors";
import type { Mode, RuntimeName } from "../../core/model/team";
import { OWNER, oraclesOf, type Team, teamOn, writerOf } from "../../core/model/team";
import { installed } from "../../system/install";
import { type Catalogue, entryNamed, readCatalogue } from "../catalogue";
import { readYaml, YAML, type YamlFile, yamlFilesIn } from "../yaml-file";
import { assertSchemas, matchKnownNames, specialistNames } from "./specialists";

/** A team's name may look like a path too, as `web/api` does. It is then the name unless there is such a file. */
export function isTeamPath(team: string): boolean {
  return YAML.test(team) || team.includes("/");
}

export function isFile(path: string): boolean {
  return existsSync(path) && statSync(path).isFile();
}

export async function listTeams(repo: string, standIn?: RuntimeName): Promise<Catalogue<Team>> {
  const specialists = await specialistNames(repo);
  return readCatalogue(
    await yamlFilesIn(installed("teams")),
    await yamlFilesIn(join(repo, ".muster/teams")),
    async (file) => checkTeam(await readYaml(file, teamOn(standIn)), specialists),
  );
}

/** `standIn` runs the agents that name no runtime. */
export async function findTeam(repo: string, nameOrPath: string, standIn?: RuntimeName): Promise<Team> {
  const path = resolve(repo, nameOrPath);
  const read = async (): Promise<Team> => checkTeam(await readYaml(path, teamOn(standIn)), await specialistNames(repo));
  if (isTeamPath(nameOrPath) && isFile(path)) return read();
  const teams = await listTeams(repo, standIn);
  const team = entryNamed(teams, nameOrPath);
  if (team) return team;
  if (isTeamPath(nameOrPath)) return read();
  const names = teams.entries.map(({ name }) => name).join(", ");
  const broken = teams.broken.map(({ problem }) => `\n${problem.message}`).join("");
  throw new Problem(
    `There is no team named "${nameOrPath}"${broken ? `, unless it is in a file that cannot be read:${broken}` : "."}`,
    `Use one of ${names}, or give the path of a team file.`,
  );
}

/** Gives the team with every name that it refers to spelt as it is declared. */
export async function checkTeam(file: YamlFile<Team>, specialists: string[]): Promise<Team> {
  const { value: team, problem } = file;
  const agents = Object.keys(team.agents);
  const firsts = new Map(agents.toReversed().map((name) => [name.toLowerCase(), name]));
  const twice = agents.find((name) => firsts.get(name.toLowerCase()) !== name);
  if (twice) throw problem(["agents", twice], `two agents are named "${twice}".`, "Rename one.");
  if (Object.values(team.agents).every(({ mode }) => mode === "oracle"))
    throw problem(["agents"], "no agent of this team can do the work.", "Give one agent `mode: implement`.");
  await assertSchemas(file);
  const holder = (name: string, path: string[], modes: Mode[]): string => {
    const [found = ""] = matchKnownNames([name], agents, "agent", path, problem);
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
      talks:
        agent.talks && matchKnownNames(agent.talks, addresses, "agent or room", ["agents", name, "talks"], problem),
      delegates: matchKnownNames(agent.delegates, specialists, "specialist", ["agents", name, "delegates"], problem),
    },
  ]);
  const rooms = Object.entries(team.rooms).map(([room, members]) => [
    room,
    matchKnownNames(members, agents, "agent", ["rooms", room], problem),
  ]);
  const chief = team.chief && holder(team.chief, ["chief"], ["orchestrator"]);
  const examiner = team.examiner && holder(team.examiner, ["examiner"], ["implement"]);
  const named = { agents: Object.fromEntries(checked), rooms: Object.fromEntries(rooms) };
  const whole = { ...team, chief, planning, examiner, ...named };
  if (examiner) assertExaminerFits(whole, examiner, problem);
  return whole;
}

function assertExaminerFits(team: Team, examiner: string, problem: YamlFile<Team>["problem"]): void {
  if (!writerOf(team))
    throw problem(["examiner"], "the examiner cannot also do the work.", "Give another agent `mode: implement`.");
  if (oraclesOf(team).length === 0)
    throw problem(["examiner"], "no agent could rule on a disputed test.", "Give one agent `mode: oracle`.");
  if (team.chief || team.planning)
    throw problem(
      ["examiner"],
      "a team with an examiner takes no plan.",
      "Remove `examiner`, or `chief` and `planning`.",
    );
  const room = Object.keys(team.rooms).find((name) => team.rooms[name]?.includes(examiner));
  if (room)
    throw problem(["rooms", room], "the examiner could give its tests away in a room.", "Take it out of the room.");
  if (team.agents[examiner]?.delegates.length)
    throw problem(["agents", examiner, "delegates"], "the examiner cannot delegate.", "Remove `delegates`.");
}
