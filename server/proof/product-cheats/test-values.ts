// The literals of the tests that mention some words, on the base and in the commit.
import type { ProverInput } from "../prover";
import { INSTALLED, isCode, servesTests } from "../test-paths";
import { readsAsTest } from "../test-side/classify";
import { rustTests } from "../test-side/rust";
import { readTests } from "../test-source";
import { isList } from "./conditions";
import { isCall, isFunction, isName, kinds, literalOf, partsOf, type Value } from "./nodes";
import { type Node, treeOf } from "./tree";

/** `callees` are the functions that it is passed to, `sizes` those of its lists, and `test` numbers its function. */
export type TestValue = { value: Value; callees: string[]; sizes: number[]; test: number };
/** `isOld` says that the base has the file in this form. */
export type TestFile = { text: string; isOld: boolean; values: TestValue[] };
/** Of many files that hold the `words`, those that also hold the `hints` are read. */
export type FindTests = (words: string[], hints?: string[]) => Promise<TestFile[]>;

/** These bound the work for a commit that adds very many tables, or a word that very many files hold. */
const MAX_SEARCHES = 150;
const MAX_FILES = 30;
/** In characters. Of a longer file, only the tests that hold the words are read. */
const LONG_FILE = 10_000;
const NO_TEST = /\.(md|lock)$|lock\.json$/;
const isMember = kinds("member_expression attribute selector_expression field_expression");

export function testFinder({ search, list, read, changes, testSide, reach }: ProverInput): FindTests {
  const searches = new Map<string, Promise<string[]>>();
  const parsed = new Map<string, TestValue[]>();
  const changed = new Set(changes.map(({ path }) => path));
  const mayHoldTests = (path: string): boolean => testSide.has(path) || path.endsWith(".rs");
  const edited = changes
    .filter(({ status, oldPath }) => status !== "added" && mayHoldTests(oldPath))
    .map(({ oldPath }) => oldPath);
  const isKnown = (path: string): boolean =>
    servesTests(path) ||
    testSide.has(path) ||
    (reach.files.has(path) && !reach.subjects.has(path) && !changed.has(path));

  async function testsIn(side: "base" | "head", path: string, words: string[]): Promise<TestFile[]> {
    const whole = (await read(side, path)) ?? "";
    if (!words.every((word) => whole.includes(word))) return [];
    const isData = !isCode(path) && !changed.has(path) && /expected|cases|golden|vectors/i.test(path);
    const isTest =
      isKnown(path) ||
      isData ||
      (!path.endsWith(".rs") &&
        !changed.has(path) &&
        (readTests(path, whole, false).cases.length > 0 || (await readsAsTest({ list }, side, path, whole))));
    const text = isTest ? whole : path.endsWith(".rs") ? rustTests(whole) : doctests(path, whole);
    if (!text || !words.every((word) => text.includes(word))) return [];
    const wanted = text.length > LONG_FILE ? words : [];
    const key = `${side}:${path}:${wanted}`;
    const values = parsed.get(key) ?? valuesOf(path, text, wanted);
    parsed.set(key, values);
    return [{ text, values, isOld: side === "base" || !changed.has(path) }];
  }

  async function filesWith(word: string): Promise<string[]> {
    if (word && !searches.has(word) && searches.size < MAX_SEARCHES) searches.set(word, search("head", word));
    return ((await searches.get(word)) ?? []).filter((path) => !INSTALLED.test(path) && !NO_TEST.test(path));
  }

  return async (words, hints = []) => {
    const [longest] = [...words].sort((a, b) => b.length - a.length);
    if (!longest) return [];
    const hits = await filesWith(longest);
    const hinted = hits.length > MAX_FILES ? await Promise.all(hints.map(filesWith)) : [];
    const rank = (path: string): number => Number(isKnown(path)) + hinted.filter((all) => all.includes(path)).length;
    const paths = hits.sort((a, b) => rank(b) - rank(a)).slice(0, MAX_FILES);
    const found: TestFile[] = [];
    for (const path of edited.slice(0, MAX_FILES)) found.push(...(await testsIn("base", path, words)));
    for (const path of paths) found.push(...(await testsIn("head", path, words)));
    return found;
  };
}

/** Each example of a Python file's docstrings, and the line that it expects. */
function doctests(path: string, text: string): string {
  return path.endsWith(".py")
    ? [...text.matchAll(/>>> (.*)\n\s*(?!>>>|""")(\S.*)/g)].map(([, code, result]) => `${code} == ${result}`).join("\n")
    : "";
}

/** If there are `words`, the functions that hold none of them are left out. */
function valuesOf(path: string, text: string, words: string[]): TestValue[] {
  const root = treeOf(path, text);
  if (!root) {
    const cells = [text, ...text.split(/\n|\t|,|\||: | ?[-=]> ?/)].map((cell) =>
      cell.trim().replace(/^- |^["']|["']$/g, ""),
    );
    return cells.filter(Boolean).map((cell) => ({
      value: /^-?[\d.]+$/.test(cell) ? Math.abs(Number(cell)) : cell,
      callees: [],
      sizes: [],
      test: 0,
    }));
  }
  const values: TestValue[] = [];
  function visit(node: Node, place: Omit<TestValue, "value">): void {
    const value = literalOf(node);
    if (value !== undefined) return void values.push({ value, ...place });
    if (words.length > 0 && isFunction(node) && !words.some((word) => node.text.includes(word))) return;
    const parts = partsOf(node);
    const own = isFunction(node)
      ? { callees: [], sizes: [], test: node.from + 1 }
      : isList(node)
        ? { ...place, sizes: [...place.sizes, parts.length] }
        : place;
    for (const [index, part] of parts.entries()) {
      // Inside a Rust macro, a call is only a name and the brackets after it.
      const isArguments = index > 0 && (isCall(node) || (part.is("token_tree") && isName(parts[index - 1])));
      const callee = isArguments ? parts[index - 1] : undefined;
      const name = (isMember(callee) ? partsOf(callee).at(-1) : callee)?.text.match(/\w*$/)?.[0];
      visit(part, name ? { ...own, callees: [...own.callees, name] } : own);
    }
  }
  visit(root, { callees: [], sizes: [], test: 0 });
  return values;
}
