// The part of TOML that Codex's agents and settings use: tables, strings, lists and plain values.
import { isMap } from "./front-matter";

type Table = Record<string, unknown>;

const TOKEN = /"""(?:\\.|[^\\])*?"{3,5}|'''.*?'{3,5}|"(?:\\.|[^"\\\n])*"|'[^'\n]*'|#[^\n]*|[\w+:-]+|\S/gs;
const ESCAPES: Record<string, string> = { n: "\n", t: "\t", r: "", b: "", f: "", '"': '"', "\\": "\\" };

export function parseToml(text: string): Table {
  const tokens = (text.match(TOKEN) ?? []).filter((token) => !token.startsWith("#")).reverse();
  const take = (token: string): boolean => tokens.at(-1) === token && tokens.pop() !== undefined;
  const fail = (): never => {
    throw new Error("It is not valid TOML.");
  };
  const word = (): string => {
    const token = tokens.pop() ?? "";
    return /^(["'].+|[\w+:-]+)$/s.test(token) ? unquote(token) : fail();
  };
  const dotted = (): string[] => [word(), ...(take(".") ? dotted() : [])];

  function value(): unknown {
    if (take("[")) {
      const items: unknown[] = [];
      while (!take("]")) if (!take(",")) items.push(value());
      return items;
    }
    if (!take("{")) return dotted().join(".");
    const table: Table = Object.create(null);
    while (!take("}")) if (!take(",")) assign(table);
    return table;
  }

  function assign(table: Table): void {
    const path = dotted();
    if (!take("=")) fail();
    tableAt(table, path.slice(0, -1))[path.at(-1) ?? ""] = value();
  }

  const root: Table = Object.create(null);
  let table = root;
  while (tokens.length > 0) {
    if (take("[")) {
      take("[");
      table = tableAt(root, dotted());
      if (!take("]")) fail();
      take("]");
    } else assign(table);
  }
  return root;
}

function tableAt(root: Table, path: string[]): Table {
  return path.reduce((table, key) => {
    const inner: Table = isMap(table[key]) ? table[key] : Object.create(null);
    table[key] = inner;
    return inner;
  }, root);
}

function unquote(token: string): string {
  const [quote] = /^("""|'''|"|')/.exec(token) ?? [];
  if (!quote) return token;
  const inner = token.slice(quote.length, -quote.length);
  if (quote.startsWith("'")) return inner;
  return inner.replace(/\\(?:\s*\n\s*|u([\da-fA-F]{4})|(.))/g, (all, code?: string, letter?: string) =>
    code ? String.fromCharCode(Number.parseInt(code, 16)) : letter ? (ESCAPES[letter] ?? all) : "",
  );
}
