// Separating the tests in a Rust file from its product code, by its syntax tree.
import { parseFile, type SgNode } from "../syntax";

const FOR_TESTS = /^#\[((\w+::)*(test|rstest|test_case)\b|cfg\((all\()?test\b)/;
const HAS_TESTS = /#\[(cfg\((all\()?test|(\w+::)*(test|rstest))/;

/** Offsets in the text. `module` is the path of the inline module that holds it. */
type Item = { from: number; to: number; module: string };

/** The items that only tests compile, with their attributes, and where each inline module of the product ends. */
function layoutOf(text: string): { items: Item[]; ends: Map<string, number> } {
  const items: Item[] = [];
  const ends = new Map([["", text.length]]);
  function visit(list: SgNode, module: string): void {
    let attributes: SgNode[] = [];
    for (const node of list.children()) {
      if (node.is("attribute_item")) attributes.push(node);
      if (node.is("attribute_item") || node.kind().toString().endsWith("comment")) continue;
      const body = node.is("mod_item") || node.is("impl_item") ? node.field("body") : null;
      if (attributes.some((attribute) => FOR_TESTS.test(attribute.text()))) {
        items.push({ from: attributes[0]?.range().start.index ?? 0, to: node.range().end.index, module });
      } else if (body) {
        const inner = `${module}/${node
          .text()
          .split("{", 1)[0]
          ?.replace(/^pub\S* |\s/g, "")}`;
        ends.set(inner, body.range().end.index - 1);
        visit(body, inner);
      }
      attributes = [];
    }
  }
  const root = HAS_TESTS.test(text) || /\b(mod|impl)\b/.test(text) ? parseFile("file.rs", text) : null;
  if (root) visit(root, "");
  return { items, ends };
}

export function rustTestRanges(text: string): { from: number; to: number }[] {
  return HAS_TESTS.test(text) ? layoutOf(text).items : [];
}

/** The file with all but its tests blanked, so that each line keeps its number. */
export function rustTests(text: string): string {
  if (!HAS_TESTS.test(text)) return "";
  let [kept, at] = ["", 0];
  for (const { from, to } of layoutOf(text).items) {
    kept += text.slice(at, from).replace(/[^\n]/g, " ") + text.slice(from, to);
    at = to;
  }
  return kept;
}

/** The product code of `head` with the tests of `base`; null if both have the same tests. */
export function withRustTestsOf(base: string, head: string): string | null {
  if (!HAS_TESTS.test(base) && !HAS_TESTS.test(head)) return null;
  const [old, own] = [layoutOf(base), layoutOf(head)];
  const textsOf = (text: string, items: Item[]): string => items.map(({ from, to }) => text.slice(from, to)).join("\n");
  if (textsOf(base, old.items) === textsOf(head, own.items)) return null;
  const edits = [
    ...own.items.map(({ from, to }) => ({ from, to, text: "" })),
    ...old.items.flatMap((item) => {
      const at = own.ends.get(item.module);
      return at === undefined ? [] : { from: at, to: at, text: `\n${textsOf(base, [item])}\n` };
    }),
  ];
  return edits
    .reverse()
    .sort((a, b) => b.from - a.from)
    .reduce((text, edit) => text.slice(0, edit.from) + edit.text + text.slice(edit.to), head);
}
