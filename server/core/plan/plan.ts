// A plan's tasks, held to the team and to each other. Every refusal names its line.

import { type TaskSpec, TaskType } from "../model/task";
import { changesWork, OWNER, oraclesOf, type Team, writerOf } from "../model/team";
import { statedOrder, withListOrder, withRanges } from "./plan-order";
import { type Field, type FieldName, planProblem, readTaskList, type WrittenTask } from "./plan-text";

const NOTHING = /^(none|n\/?a|nothing|[-–—]|\[\])?\.?$/i;
const READ_ONLY = /^(none\W*)?\(?read[ _-]?only\b(?![./_-]\w)/i;

/** A plan is read several times between its launch and its approval. */
const REMEMBERED = 8;
const remembered = new Map<string, TaskSpec[]>();

/** All that a plan's tasks depend on. */
function keyOf(markdown: string, { agents, examiner }: Team, earlier: TaskSpec[]): string {
  const modes = Object.entries(agents).map(([name, { mode }]) => [name, mode]);
  return JSON.stringify([modes, examiner, earlier.map(({ id }) => id)]) + markdown;
}

/** Keeps what `parsePlan` gave in another process, so that this one need not read a long plan at all. */
export function rememberPlan(markdown: string, team: Team, earlier: TaskSpec[], tasks: TaskSpec[]): void {
  const key = keyOf(markdown, team, earlier);
  remembered.delete(key);
  remembered.set(key, tasks);
  for (const old of [...remembered.keys()].slice(0, -REMEMBERED)) remembered.delete(old);
}

export function isPlanRemembered(markdown: string, team: Team, earlier: TaskSpec[]): boolean {
  return remembered.has(keyOf(markdown, team, earlier));
}

/** `earlier` are the tasks that the run has already, on which these may depend. */
export function parsePlan(markdown: string, source: string, team: Team, earlier: TaskSpec[] = []): TaskSpec[] {
  const known = remembered.get(keyOf(markdown, team, earlier));
  if (known) return structuredClone(known);
  const written = readTaskList(markdown, source);
  const ids = [...earlier, ...written].map(({ id }) => id);
  const stated = statedOrder(written, ids);
  const tasks = written.map((task, index) => {
    const refuse: Refuse = (field, cause, fix) =>
      planProblem(source, (field && task.fields.get(field)?.line) || task.line, cause, fix);
    if (ids.indexOf(task.id) < earlier.length + index)
      throw refuse(null, `the id ${task.id} is repeated.`, "Give each task an id of its own.");
    const spec = specOf(task, team, refuse);
    const named = entriesOf(task.fields.get("Depends On")).flatMap((entry) => idsIn(withRanges(entry, ids)));
    const dependsOn = [...new Set([...named, ...(stated.get(task.id) ?? [])])];
    const unknown = dependsOn.find((id) => !ids.includes(id));
    if (unknown)
      throw refuse(
        "Depends On",
        `${task.id} depends on ${unknown}, an unknown task.`,
        "Give ids of this plan's tasks, or None.",
      );
    return { ...spec, dependsOn };
  });
  const cycle = cycleIn(tasks);
  const first = written.find(({ id }) => id === cycle?.[0]);
  if (!cycle || !first) return withListOrder(tasks, written);
  throw planProblem(
    source,
    first.fields.get("Depends On")?.line ?? first.line,
    `these tasks depend on each other in a cycle: ${cycle.join(" → ")}.`,
    "Remove one of those dependencies.",
  );
}

type Refuse = (field: FieldName | null, cause: string, fix: string) => Error;

function specOf({ id, title, fields, prose }: WrittenTask, team: Team, refuse: Refuse): TaskSpec {
  const list = (name: FieldName): string[] => entriesOf(fields.get(name));
  const text = (name: FieldName): string =>
    [fields.get(name)?.inline, ...(fields.get(name)?.text ?? [])].join("\n").trim();
  if (!title) throw refuse(null, `${id} does not say what to do.`, "Write the task after its id.");
  const files = list("Files")
    .flatMap((entry) => entry.split(/,\s+/))
    .map(bare);
  const isReadOnly = files.some((file) => READ_ONLY.test(file));
  const given = bare(list("Type")[0] ?? (isReadOnly ? "readonly" : "write"));
  const type = TaskType.safeParse(given.toLowerCase().replace(/[ _-]/g, "")).data;
  if (!type)
    throw refuse("Type", `${id} has the unknown type "${given}".`, `Use one of: ${TaskType.options.join(", ")}.`);
  if (type === "write" && isReadOnly)
    throw refuse("Files", `${id} is a write task, but its files are read-only.`, "List its files, or change its type.");
  return {
    id,
    title,
    type,
    agent: agentFor(id, type, bare(list("Agent")[0] ?? ""), team, refuse),
    dependsOn: [],
    files: isReadOnly ? [] : files,
    verify: verifyOf(fields.get("Verify")),
    output: text("Output"),
    expected: list("Expected"),
    tools: list("Tools"),
    must: list("Must"),
    mustNot: list("Must Not"),
    context: [...prose, text("Context")].join("\n").trim(),
  };
}

function entriesOf(field: Field | undefined): string[] {
  return (field ? [field.inline, ...field.items] : []).filter((entry) => !NOTHING.test(bare(entry)));
}

/** Without the marks of code or emphasis around it. */
function bare(text: string): string {
  return text.trim().replace(/^(`|\*\*|")(.*)\1$/, "$2");
}

/** Each span of code is a command, and so is an entry that has none, unless a code block shows it to be a remark. */
function verifyOf(field: Field | undefined): string {
  const code = field?.code.join("\n").trim();
  const commands = entriesOf(field).flatMap((entry) => {
    const spans = [...entry.matchAll(/(`{1,9})(.+?)\1(?!`)/g)].map((match) => match[2]?.trim());
    if (code) return entry.startsWith("`") ? spans : [];
    return spans.length > 0 && /^(run:?\s+)?`/i.test(entry)
      ? spans.slice(0, /^[^`]*(`[^`]+`(,|;|\s|and|then)*)+\.?$/.test(entry) ? undefined : 1)
      : [entry];
  });
  return [...commands, code].filter(Boolean).join("\n");
}

function idsIn(entry: string): string[] {
  const words = entry
    .replace(/\([^)]*\)/g, " ")
    .toUpperCase()
    .split(/[\s,;&`*[\]]+/);
  return words.map((word) => word.replace(/\.$/, "")).filter((word) => word !== "AND" && !NOTHING.test(word));
}

function agentFor(id: string, type: TaskType, given: string, team: Team, refuse: Refuse): string {
  const names = Object.keys(team.agents);
  const usual = type === "review" ? oraclesOf(team)[0] : undefined;
  const agent = given
    ? names.find((name) => name.toLowerCase() === given.toLowerCase())
    : (usual ?? writerOf(team) ?? names[0]);
  if (type === "decision" && (agent || /^(owner|user|human)$/i.test(given))) return OWNER;
  if (!agent) throw refuse("Agent", `${id} names the unknown agent "${given}".`, `Use one of: ${names.join(", ")}.`);
  const mode = team.agents[agent]?.mode;
  if (type === "write" && !(mode && changesWork(mode)))
    throw refuse(
      "Agent",
      `${id} is a write task, but ${agent} cannot change the work.`,
      "Name an agent in `implement` mode.",
    );
  return agent;
}

/** The ids along a cycle, ending where it starts; null if there is none. */
export function cycleIn(tasks: Pick<TaskSpec, "id" | "dependsOn">[]): string[] | null {
  const cleared = new Set<string>();
  const visit = (id: string, path: string[]): string[] | null => {
    if (path.includes(id)) return [...path.slice(path.indexOf(id)), id];
    if (cleared.has(id)) return null;
    for (const next of tasks.find((task) => task.id === id)?.dependsOn ?? []) {
      const cycle = visit(next, [...path, id]);
      if (cycle) return cycle;
    }
    cleared.add(id);
    return null;
  };
  return tasks.reduce<string[] | null>((found, { id }) => found ?? visit(id, []), null);
}
