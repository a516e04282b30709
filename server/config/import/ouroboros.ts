// A pi-ouroboros plan. Muster reads the same task list, so this fits it to the default team and says what differs.
import { parse } from "node:path";
import { Team } from "../../core/model/team";
import { parsePlan } from "../../core/plan/plan";
import { readTaskList } from "../../core/plan/plan-text";
import { type Converted, safeName } from "./converted";
import type { ImportReader } from "./entry";

const PAIR = Team.parse({ name: "pair", agents: { builder: { mode: "implement" }, oracle: { mode: "oracle" } } });

const TASK_LIST = /^ {0,3}(#{1,6})\s+\W*task[ _-]?list\b/im;

export function isPlan(text: string): boolean {
  return TASK_LIST.test(text) || /^[ \t]*(?:[-*+]|\d+[.)])\s+\[[ xX]?\]\W*t\d+\b/im.test(text);
}

export function ouroborosPlan(file: string, text: string, reading: ImportReader): Converted {
  const lines = text.split("\n");
  for (const { id, line, fields, prose } of readTaskList(text, file)) {
    if (/^[^[]*\[x\]/i.test(lines[line - 1] ?? ""))
      reading.warn(`${id} is ticked, but Muster runs every task. Remove it if it is done.`);
    for (const label of prose.flatMap((each) => /^(?:[-*+]\s+)?\*\*([^*]+?):?\*\*/.exec(each)?.[1] ?? []))
      reading.warn(`\`${label}\` is no field of a task in Muster, and joins its Context.`);
    const field = fields.get("Agent");
    const agent = (field?.inline || field?.items[0])?.replace(/[`*"]/g, "");
    if (!field || !agent || Object.hasOwn(PAIR.agents, agent.toLowerCase())) continue;
    lines[field.line - 1] = (lines[field.line - 1] ?? "").replace(/[*_]*agent[*_]*\s*:?[*_]*/i, "**Role**:");
    reading.warn(`\`Agent\` ${agent} is not in the default team. It is kept as the task's Role, in its Context.`);
  }
  const markdown = lines.join("\n");
  const tasks = parsePlan(markdown, file, PAIR);
  for (const section of otherSections(text))
    reading.warn(`\`${section}\` stays in the file, but is no task. Put what agents need of it in the goal.`);
  const name = safeName(parse(file).name);
  return { kind: "plan", value: { name, tasks, markdown }, files: { [`plans/${name}.md`]: markdown } };
}

function otherSections(text: string): string[] {
  const prose = text.replace(/^[ \t]*(`{3,}|~{3,})[\s\S]*?^[ \t]*\1/gm, "");
  const level = TASK_LIST.exec(prose)?.[1]?.length ?? 6;
  const headings = [...prose.matchAll(/^(#{1,6})\s+(.+)$/gm)].filter(
    ([all, marks = ""]) => marks.length <= level && !TASK_LIST.test(all),
  );
  return [...(/^\s*(#|[-*+] \[)/.test(prose) ? [] : ["The opening text"]), ...headings.map(([all]) => all.trim())];
}
