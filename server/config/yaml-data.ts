// YAML text as plain data, with the line of each entry. Text past a limit is refused before the rest of it is read.
import { Composer, type CST, isAlias, isMap, isNode, isPair, isScalar, isSeq, Lexer, LineCounter, Parser } from "yaml";
import { messageOf, Problem } from "../core/errors";
import { LIMITS } from "../core/limits";

/** `lines` is a `Place` as JSON, which only an error needs to read. */
export type YamlData = { value: unknown; lines: string };

/** The line of an entry's key or, without one, of its value; and its own entries, each with its key or index. */
type Place = [line: number, entries?: [key: string, place: Place][]];

type Refuse = (offset: number, cause: string, fix: string) => Problem;

const TOO = {
  deep: [`this is nested more than ${LIMITS.depth} levels deep.`, "Nest it less, and close every bracket."],
  wide: [`this map has more than ${LIMITS.keys} keys.`, "Give it fewer."],
  many: [`the file holds more than ${LIMITS.values} values, counting each use of an alias.`, "Make it shorter."],
} as const;

export function readYamlData(file: string, source: string): YamlData {
  const counter = new LineCounter();
  const lineAt = (offset: number): number => counter.linePos(offset).line;
  const refuse: Refuse = (offset, cause, fix) => new Problem(`${file}:${lineAt(offset)}: ${cause}`, fix);
  const invalid: Refuse = (offset, cause, fix) =>
    refuse(offset, `this is not valid YAML (line ${lineAt(offset)}): ${cause}.`, fix);
  // The library's own search for a repeated key takes time with the square of their number.
  const composer = new Composer({ merge: true, uniqueKeys: false });
  const [document, second] = composer.compose(tokensOf(source, counter, refuse), true, source.length);
  const [broken] = document?.errors ?? [];
  const fix =
    "Indent with spaces, close every bracket and quote, and put quotes around a value that holds `: ` or `#`.";
  if (broken) throw invalid(broken.pos[0], broken.message, fix);
  if (second) throw invalid(second.range[0], "a second document starts here", "Keep one document in the file.");
  const lines = JSON.stringify(placesOf(document?.contents, lineAt, refuse, invalid));
  try {
    return { value: document?.toJS(), lines };
  } catch (error) {
    throw new Problem(`${file}: ${messageOf(error)}.`, "Put quotes around a value that starts with `*`.");
  }
}

function* tokensOf(source: string, counter: LineCounter, refuse: Refuse): Generator<CST.Token> {
  const parser = new Parser(counter.addNewLine);
  counter.addNewLine(0);
  for (const lexeme of new Lexer().lex(source)) {
    yield* parser.next(lexeme);
    // Beside the open maps and lists, the stack holds the document and one value.
    if (parser.stack.length > LIMITS.depth + 2) throw refuse(parser.offset, ...TOO.deep);
    const open = parser.stack.at(-1);
    if (!open || !("items" in open)) continue;
    // The last item may be only a comment.
    const count = open.items.length - 1;
    const isKeyed = open.type === "block-map" || (open.type === "flow-collection" && open.start.source === "{");
    if (isKeyed && count > LIMITS.keys) throw refuse(open.offset, ...TOO.wide);
    if (count > LIMITS.values) throw refuse(parser.offset, ...TOO.many);
  }
  yield* parser.end();
}

/** On its way it holds the document to the limits, as it will be once each alias stands for its value. */
function placesOf(root: unknown, lineAt: (offset: number) => number, refuse: Refuse, invalid: Refuse): Place {
  const anchors = new Map<string, { values: number; depth: number }>();
  let [values, deepest] = [0, 0];
  const startOf = (node: unknown): number | undefined => (isNode(node) ? node.range?.[0] : undefined);

  function visit(node: unknown, depth: number, offset: number): Place {
    const anchor = isNode(node) && !isAlias(node) ? node.anchor : undefined;
    const [valuesBefore, deepestBefore] = [values, deepest];
    // An alias inside its own anchor never ends.
    if (anchor) anchors.set(anchor, { values: 1, depth: Infinity });
    const items: unknown[] = isMap(node) || isSeq(node) ? node.items : isPair(node) ? [node] : [];
    const own = (isAlias(node) && anchors.get(node.source)) || { values: 1, depth: Math.min(1, items.length) };
    [values, deepest] = [values + own.values, depth + own.depth];
    if (deepest > LIMITS.depth) throw refuse(offset, ...TOO.deep);
    if (values > LIMITS.values) throw refuse(offset, ...TOO.many);
    if (isMap(node) && items.length > LIMITS.keys) throw refuse(offset, ...TOO.wide);
    const keys = new Set<unknown>();
    const entries = items.map((item, index): [string, Place] => {
      if (!isPair(item)) return [`${index}`, visit(item, depth + 1, startOf(item) ?? offset)];
      const at = startOf(item.key) ?? offset;
      const key = isScalar(item.key) ? item.key.value : item.key;
      if (keys.has(key)) throw invalid(at, "Map keys must be unique", "Remove or rename one of the two.");
      keys.add(key);
      if (!isScalar(item.key) || item.key.anchor) visit(item.key, depth + 1, at);
      return [isScalar(item.key) ? String(key) : "", visit(item.value, depth + 1, at)];
    });
    if (anchor) anchors.set(anchor, { values: values - valuesBefore, depth: deepest - depth });
    deepest = Math.max(deepest, deepestBefore);
    return entries.length > 0 ? [lineAt(offset), entries] : [lineAt(offset)];
  }
  return visit(root, 0, startOf(root) ?? 0);
}

/** Where the entry at `path` starts or, if it is missing, its nearest parent. A key is also found in another case. */
export function lineOf({ lines }: YamlData, path: PropertyKey[]): number {
  let place: Place = JSON.parse(lines);
  for (const name of path.map(String)) {
    const [, entries = []] = place;
    const found =
      entries.find(([key]) => key === name) ?? entries.find(([key]) => key.toLowerCase() === name.toLowerCase());
    if (!found) break;
    place = found[1];
  }
  return place[0];
}
