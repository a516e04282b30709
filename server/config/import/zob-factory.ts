// A zob-harness factory.json. Its stages become a plan, their agents a team, and its placeholders inputs.

import { changesWork, type Mode } from "../../core/model/team";
import { parsePlan } from "../../core/plan/plan";
import { FactoryFile } from "../factory/factory-file";
import { parseYaml } from "../yaml-file";
import { type Converted, safeName, toYaml } from "./converted";
import type { ImportedValue, ImportReader } from "./entry";
import { canWrite, definitionOf, zobModeOf } from "./zob-agent";
import { addAgent, agentFile, checkedTeam, narrowPowers, type ZobTeamFile } from "./zob-team";

/** A run has no folder of outputs: each task is given the results of those that it depends on. */
const RUN_WORDS = new Map([
  ["run.id", "(this run)"],
  ["run.dir", "(this run's worktree)"],
  ["outputs.dir", "(the results of the earlier tasks)"],
]);

const LISTS = { requiredTools: "Tools", mustDo: "Must", mustNotDo: "Must Not" };

export async function zobFactory(root: ImportedValue, reading: ImportReader): Promise<Converted> {
  const given = root.get("name").required();
  const name = safeName(given);
  if (name !== given) reading.warn(`"${given}" cannot be a name here, and is ${name}.`);
  const inputs: Record<string, { type: "string"; description: string }> = {};
  const filled = (text: string): string =>
    text.replace(/\s+/g, " ").replace(/(?<![${])\{+([a-z]\w*(?:\.\w+)*)\}+/gi, (all, key: string) => {
      if (key === "factory.name") return name;
      const words = RUN_WORDS.get(key);
      if (words) reading.warn(`\`${all}\` has no equivalent in Muster, and reads "${words}".`);
      else inputs[key.replaceAll(".", "_")] = { type: "string", description: `Stands for ${key}` };
      return words ?? `{{${key.replaceAll(".", "_")}}}`;
    });

  const agents: ZobTeamFile["agents"] = {};
  const tasks: string[] = [];
  let earlier: string[] = [];
  for (const stage of root.get("stages").items()) {
    const title = filled(stage.get("name").required());
    const ids = [stage.get("agent").text() ?? [], stage.get("agents").texts() ?? []].flat();
    if (ids.length === 0) {
      stage.warn(`${title} has no \`agent\`, and was left out with its ${Object.keys(Object(stage.peek)).join(", ")}`);
      continue;
    }
    const type = stage.get("type").text() ?? "map";
    if (!["map", "reduce", "validate"].includes(type))
      stage.get("type").warn(`of ${title} is ${type}; it became a task that always runs`);
    if (type === "reduce") stage.get("type").warn("of reduce sees one item: each row of a batch is a run of its own");
    const tools = stage.get("requiredTools").texts();
    const current: string[] = [];
    for (const id of ids) {
      const agent = safeName(id);
      if (!Object.hasOwn(agents, agent)) agents[agent] = await agentFor(id, root, reading);
      const mode = agents[agent]?.mode ?? "explore";
      const taskId = `T${String(tasks.length + 1).padStart(3, "0")}`;
      const context = ["promptTemplate", "context"].flatMap((key) => stage.get(key).text() ?? []).join(" ");
      const lines = [
        `**Type**: ${taskType(mode, tools)}`,
        `**Agent**: ${agent}`,
        `**Depends On**: ${earlier.join(", ") || "None"}`,
        ...field("Expected", [stage.get("expectedOutcome").text() ?? []].flat().map(filled)),
        ...Object.entries(LISTS).flatMap(([key, label]) => field(label, (stage.get(key).texts() ?? []).map(filled))),
        ...(context ? [`**Context**: ${filled(context)}`] : []),
      ];
      tasks.push([`- [ ] ${taskId} ${title}`, ...lines].join("\n  "));
      current.push(taskId);
    }
    earlier = current;
  }
  if (!Object.values(agents).some(({ mode }) => changesWork(mode))) addAgent(agents, "implement", reading);
  if (!Object.values(agents).some(({ mode }) => mode === "oracle")) addAgent(agents, "oracle", reading);
  const blockers = (root.get("noShipBlockers").texts() ?? []).map((blocker) => `\n- ${blocker}`).join("");
  for (const agent of Object.values(agents).filter(({ mode }) => blockers && mode === "oracle"))
    agent.prompt = `${agent.prompt ?? ""}\n\nGive FAIL for any of these:${blockers}`.trim();

  const description = root.get("description").text();
  const factory = { name, description, goal: filled(description ?? `Carry out the stages of ${name}.`), inputs };
  const team = { name, agents };
  const plan = tasks.length > 0 ? `## TaskList\n\n${tasks.join("\n\n")}\n` : undefined;
  const checked = await checkedTeam(team);
  if (plan) parsePlan(plan, `the imported plan of ${name}`, checked);
  parseYaml(`the imported factory ${name}`, toYaml(factory), FactoryFile);
  const files = {
    [`factories/${name}/factory.yaml`]: toYaml(factory),
    [`factories/${name}/team.yaml`]: toYaml(team),
    ...(plan && { [`factories/${name}/plan.md`]: plan }),
  };
  return { kind: "factory", value: { name, factory, team, plan }, files };
}

/** Without a file of its own, it may write only if one of its stages asks for a tool that does. */
async function agentFor(id: string, root: ImportedValue, reading: ImportReader) {
  const defined = await definitionOf(id, root, reading);
  if (!defined) reading.warn(`There is no file for ${id} beside the factory, so its prompt is missing.`);
  const stages = root.get("stages").items();
  const own = stages.filter((stage) => [stage.get("agent").peek, stage.get("agents").peek].flat().includes(id));
  const lists = own.map((stage) => stage.get("requiredTools").texts());
  const tools = lists.some(Boolean) ? lists.flatMap((list) => list ?? []) : undefined;
  const judges = own.every((stage) => stage.get("type").peek === "validate") ? "oracle" : undefined;
  return agentFile(zobModeOf(id, narrowPowers(defined ?? {}, { tools }), [judges, id], reading), defined, []);
}

function taskType(mode: Mode, tools: string[] | undefined): string {
  if (mode === "oracle") return "review";
  return changesWork(mode) && (!tools || canWrite(tools)) ? "write" : "readonly";
}

function field(label: string, items: string[]): string[] {
  return items.length > 0 ? [`**${label}**:`, ...items.map((item) => `- ${item}`)] : [];
}
