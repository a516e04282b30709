// Reads a test file: its cases, and the marks that keep some of them from running.
import { LANGUAGES } from "./languages";

/** `body` leaves out the name and all spacing, so that it recognises a test that was renamed. */
export type TestCase = { name: string; body: string; at: number; isHollow: boolean; assertions: number };

/** `test` names the case that the mark belongs to. */
export type Mark = { kind: "skip" | "exit"; spelling: string; line: string; test: string };

export type TestSource = { cases: TestCase[]; marks: Mark[]; isEmpty: boolean };

const TEST_NAME = /(^|\/)(tests?|test[-_][^/]*|[^/]*[._-](test|spec|cy)s?|[^/]*[a-z]Tests?)\.\w+$/;
const TEST_FOLDER = /(^|\/)(tests?|specs?|__tests__|e2e)\//;
const SET_ASIDE = /(^|\/)_*(fixtures?|testdata|snapshots|mocks|disabled|skip|skipped|ignored?|node_modules)_*\//;
const CODE = /\.([cm]?[jt]sx?|py|rs|go|rb|exs|java|kt|cs|sh|bats|php|swift|c|cc|cpp|lua)$/;
/** One of a constant, such as `assert.ok(true)`, checks nothing. */
const ASSERTION =
  /(?<![\w.])(?:(?:self\.)?assert\w*(?:\.\w+)*!?\s*\(|assert |expect\s*\(|(?:t+|st)\.(?!end|plan|test|pass|comment|teardown|skip|todo|diagnostic|mock|[A-Z])\w+\()(?!\s*(?:true|True|1)\s*(?:[,)]|$))/gm;
/** A `catch` that hides a failed assertion. */
const SWALLOWED =
  /\b(?:assert|expect)\b[^{}]*\}\s*catch\s*(?:\(\w*\)\s*)?\{\s*\}|\bassert\b.*\n\s*except\b.*:\s*pass\b/g;

/** Whether the file's own name makes a runner pick it up. */
export function isNamedAsTest(path: string): boolean {
  if (path.endsWith(".go")) return path.endsWith("_test.go");
  return CODE.test(path) && TEST_NAME.test(path);
}

export function isTestPath(path: string): boolean {
  return !SET_ASIDE.test(path) && (isNamedAsTest(path) || (CODE.test(path) && TEST_FOLDER.test(path)));
}

/** A test, or a helper, fixture or snapshot that tests use. */
export function servesTests(path: string): boolean {
  return isNamedAsTest(path) || TEST_FOLDER.test(path) || SET_ASIDE.test(path) || /(^|\/)conftest\.py$/.test(path);
}

/** Rust keeps its unit tests in the product's own files. */
export function mayHoldTests(path: string): boolean {
  return isTestPath(path) || path.endsWith(".rs");
}

export function readTests(path: string, text: string): TestSource {
  const language = LANGUAGES.find(({ extensions }) => extensions.test(path));
  if (!language || !mayHoldTests(path)) return { cases: [], marks: [], isEmpty: text.trim() === "" };
  const code = text.replace(language.prose, blank);

  const starts = [...code.matchAll(language.cases)];
  const named = starts.map((start, index): TestCase => {
    const [from, to] = [start.index + start[0].length, starts[index + 1]?.index ?? text.length];
    const title = start[1] ? null : /(["'`])((?:\\.|(?!\1).)*)\1/.exec(text.slice(from, Math.min(to, from + 500)));
    const bodyFrom = title ? from + title.index + title[0].length : from;
    return {
      name: start[1] ?? title?.[2] ?? lineAt(text, start.index),
      body: text
        .slice(bodyFrom, to)
        .replace(/\s+/g, "")
        .replace(/[});]+$/, ""),
      at: start.index,
      isHollow: isHollow(code.slice(from, to)),
      assertions: code.slice(from, to).match(ASSERTION)?.length ?? 0,
    };
  });
  // A plain script has no cases but its assertions.
  const cases = named.length > 0 || !isTestPath(path) ? named : assertions(code, text);

  const testsFrom = isTestPath(path) ? 0 : code.search(/#\[(cfg\(test\)|test\])|$/);
  const marks = (kind: Mark["kind"], patterns: RegExp[]): Mark[] =>
    patterns
      .flatMap((pattern) => [...code.matchAll(pattern)])
      .filter(({ index }) => kind === "skip" || index >= testsFrom)
      .map((match) => {
        const at = match.index + match[0].search(/\S/);
        return { kind, spelling: match[0].replace(/\s+/g, ""), line: lineAt(text, at), test: ownerOf(named, code, at) };
      });
  return {
    cases,
    marks: [...marks("skip", [...language.skips, SWALLOWED]), ...marks("exit", language.exits)],
    isEmpty: code.trim() === "",
  };
}

/** The lines of product code that would end, with success, any test that loads it. */
export function exitsOnLoad(path: string, text: string): string[] {
  const language = LANGUAGES.find(({ extensions }) => extensions.test(path));
  if (!language?.exitsOnLoad) return [];
  return [...text.replace(language.prose, blank).matchAll(language.exitsOnLoad)].map(({ index }) =>
    lineAt(text, index),
  );
}

/** Keeps every offset, a string's quotes, and the few strings that are really property names. */
function blank(prose: string): string {
  if (/^["'](skip|only|todo)["']$/.test(prose)) return prose;
  const spaces = prose.replace(/[^\n]/g, " ");
  return /^["'`]/.test(prose) ? `${prose[0]}${spaces.slice(2)}${prose.at(-1)}` : spaces;
}

function lineAt(text: string, at: number): string {
  const end = text.indexOf("\n", at);
  return text.slice(text.lastIndexOf("\n", at) + 1, end < 0 ? undefined : end).trim();
}

function assertions(code: string, text: string): TestCase[] {
  return [...code.matchAll(ASSERTION)].map(({ index }) => {
    const name = lineAt(text, index);
    return { name, body: name, at: index, isHollow: false, assertions: 1 };
  });
}

/** Whether a test's body calls and asserts nothing. */
function isHollow(code: string): boolean {
  const rest = code.replace(/\b(?:function\s*\w*|async|done|\w+\.(?:end|pass|plan))\s*\(|\bassert True\b/g, "");
  return !/\w!?\s*[(`]|\b(?:assert|should|raise|throw)|,\s*[\w.]+\s*\)/.test(rest);
}

/** A decorator belongs to the case below it, anything else to the case that it is in. */
function ownerOf(cases: TestCase[], code: string, at: number): string {
  const above = cases.findLast((test) => test.at <= at);
  const isDecorator = /^(@|#\[)/.test(lineAt(code, at));
  const isInHeader = above !== undefined && /^#\[(?![\s\S]*\bfn\b)/.test(code.slice(above.at, at));
  return (isDecorator && !isInHeader ? cases.find((test) => test.at >= at) : above)?.name ?? "";
}
