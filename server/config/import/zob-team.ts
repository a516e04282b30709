// zob-harness teams: a ZTeam with its rooms, a team of leads and workers, and one agent on its own.
import { basename, dirname, join } from "node:path";
import { LIMITS } from "../../core/limits";
import { changesWork, Mode, Team } from "../../core/model/team";
import { checkTeam } from "../team/team-file";
import { parseYaml } from "../yaml-file";
import { type Converted, freeImportName, safeName, toYaml } from "./converted";
import type { ImportedValue, ImportReader } from "./entry";
import {
  type AgentFile,
  canWrite,
  definitionOf,
  readBeside,
  readZobAgent,
  toolsIn,
  type ZobAgent,
  zobModeOf,
} from "./zob-agent";
import { type RoomSpeaker, seatingOf, talksOf } from "./zob-rooms";

export type ZobTeamFile = {
  name: string;
  description?: string;
  storeBodies?: boolean;
  agents: Record<string, AgentFile>;
  rooms?: Record<string, string[]>;
};

export async function zobTeam(root: ImportedValue, reading: ImportReader): Promise<Converted> {
  root.get("schema").text();
  const id = root.get("id").text() ?? root.get("name").required();
  const listed = [...root.get("members").items(), ...root.get("agents").items()];
  const idOf = (member: ImportedValue): string =>
    typeof member.peek === "string"
      ? member.required()
      : (member.get("zagentId").text() ?? member.get("id").required());
  const ids = [...new Set(listed.map(idOf))];
  assertSize(root, ids.length, "members");
  const pack = await modePack(root, reading);
  const declared = root.get("rooms").items();
  const rooms = declared.map((room) => (typeof room.peek === "string" ? room : room.get("id")).required());
  const usualRooms = ["defaultRoom", "activeRoom"].flatMap((key) => root.get(key).text() ?? []);
  const stores = storesBodies(root);

  const members: (RoomSpeaker & { agent: AgentFile })[] = [];
  for (const each of ids) {
    const own = listed.filter((member) => idOf(member) === each && typeof member.peek !== "string");
    const defined = await definitionOf(each, root, reading);
    if (!defined) reading.warn(`There is no file for ${each} beside the team, so its prompt and limits are missing.`);
    if (defined?.entry.get("team").peek === id) defined.entry.get("team").text();
    const entries = defined ? [...own, defined.entry] : own;
    stores.push(...entries.flatMap(storesBodies));
    const seating = seatingOf(entries);
    if (seating.rooms.length === 0) seating.rooms = usualRooms.length > 0 ? [...new Set(usualRooms)] : rooms;
    const roles = [defined?.role, ...own.map((member) => member.get("role").text())];
    const names = [...roles, ...seating.aliases, each.split(/[-_]/).slice(-2).join(" "), seating.roles[0]];
    const mode = zobModeOf(each, narrowPowers(defined ?? {}, scopedMode(pack, each, roles)), names, reading);
    const name = nameFor(each, members, reading);
    const allRoles = [...new Set([...roles, ...seating.roles].flatMap((role) => role ?? []))];
    const told = [
      allRoles.length > 0 ? `Your role: ${allRoles.join(", ")}.` : "",
      seating.aliases.length > 0 ? `Your instructions may call you ${seating.aliases.join(" or ")}.` : "",
    ];
    const policies = [root, ...entries].map((entry) => entry.get("communicationPolicy"));
    members.push({ ...seating, name, mode, policies, agent: agentFile(mode, defined, [told.join(" ").trim()]) });
  }
  if (members.some(({ aliases }) => aliases.length > 0))
    reading.warn("`alias` is stated in each agent's prompt, but messages are addressed by the agent's name.");

  const seated = (room: string) => members.filter((each) => each.rooms.map(safeName).includes(room));
  const allRooms = [...rooms, ...members.flatMap((member) => member.rooms)].map((room) => {
    if (safeName(room) !== room) reading.warn(`The room "${room}" is named ${safeName(room)}.`);
    return safeName(room);
  });
  return finish("team", reading, {
    name: nameFor(id, [], reading),
    description: root.get("description").text(),
    storeBodies: stores.includes(false) ? false : undefined,
    agents: Object.fromEntries(members.map((each) => [each.name, { ...each.agent, talks: talksOf(each, members) }])),
    rooms: Object.fromEntries(allRooms.map((room) => [room, seated(room).map(({ name }) => name)])),
  });
}

/** An orchestrator talks to its leads, and each lead to its workers. */
export async function zobHierarchy(root: ImportedValue, reading: ImportReader): Promise<Converted> {
  const heads = [root.get("orchestrator")].filter(({ isGiven }) => isGiven);
  const [leads, workers] = [root.get("leads").items(), root.get("workers").items()];
  const all = [...heads, ...leads, ...workers];
  assertSize(root, all.length, "workers");
  const named: { entry: ImportedValue; name: string }[] = [];
  for (const entry of all) named.push({ entry, name: nameFor(entry.get("id").required(), named, reading) });
  const isWithin = (worker: ImportedValue, lead: ImportedValue): boolean =>
    [
      worker.get("leadId").text() === lead.get("id").text(),
      lead.get("workerIds").texts()?.includes(worker.get("id").required()),
    ].includes(true);
  const answersTo = (one: ImportedValue, other: ImportedValue): boolean =>
    workers.includes(one) && leads.some((lead) => isWithin(one, lead))
      ? leads.includes(other) && isWithin(one, other)
      : heads.includes(other) && one !== other;

  const agents: Record<string, AgentFile> = {};
  for (const { entry, name } of named) {
    const kind = entry.get("agent").text() ?? name;
    const defined = await definitionOf(kind, root, reading);
    if (!defined) reading.warn(`There is no file for ${kind} beside the team, so its prompt and limits are missing.`);
    const given = narrowPowers(defined ?? {}, { tools: toolsIn(entry.get("requiredTools")) });
    const mode = workers.includes(entry) ? zobModeOf(name, given, [kind, name], reading) : "orchestrator";
    const task = entry.get("taskTemplate").text()?.replaceAll("{goal}", "the goal").replaceAll("{run.id}", "this run");
    const told = [entry.get("description").text(), entry.get("responsibilities").texts()?.join("\n"), task];
    const talks = named.filter((other) => answersTo(entry, other.entry) || answersTo(other.entry, entry));
    agents[name] = { ...agentFile(mode, defined, told), talks: talks.map((other) => other.name) };
  }
  const name = nameFor(root.get("name").required(), [], reading);
  return finish("team", reading, { name, description: root.get("description").text(), agents });
}

/** Muster keeps agents in teams, so it becomes one. */
export async function zobAgent(root: ImportedValue, reading: ImportReader, body?: string): Promise<Converted> {
  const name = nameFor(root.get("id").text() ?? root.get("name").required(), [], reading);
  const defined = await readZobAgent(root, reading, body);
  const mode = zobModeOf(name, defined, [defined.role, name], reading);
  const agents = { [name]: agentFile(mode, defined, [defined.role && `Your role: ${defined.role}.`]) };
  if (mode === "oracle") addAgent(agents, "implement", reading);
  if (changesWork(mode)) addAgent(agents, "oracle", reading);
  return finish("agent", reading, {
    name,
    storeBodies: storesBodies(root).includes(false) ? false : undefined,
    agents,
  });
}

export function addAgent(agents: ZobTeamFile["agents"], mode: "implement" | "oracle", reading: ImportReader): void {
  const name = freeImportName(mode === "oracle" ? "oracle" : "builder", Object.keys(agents));
  agents[name] = { mode };
  reading.warn(`A run needs an agent in ${mode} mode, so ${name} was added.`);
}

export function agentFile(mode: Mode, defined: ZobAgent | undefined, told: (string | undefined)[]): AgentFile {
  const prompt = [...told, ...(defined?.told ?? [])].filter(Boolean).join("\n\n");
  return { mode, model: defined?.model, effort: defined?.effort, prompt: prompt || undefined };
}

export async function checkedTeam(team: ZobTeamFile): Promise<Team> {
  return checkTeam(parseYaml(`the imported team ${team.name}`, toYaml(team), Team), []);
}

type Powers = Pick<ZobAgent, "mode" | "tools">;

/** What a team says of an agent never lets it write where its own file does not. */
export function narrowPowers(own: Powers, given: Powers): Powers {
  const keepsMode = own.mode && given.mode && !changesWork(own.mode) && changesWork(given.mode);
  return {
    mode: keepsMode ? own.mode : (given.mode ?? own.mode),
    tools: own.tools && !canWrite(own.tools) ? own.tools : (given.tools ?? own.tools),
  };
}

async function finish(kind: "team" | "agent", reading: ImportReader, team: ZobTeamFile): Promise<Converted> {
  const having = (test: (mode: Mode) => boolean) =>
    Object.entries(team.agents).flatMap(([name, { mode }]) => (test(mode) ? [name] : []));
  if (having((mode) => mode !== "oracle").length === 0) addAgent(team.agents, "implement", reading);
  const [[writer], leads] = [having(changesWork), having((mode) => mode === "orchestrator")];
  const lead = leads.find((name) => /chief/i.test(name)) ?? leads[0];
  if (!writer) reading.warn("No agent may change the work, so this team only answers questions.");
  else if (having((mode) => mode === "oracle").length === 0)
    reading.warn("No agent is an oracle. Add one with `mode: oracle`, or the team's work cannot ship.");
  if (writer && lead)
    reading.warn(`Without a plan, the goal goes to ${writer}. Add \`chief: ${lead}\` to have it divided into tasks.`);
  await checkedTeam(team);
  return { kind, value: team, files: { [`teams/${team.name}.yaml`]: toYaml(team) } };
}

function assertSize(root: ImportedValue, count: number, key: string): void {
  if (count === 0) throw root.get(key).problem("this team has no agent.", `List its agents under "${key}".`);
  if (count > LIMITS.list) throw root.get(key).problem(`this team has over ${LIMITS.list} agents.`, "Divide it.");
}

function nameFor(id: string, earlier: { name: string }[], reading: ImportReader): string {
  const taken = earlier.map(({ name }) => name);
  const name = freeImportName(safeName(id), taken);
  if (name !== id) reading.warn(`"${id}" cannot be a name here, and is ${name}.`);
  return name;
}

function storesBodies(entry: ImportedValue): (boolean | undefined)[] {
  return [entry, entry.get("communicationPolicy")].map((each) => each.get("bodyStored").flag());
}

async function modePack(root: ImportedValue, reading: ImportReader): Promise<ImportedValue | undefined> {
  const entry = root.get("metadata").get("modePackRef");
  const reference = entry.text();
  const found = reference ? await readBeside(root.file, [join(dirname(root.file), basename(reference))]) : undefined;
  if (reference && !found) entry.warn("names a file that is not beside the team, so its modes were left out");
  return found && reading.open(found.file, found.text);
}

/** The mode that a team's pack gives an agent by default. */
function scopedMode(pack: ImportedValue | undefined, id: string, roles: (string | undefined)[]): Powers {
  if (!pack) return {};
  const defaults = pack.get("defaults");
  const byRole = roles.map((role) => role && defaults.get("byRole").get(role).text());
  const wanted = defaults.get("byAgent").get(id).text() ?? byRole.find(Boolean);
  const modes = pack.get("modes").items();
  const scoped = modes.find((mode) => mode.get("id").text() === wanted);
  if (!scoped) return {};
  const tools = toolsIn(scoped.get("toolPolicy").get("allowedTools")) ?? toolsIn(scoped.get("allowedTools"));
  return { mode: scoped.get("baseMode").fitting(Mode), tools };
}
