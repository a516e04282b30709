// Reading the task list of a Markdown plan. docs/plans.md gives the format.
import { fromMarkdown } from "mdast-util-from-markdown";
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
const ID = /^[*_`[]*([a-z]+[-_]?\d[a-z\d]*(?:[.-][a-z\d]+){0,3})[*_`\]]*[:.]?[*_]{0,9}(?:\s+[-–—:]?\s*(.*))?$/is;
/** A label in bold needs no colon. Either kind may have an aside in brackets. */
const ASIDE = String.raw`(?:\s*\([^)]*\))?`;
const BOLD_FIELD = new RegExp(
  String.raw`^(?:\*\*|__)([a-z][a-z _-]{0,30}?)${ASIDE}\s*(?::\s*)?(?:\*\*|__)(?:${ASIDE}\s*:)?(.*)$`,
  "i",
);
const PLAIN_FIELD = new RegExp(String.raw`^([a-z][a-z _-]{0,30}?)${ASIDE}\s*:(.*)$`, "i");
const RULE = /^\s*([-*_]\s*){3,}$/;

/**
 * Markdown finds the code blocks, headings and comments. People and models indent a task's lines carelessly, so
 * indentation opens and closes nothing, and bullets are read line by line. Marks within a line stay as they are written.
 */
const BLOCKS_ONLY = {
  disable: {
    null: [
      "list",
      "blockQuote",
      "codeIndented",
      "setextUnderline",
      "definition",
      "attention",
      "codeText",
      "htmlText",
      "labelStartLink",
      "labelStartImage",
      "labelEnd",
      "characterEscape",
      "characterReference",
    ],
  },
};

export function planProblem(source: string, line: number, cause: string, fix: string): Problem {
  return new Problem(`${source}:${line}: ${cause}`, fix);
}

/** `code` is set for a line inside a fence, to its text less the fence's indentation. */
type Line = { number: number; text: string; code: string | null; heading?: { depth: number; title: string } };

/** `source` names the text in errors. */
export function readTaskList(markdown: string, source: string): WrittenTask[] {
  const tasks: WrittenTask[] = [];
  let [task, field]: [WrittenTask | undefined, Field | undefined] = [undefined, undefined];
  let [indent, hasBoxes, section, phase] = [Infinity, false, 0, 0];
  for (const { number: line, text, code, heading } of taskSection(linesOf(markdown, source))) {
    if (code !== null) {
      (field?.code ?? task?.prose)?.push(code);
      (field?.text ?? []).push(code);
      continue;
    }
    if (heading) section++;
    if (heading && /^\W*phase\b/i.test(heading.title)) phase++;
    if (heading || RULE.test(text)) field = undefined;
    if (heading || RULE.test(text) || !text) continue;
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
  const texts = markdown.split(/\r\n?|\n/);
  const spaced = texts.map((text) => text.replaceAll("\u00a0", " ").replaceAll("\t", "    ").trimEnd());
  // HTML other than a comment would swallow the code blocks and headings that follow it.
  const tree = fromMarkdown(spaced.join("\n").replace(/<(?!!--)/g, "‹"), { extensions: [BLOCKS_ONLY] });
  return tree.children.flatMap((node): Line[] => {
    const [first, last] = [node.position?.start.line ?? 1, node.position?.end.line ?? 1];
    const lines = spaced.slice(first - 1, last).map((text, index) => ({ number: first + index, text, code: null }));
    const opening = spaced[first - 1] ?? "";
    if (node.type === "html") return [];
    if (node.type === "heading" && opening.indexOf("#") < 4 && opening.trim().length > node.depth)
      return lines.map((line) => ({ ...line, heading: { depth: node.depth, title: opening } }));
    if (node.type !== "code") return lines;
    const mark = /`+|~+/.exec(opening)?.[0] ?? "";
    if (first === last || !spaced[last - 1]?.trim().match(`^${mark}+$`))
      throw planProblem(source, first, "this code block is never closed.", `End it with ${mark}.`);
    // From the lines as they were written, since a script's tabs and trailing spaces can matter.
    const indent = new RegExp(`^\\s{0,${texts[first - 1]?.indexOf(mark)}}`);
    return lines.slice(1, -1).map((line) => ({ ...line, code: texts[line.number - 1]?.replace(indent, "") ?? "" }));
  });
}

/** What stands under each `TaskList` heading or, if there is none, everything. */
function taskSection(lines: Line[]): Line[] {
  const isStart = (line: Line): boolean => /^\W*task[ _-]?list\b/i.test(line.heading?.title ?? "");
  if (!lines.some(isStart)) return lines;
  let level = 0;
  return lines.filter((line) => {
    const depth = line.heading?.depth ?? Infinity;
    if (isStart(line)) level = depth;
    else if (depth <= level) level = 0;
    // A task that has strayed under another heading must not be left out in silence.
    else if (level === 0 && line.code === null && /^\W*\[[ xX]?\]\W*t\d+\b/i.test(line.text)) level = 6;
    return level > 0;
  });
}
