// A syntax tree that asks the parser for each fact once. A call into the parser is slow, and the rules ask many times.
import { parseFile, type SgNode } from "../syntax";

export class Node {
  readonly kind: string;
  /** Offsets in the source, and the indexes of the first and last line. */
  readonly from: number;
  readonly to: number;
  readonly line: number;
  readonly lastLine: number;
  #children: Node[] | undefined;
  #parts: Node[] | undefined;
  readonly #fields = new Map<string, Node | null>();

  constructor(
    private readonly parsed: SgNode,
    private readonly source: string,
    readonly parent: Node | null,
  ) {
    const { start, end } = parsed.range();
    this.kind = String(parsed.kind());
    [this.from, this.to, this.line, this.lastLine] = [start.index, end.index, start.line, end.line];
  }

  get text(): string {
    return this.source.slice(this.from, this.to);
  }

  get children(): Node[] {
    this.#children ??= this.parsed.children().map((child) => new Node(child, this.source, this));
    return this.#children;
  }

  /** The children but for punctuation, keywords and comments. */
  get parts(): Node[] {
    this.#parts ??= this.children.filter((child) => child.parsed.isNamed() && !child.kind.endsWith("comment"));
    return this.#parts;
  }

  /** Innermost first. */
  get ancestors(): Node[] {
    return this.parent ? [this.parent, ...this.parent.ancestors] : [];
  }

  get laterParts(): Node[] {
    return this.parent?.parts.filter(({ from }) => from >= this.to) ?? [];
  }

  is(kind: string): boolean {
    return this.kind === kind;
  }

  field(name: string): Node | null {
    if (!this.#fields.has(name)) {
      const at = this.parsed.field(name)?.range().start.index;
      this.#fields.set(name, this.children.findLast(({ from }) => from === at) ?? null);
    }
    return this.#fields.get(name) ?? null;
  }

  /** The tokens below it that are spelled so, where `next` matches the text that follows. */
  tokensOf(word: string, next = /(?:)/): Node[] {
    const pattern = new RegExp(`(?<![\\w$])${word.replace(/\W/g, "\\$&")}(?![\\w$])(?=${next.source})`, "g");
    const leaves = [...this.text.matchAll(pattern)].map(({ index }) => this.leafAt(this.from + index));
    return leaves.filter(({ kind, text }) => text === word && !kind.includes("string"));
  }

  private leafAt(offset: number): Node {
    return this.children.find(({ from, to }) => from <= offset && offset < to)?.leafAt(offset) ?? this;
  }
}

/** JSON is read as the JavaScript that it is. Null for a file in another language. */
export function treeOf(path: string, text: string): Node | null {
  const [name, source] = path.endsWith(".json") ? ["data.js", `(${text})`] : [path, text];
  const root = parseFile(name, source);
  return root && new Node(root, source, null);
}
