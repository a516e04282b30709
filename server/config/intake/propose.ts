// All the proposals of a set-up: a team for each tool that has agents, and a factory for each command and skill.
import { basename, dirname } from "node:path";
import { stringify } from "yaml";
import type { Proposal } from "../../core/api/intake";
import { changesWork, type RuntimeName } from "../../core/model/team";
import { factoryFromItem, proposeWorkflow } from "./factories";
import { projectRootOf, SOURCE_TOOLS, type SourceTool } from "./layout";
import { freeName } from "./members";
import type { Workflow } from "./sessions";
import type { IntakeItem } from "./setup";
import { proposeTeam, type Roster, rosterOf } from "./teams";

export function propose(
  root: string,
  items: IntakeItem[],
  workflows: Workflow[],
  installed: RuntimeName[],
): Proposal[] {
  const tools = (Object.keys(SOURCE_TOOLS) as SourceTool[]).filter((tool) => items.some((item) => item.tool === tool));
  const rosters = tools.map((tool) => rosterOf(tool, items, installed));
  const staffed = rosters.filter(({ members }) => members.length > 0);
  // Without agents, the rules or the settings are all that tells one team from another.
  const ruled = [
    ...rosters.filter(({ sources }) => sources.length > 0),
    ...rosters.filter(({ rules }) => rules.length > 0),
  ];
  const project = basename(projectRootOf(root));
  const teams = (staffed.length > 0 ? staffed : ruled.slice(0, 1)).map((roster) => {
    const name = `${freeName(project, []).toLowerCase()}-${roster.tool === "custom" ? "team" : roster.tool}`;
    const reads = roster.settings.readOnly !== null && !roster.members.some(({ entry }) => changesWork(entry.mode));
    const team = proposeTeam(name, `From ${SOURCE_TOOLS[roster.tool]} in ${project}`, roster, roster.members, reads);
    return { ...team, notes: [...team.notes, ...settingsNotes(roster)] };
  });

  const factories: Proposal[] = [];
  const rosterFor = (tool?: SourceTool): Roster => {
    const own = rosters.find((roster) => roster.tool === tool) ?? rosterOf("custom", items, installed);
    return own.members.length > 0 || own.settings.readOnly ? own : (staffed[0] ?? own);
  };
  const taken = () => factories.map(({ name }) => name);
  const jobs = items.filter(({ kind }) => kind === "command" || kind === "skill");
  for (const item of jobs) {
    const isShared = jobs.some((other) => other !== item && other.name === item.name);
    const folder = basename(dirname(item.sources[0] ?? ""));
    const wanted =
      isShared && item.kind === "command" && !/^(commands|prompts)$/.test(folder)
        ? `${folder}-${item.name}`
        : item.name;
    factories.push(factoryFromItem(freeName(wanted, taken()), item, rosterFor(item.tool)));
  }
  for (const workflow of workflows) {
    const name = freeName(workflow.steps.map((step) => step.name).join("-"), taken());
    const lead = workflow.steps.find(({ kind }) => kind === "agent") ?? workflow.steps[0];
    factories.push(proposeWorkflow(name, workflow, rosterFor(lead?.tool)));
  }
  return [...teams, ...factories];
}

function settingsNotes({ settings: { policy, checks, notes } }: Roster): string[] {
  const kept = Object.entries({ policy, checks }).filter(([, map]) => Object.keys(map).length > 0);
  const lines = kept.map(([key, map]) => {
    const line = `${key}: ${stringify(map, { collectionStyle: "flow", lineWidth: 0 })
      .replace(/\s*\n\s*/g, " ")
      .trim()}`;
    return `A team's file cannot hold the set-up's ${key}. To keep that, add to .muster/muster.yaml: \`${line}\``;
  });
  return [...lines, ...notes];
}
