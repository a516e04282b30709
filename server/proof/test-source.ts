// Reads a file of tests: its cases, each with what it tries and the marks that may keep it from running.

import type { Language } from "./languages";
import { LANGUAGES } from "./languages";
import type { Source } from "./source-lines";
import { blockEnd, blockStart, indentOf, sourceOf } from "./source-lines";
import type { Mark } from "./test-marks";
import { marksOf } from "./test-marks";

export type TestCase = {
  name: string;
  line: number;
  /** Its own lines with its decorators, and without lines of comment or the cases nested in it. */
  lines: string[];
  /** Its words and values without its name, so that a renamed or reformatted test has the same. */
  tokens: string[];
  values: string[];
  /** The arguments of those of its calls that have a value and are no assertions. */
  inputs: string[];
  assertions: number;
  isHollow: boolean;
  marks: Mark[];
};

/** `rest` has the lines that belong to no case, each with its number. */
export type TestSource = { cases: TestCase[]; rest: { number: number; text: string }[]; exits: boolean };

/** One of a constant, such as `assert.ok(true)`, checks nothing. */
const ASSERTION =
  /(?<![\w.]|function |def |func |fn )(?:(?:self\.)?(?:assert|expect)\w*(?:\.\w+)*!?\s*\(|assert (?![=}]|from\b)|pytest\.(?:raises|warns)\(|require\.[A-Z]\w+\(|\w+\((?=t,)|t\.(?:Error|Fatal|Fail)\w*\(|(?:t+|st)\.(?!end|plan|test|pass|comment|teardown|skip|todo|diagnostic|mock|[A-Z])\w+\()(?!\s*(?:true|True|1)\s*(?:[,)]|$))/gm;

const TOKEN = /"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|`[^`]*`|\d[\w.]*|[\p{L}_$][\p{L}\p{N}_$]*|[^\s\w,;(){}]/gu;

type Span = { name: string; first: number; line: number; last: number };

function namedSpans(language: Language, source: Source): Span[] {
  const text = source.text.join("\n");
  return [...source.whole.matchAll(language.cases)].flatMap((start): Span[] => {
    const opens = source.lineOf(start.index + start[0].search(/\S/));
    let from = start.index + start[0].length;
    // The title of `test.each(table)("title", …)` follows the table.
    if (/\.(each|for|skipIf|runIf)\b/.test(start[0])) from += source.whole.slice(from).search(/[)`]\s*\(|$/) + 1;
    const title = /^[\s(]*(["'`])((?:\\.|(?!\1).)*)\1/.exec(text.slice(from, from + 1000))?.[2];
    // A subtest with a computed name is a part of the test around it.
    if (!start[1] && title === undefined && /\b(t+|st)\.(Run|test)\b/.test(start[0])) return [];
    const name = start[1] ?? title?.replace(/\\(["'`\\])/g, "$1") ?? source.text[opens]?.trim() ?? "";
    return [{ name, first: blockStart(source, opens), line: source.lineOf(from - 1), last: blockEnd(source, opens) }];
  });
}

/** A statement that calls a script's own way of asserting. */
const OWN_ASSERTION = /^[ \t]*(?:await )?(?:check\w*|verify\w*|eq|equals?|same|ok|is)\((?!\)|.*\{$)/gm;

/** A plain script has no cases but its assertions. */
function assertionSpans(source: Source): Span[] {
  const matches = [ASSERTION, OWN_ASSERTION].flatMap((pattern) => [...source.whole.matchAll(pattern)]);
  const lines = new Set(matches.map(({ index }) => source.lineOf(index)).sort((a, b) => a - b));
  return [...lines].map((line) => ({
    name: source.text[line]?.trim() ?? "",
    first: line,
    line,
    last: blockEnd(source, line),
  }));
}

/** Python runs only the last test of a name in a module or a class. */
function redefinitions({ code, text }: Source, spans: Span[]): { first: number; last: number; mark: Mark }[] {
  return spans.flatMap(({ name, line: at }) => {
    const indent = indentOf(code[at]);
    const isInScope = (end: number): boolean =>
      indentOf(code[end]) === indent && code.slice(at, end).every((each) => !each.trim() || indentOf(each) >= indent);
    const later = spans.find((other) => other.name === name && other.line > at && isInScope(other.line));
    if (!later) return [];
    const line = text[later.line]?.trim() ?? "";
    return { first: at, last: at, mark: { kind: "exit", spelling: "def", line, context: line, isSure: true } };
  });
}

const DECLARES = /\b(?:function|def|func|fn) +(\w+)|\b(?:const|let) +(\w+) *=.*(?:=>|\bfunction\b)/;

/** The names of the file's functions that assert for its tests. */
function assertingFunctions(source: Source, isInCase: (line: number) => boolean): string[] {
  return source.code.flatMap((line, at) => {
    const [, declared, assigned] = (!isInCase(at) && DECLARES.exec(line)) || [];
    const name = declared ?? assigned;
    const body = name ? source.code.slice(at, blockEnd(source, at) + 1).join("\n") : "";
    return name && body.search(ASSERTION) >= 0 ? name : [];
  });
}

/** With `isScript`, a file that has no named case has its assertions as cases. */
export function readTests(path: string, text: string, isScript: boolean): TestSource {
  const language = LANGUAGES.find(({ extensions }) => extensions.test(path));
  if (!language) return { cases: [], rest: numbered(text.split("\n"), () => true), exits: false };
  const source = sourceOf(language, text);
  const written = text.split("\n");
  const named = namedSpans(language, source);
  const spans = named.length > 0 || !isScript ? named : assertionSpans(source);
  // An inner case comes later, and takes its lines from the outer one.
  const owners = new Map<number, Span[]>();
  for (const span of spans) {
    for (let line = span.first; line <= span.last; line++)
      owners.set(line, [span, ...(owners.get(line) ?? []).filter(({ first }) => first === span.first)]);
  }
  const marks = [...marksOf(language, source, spans), ...(path.endsWith(".py") ? redefinitions(source, named) : [])];
  const asserting = assertingFunctions(source, (line) => owners.has(line));
  const assertionsIn = (code: string): number =>
    code.match(ASSERTION)?.length ?? (code.match(/\w+(?=\()/g) ?? []).filter((name) => asserting.includes(name)).length;
  const cases = spans.map((span): TestCase => {
    const isOwn = (line: number): boolean => Boolean(source.text[line]?.trim() && owners.get(line)?.includes(span));
    const own = (lines: string[]): string[] =>
      lines.slice(span.first, span.last + 1).filter((_, index) => isOwn(span.first + index));
    const [lines, code] = [own(source.text), own(source.code).join("\n")];
    const tokens = tokensOf(named.length > 0 ? lines.join("\n").replace(span.name, "") : lines.join("\n"));
    const hasInner = spans.some((other) => other.first > span.first && other.first <= span.last);
    return {
      ...{ name: span.name, line: span.line + 1, lines: own(written).map((line) => line.trim()), tokens },
      values: tokens.filter((token) => /^("(?!$)|\d)/.test(token)),
      inputs: inputsOf(lines.join("\n")),
      assertions: assertionsIn(code),
      isHollow: !hasInner && isHollow(code.replace(/^[\s\S]*?\(/, named.length > 0 ? "" : "$&")),
      marks: marks.filter(({ first, last }) => span.line >= first && span.line <= last).map(({ mark }) => mark),
    };
  });
  const exits = language.exits.some((exit) =>
    source.code.some((line) => indentOf(line) === 0 && line.search(exit) >= 0),
  );
  return { cases, rest: numbered(written, (line) => !owners.has(line) && source.text[line]?.trim() !== ""), exits };
}

/** A script with more other lines than this for each assertion is taken for code that guards itself. */
const LINES_PER_ASSERTION = 6;

/** How a file that no name or import marks as a test still shows itself as one: by its cases, or as a script of assertions. */
export function testsShownBy(path: string, text: string): "cases" | "script" | null {
  if (!/assert|expect|should|check/.test(text)) return null;
  // A case without a title may be a method that is called `test`.
  const isTest = ({ name, assertions, lines }: TestCase): boolean =>
    name !== lines[0] && (assertions > 0 || /\.should\b/.test(lines.join()));
  if (readTests(path, text, false).cases.some(isTest)) return "cases";
  const { cases, rest } = readTests(path, text, true);
  return cases.some(({ inputs }) => inputs.length > 0) && rest.length <= LINES_PER_ASSERTION * cases.length
    ? "script"
    : null;
}

function numbered(lines: string[], isKept: (index: number) => boolean): TestSource["rest"] {
  return lines.flatMap((text, index) => (text.trim() && isKept(index) ? { number: index + 1, text: text.trim() } : []));
}

/** Without brackets and separators, and with each string in the same quotes. */
export function tokensOf(text: string): string[] {
  return (text.match(TOKEN) ?? []).map((token) =>
    /^["'`][\s\S]/.test(token) ? `"${token.slice(1, -1).replace(/\\(["'`])/g, "$1")}` : token,
  );
}

function inputsOf(text: string): string[] {
  const calls = [...text.matchAll(/([\w$.!]*)\(((?:"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|[^()"'])*)\)/g)];
  return calls
    .filter(
      ([, callee = "", args = ""]) =>
        callee && !/assert|expect|equal|^\.?to[A-Z]|^t\.|^(test|it)$/i.test(callee) && /["'\d]/.test(args),
    )
    .map(([, , args = ""]) => tokensOf(args).join(" "));
}

/** Whether a test's body calls and asserts nothing. */
function isHollow(code: string): boolean {
  const rest = code.replace(
    /\b(?:function\s*\w*|fn \w+|def \w+|async|done|\w+\.(?:end|pass|plan))\s*\(|\bassert True\b/g,
    "",
  );
  return !/\w!?\s*[(`]|\b(?:assert|should|raise|throw)|,\s*[\w.]+\s*\)/.test(rest);
}
