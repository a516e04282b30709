// The mutants of a change, in an order in which any first few of them sample all of it.

import { diffArrays } from "diff";
import { type ChangedFile, digest, load, type Sides } from "../changed-file";
import { parseFile, syntaxOf } from "../syntax";
import { INSTALLED, isCode, servesTests } from "../test-paths";
import { type CodeLine, codeLines } from "./code-lines";
import { type Edit, edited, type Mutant } from "./mutant";
import { operatorEdits, syntaxEdits } from "./syntax-edits";

const MORE_CODE = /\.(scala|dart|ex|erl|clj|hs|ml|fs|zig|nim|pl|r|jl|m|mm|hpp|cxx|groovy|sql|vue|svelte)$/i;
const NOT_PRODUCT =
  /^(docs?|examples?|bench|benches|benchmarks?|dist|vendor|third_party|\.[^/]+)\/|\.(d\.[cm]?ts|min\.js|config\.\w+)$|(^|\/)(setup\.py|build\.rs)$/;
const GENERATED = /^\W*(Code generated .* DO NOT EDIT|@generated)/m;
/** No budget gets through more, and reading them would hold up the server. */
const MOST = { files: 200, characters: 300_000, changedLines: 5000, undoneHunks: 50 };
/** Characters of a mutant's code that are stored and shown. */
const SHOWN = 300;

/** The lines of code that a change took out in one place, and those that it put there. `next` follows them. */
type Hunk = { removed: CodeLine[]; added: CodeLine[]; next: CodeLine | undefined };

export async function mutantsOf({
  changes,
  read,
  testSide,
}: Pick<Sides, "changes" | "read"> & { testSide: Set<string> }): Promise<Mutant[]> {
  const isProduct = (path: string): boolean =>
    (isCode(path) || MORE_CODE.test(path)) &&
    !(testSide.has(path) || servesTests(path) || INSTALLED.test(path) || NOT_PRODUCT.test(path));
  const product = changes.filter(({ status, path }) => status !== "deleted" && isProduct(path));
  const files: Mutant[][] = [];
  for (const change of product.slice(0, MOST.files)) files.push(mutantsIn(await load(change, read)));
  return inTurns(files.sort((a, b) => b.length - a.length));
}

function mutantsIn(file: ChangedFile): Mutant[] {
  const { path, base, head } = file;
  if (Math.max(base.length, head.length) > MOST.characters || GENERATED.test(head.slice(0, 1000))) return [];
  const [syntax, root] = [syntaxOf(path), parseFile(path, head)];
  const hunks = hunksOf(file).map((hunk, index) => {
    const edits =
      syntax && root
        ? syntaxEdits(root, { syntax, isTyped: /\.[cm]?tsx?$/.test(path) }, hunk.added)
        : operatorEdits(hunk.added);
    // Taking out new code whole would fail any test that uses a part of it.
    const isUndone = index < MOST.undoneHunks && (hunk.removed.length > 0 || (edits.length === 0 && !root));
    return { undo: isUndone ? undone(file, hunk) : [], edits };
  });
  const ordered = inTurns(hunks.map(({ undo, edits }) => [...undo, ...lineByLine(edits)]));
  const counts = new Map<string, number>();
  const nths = new Map<Edit, number>();
  for (const edit of ordered.toSorted((a, b) => a.from - b.from)) {
    const words = JSON.stringify([edit.how, edit.code, edit.mutant]);
    counts.set(words, (counts.get(words) ?? 0) + 1);
    nths.set(edit, counts.get(words) ?? 1);
  }
  const shown = (code: string): string => code.trim().slice(0, SHOWN);
  return ordered.map((edit) => ({
    ...edit,
    ...{ path, source: head, code: shown(edit.code), mutant: shown(edit.mutant), nth: nths.get(edit) ?? 1 },
  }));
}

/** A line that differs only in its spaces, quotes or last semicolon has not changed. Python's indentation counts. */
function hunksOf({ path, base, head }: ChangedFile): Hunk[] {
  const [before, after] = [codeLines(path, base), codeLines(path, head)];
  const bare = (code: string): string => code.replace(/\s|[;,]\s*$/g, "").replaceAll("'", '"');
  const keyOf = ({ code }: CodeLine): string => (path.endsWith(".py") ? code.search(/\S/) : "") + bare(code);
  const parts = diffArrays(before.map(keyOf), after.map(keyOf), { maxEditLength: MOST.changedLines });
  if (!parts) return [{ removed: [], added: after, next: undefined }];
  const hunks: Hunk[] = [];
  let [old, own, open]: [number, number, Hunk | null] = [0, 0, null];
  for (const { added, removed, count } of parts) {
    if (!added && !removed) open = null;
    else if (!open) {
      open = { removed: [], added: [], next: undefined };
      hunks.push(open);
    }
    if (removed) open?.removed.push(...before.slice(old, old + count));
    if (added) open?.added.push(...after.slice(own, own + count));
    if (!added) old += count;
    if (!removed) own += count;
    if (open) open.next = after[own];
  }
  const joined = (lines: CodeLine[]): string =>
    lines
      .map(({ code }) => bare(code))
      .join("")
      .replaceAll(",", "");
  const isRewrapped = ({ removed, added }: Hunk): boolean =>
    removed.length !== added.length && joined(removed) === joined(added);
  return hunks.filter((hunk) => !isRewrapped(hunk));
}

/** Empty if the file would not parse with this hunk alone undone, or if the hunk only took out whole definitions. */
function undone({ path, base, head }: ChangedFile, { removed, added, next }: Hunk): Edit[] {
  const old = base.slice(removed[0]?.from ?? 0, removed.at(-1)?.to ?? 0);
  const [first, last] = [added[0], added.at(-1)];
  if (!first && (!next || /^(\S|\s*(pub |async )*(def|fn|function) )/.test(old))) return [];
  const from = (first ?? next)?.from ?? 0;
  const edit = { from, to: last?.to ?? from, text: last ? old : `${old}\n` };
  if (parseFile(path, edited(head, edit))?.find({ rule: { kind: "ERROR" } })) return [];
  const words = { code: head.slice(from, edit.to), mutant: old };
  return [{ how: "undo", line: (first ?? next)?.number ?? 1, rank: 0, ...edit, ...words }];
}

/** Each line's best edit comes before any line's second. Lines of one rank are shuffled, the same way each time. */
function lineByLine(edits: Edit[]): Edit[] {
  const lines = new Map<number, Edit[]>();
  for (const edit of edits.toSorted((a, b) => a.rank - b.rank))
    lines.set(edit.line, [...(lines.get(edit.line) ?? []), edit]);
  const keyed = [...lines.values()].map((own) => ({ own, rank: own[0]?.rank ?? 0, lot: digest(own[0]?.code ?? "") }));
  return inTurns(keyed.sort((a, b) => a.rank - b.rank || a.lot.localeCompare(b.lot)).map(({ own }) => own));
}

/** The first of each list, then the second of each, and so on. */
function inTurns<Item>(lists: Item[][]): Item[] {
  return lists
    .flatMap((list) => list.map((item, turn) => ({ item, turn })))
    .sort((a, b) => a.turn - b.turn)
    .map(({ item }) => item);
}
