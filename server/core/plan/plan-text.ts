// Reading the task list of a Markdown plan. docs/plans.md gives the format.
import { Problem } from "../errors";
import { LIMITS } from "../limits";

/** `bullet` is its indentation, if it is written as one. */
export type Field = {
  line: number;
  bullet: number | null;
  inline: string;
  items: string[];
  code: string[];
  text: string[];
};
export type FieldName = (typeof NAMES)[keyof typeof NAMES];
export type WrittenTask = {
  id: string;
  title: string;
  line: number;
  fields: Map<FieldName, Field>;
  prose: string[];
  /** The part of `prose` that stands under a later heading, and so may be about any task. */
  remarks: string[];
  /** How many headings stand above it, and how many of those open a phase. */
  section: number;
  phase: number;
};

/** By their letters alone, in lower case. */
const NAMES = {
  type: "Type",
  agent: "Agent",
  dependson: "Depends On",
  depends: "Depends On",
  dependencies: "Depends On",
  blockedby: "Depends On",
  requires: "Depends On",
  after: "Depends On",
  files: "Files",
  file: "Files",
  verify: "Verify",
  verification: "Verify",
  expected: "Expected",
  expectedoutcome: "Expected",
  output: "Output",
  tools: "Tools",
  must: "Must",
  mustdo: "Must",
  mustnot: "Must Not",
  mustnotdo: "Must Not",
  context: "Context",
} as const;

/** A misspelling of one of these would drop an order or a proof without a word. */
const NEAR_MISS = /^(depe?n|deps|veri?f|vref|typ.?$|age?nt.?$)/;

const BULLET = String.raw`(?:[-*+•–]|\d+[.)])`;
const ITEM = new RegExp(String.raw`^(\s*)${BULLET}\s+(\[[ xX]?\]\s*)?(.*)$`);
const ID = /^[*_`[]*([a-z]+[-_]?\d+(?:[.-]?[a-z\d]+){0,3})[*_`\]]*[:.]?[*_]*(?:\s+[-–—:]?\s*(.*))?$/i;
/** A label in bold needs no colon. Either kind may have an aside in brackets. */
const ASIDE = String.raw`(?:\s*\([^)]*\))?`;
const BOLD_FIELD = new RegExp(
  String.raw`^(?:\*\*|__)([a-z][a-z _-]{0,30}?)${ASIDE}\s*:?\s*(?:\*\*|__)(?:${ASIDE}\s*:)?(.*)$`,
  "i",
);
const PLAIN_FIELD = new RegExp(String.raw`^([a-z][a-z _-]{0,30}?)${ASIDE}\s*:(.*)$`, "i");
const FENCE = /^(\s*)(`{3,}|~{3,})[^`]*$/;
const HEADING = /^ {0,3}(#{1,6})\s+(.*)$/;

export function planProblem(source: string, line: number, cause: string, fix: string): Problem {
  return new Problem(`${source}:${line}: ${cause}`, fix);
}

/** `code` is set for a line inside a fence, to its text less the fence's indentation. */
type Line = { number: number; text: string; code: string | null };

/** `source` names the text in errors. */
export function readTaskList(markdown: string, source: string): WrittenTask[] {
  const tasks: WrittenTask[] = [];
  let [task, field]: [WrittenTask | undefined, Field | undefined] = [undefined, undefined];
  let [indent, hasBoxes, section, phase] = [Infinity, false, 0, 0];
  for (const { number: line, text, code } of taskSection(linesOf(markdown, source))) {
    if (code !== null) {
      (field?.code ?? task?.prose)?.push(code);
      (field?.text ?? []).push(code);
      continue;
    }
    if (HEADING.test(text)) section++;
    if (/^\W*phase\b/i.test(HEADING.exec(text)?.[2] ?? "")) phase++;
    if (HEADING.test(text) || /^\s*([-*_]\s*){3,}$/.test(text)) field = undefined;
    if (!text.trim() || HEADING.test(text) || /^\s*([-*_]\s*){3,}$/.test(text)) continue;
    const [, spaces = "", box, item] = ITEM.exec(text) ?? [];
    const [, id, title = ""] = ID.exec(item?.trim() ?? "") ?? [];
    const isOuter = spaces.length <= indent;
    if (id && /^t\d/i.test(id) ? box || (isOuter && title && !hasBoxes) : id && box && isOuter) {
      task = {
        id: `${id}`.toUpperCase(),
        title: title.replace(/\*\*$/, "").trim(),
        line,
        fields: new Map(),
        prose: [],
        remarks: [],
        section,
        phase,
      };
      [field, indent, hasBoxes] = [undefined, spaces.length, Boolean(box)];
      if (tasks.push(task) > LIMITS.tasks)
        throw planProblem(source, line, `a plan has at most ${LIMITS.tasks} tasks.`, "Divide it among several runs.");
      continue;
    }
    if (box && isOuter) throw planProblem(source, line, "this task has no id.", "Start it as: - [ ] T001 What to do");
    if (!task) continue;
    if (task.section < section) task.remarks.push(text.trim());
    const content = (item ?? text).trim();
    const bold = BOLD_FIELD.exec(content);
    const [, label = "", inline = ""] = bold ?? PLAIN_FIELD.exec(content) ?? [];
    // A bullet is an entry of the open field, unless the fields are bullets themselves and it is level with them.
    const isEntry =
      item !== undefined && field !== undefined && (field.bullet === null || spaces.length > field.bullet);
    const key = label.toLowerCase().replace(/[^a-z]/g, "");
    const name = Object.hasOwn(NAMES, key) ? NAMES[key as keyof typeof NAMES] : undefined;
    if (name && (!isEntry || (bold && field?.bullet === null))) {
      if (task.fields.has(name))
        throw planProblem(
          source,
          line,
          `${task.id} has "${name}" twice.`,
          "Remove one, or start a new task before it.",
        );
      field = {
        line,
        bullet: item === undefined ? null : spaces.length,
        inline: inline.trim(),
        items: [],
        code: [],
        text: [],
      };
      task.fields.set(name, field);
    } else if (!isEntry && (bold || NEAR_MISS.test(key))) {
      if (NEAR_MISS.test(key))
        throw planProblem(
          source,
          line,
          `"${label}" is no field of a task.`,
          `Use one of: ${[...new Set(Object.values(NAMES))].join(", ")}.`,
        );
      field = undefined;
      task.prose.push(text.trim());
    } else if (field && (item !== undefined || !field.inline || task.fields.get("Context") === field)) {
      field.items.push((item ?? text).trim());
      field.text.push(text.trim());
    } else task.prose.push(text.trim());
  }
  if (tasks.length === 0)
    throw planProblem(source, 1, "the plan has no task.", "Under `## TaskList`, start each as: - [ ] T001 What to do");
  return tasks;
}

function linesOf(markdown: string, source: string): Line[] {
  const lines: Line[] = [];
  let fence: { indent: number; mark: string; line: number } | null = null;
  let inComment = false;
  const texts = markdown.replace(/^\uFEFF/, "").split(/\r\n?|\n/);
  for (const [index, raw] of texts.entries()) {
    const [, spaces = "", mark] = FENCE.exec(raw) ?? [];
    const number = index + 1;
    if (!fence && (inComment || /^\s*<!--/.test(raw))) inComment = !raw.includes("-->");
    else if (!fence && mark) fence = { indent: spaces.length, mark, line: number };
    else if (fence && mark?.startsWith(fence.mark) && raw.trim() === mark) fence = null;
    else if (fence)
      lines.push({ number, text: raw, code: raw.slice(Math.min(fence.indent, raw.length - raw.trimStart().length)) });
    else lines.push({ number, text: raw.replaceAll("\u00a0", " ").replaceAll("\t", "    ").trimEnd(), code: null });
  }
  if (fence) throw planProblem(source, fence.line, "this code block is never closed.", `End it with ${fence.mark}.`);
  return lines;
}

/** What stands under each `TaskList` heading or, if there is none, everything. */
function taskSection(lines: Line[]): Line[] {
  const headingOf = ({ text, code }: Line): string[] => (code === null && HEADING.exec(text)) || [];
  const isStart = (line: Line): boolean => /^\W*task[ _-]?list\b/i.test(headingOf(line)[2] ?? "");
  if (!lines.some(isStart)) return lines;
  let level = 0;
  return lines.filter((line) => {
    const depth = headingOf(line)[1]?.length ?? Infinity;
    if (isStart(line)) level = depth;
    else if (depth <= level) level = 0;
    // A task that has strayed under another heading must not be left out in silence.
    else if (level === 0 && line.code === null && /^\W*\[[ xX]?\]\W*t\d+\b/i.test(line.text)) level = 6;
    return level > 0;
  });
}
