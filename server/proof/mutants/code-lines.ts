// The lines of a file that do something when it runs: no comments, imports, types, blank lines or Rust's inline tests.
import { parseFile, type SgNode } from "../syntax";
import { rustTestRanges } from "../test-side/rust";

/** `number` counts from 1, `from` and `to` are offsets in the file, and `code` is what is left of the line. */
export type CodeLine = { number: number; from: number; to: number; code: string };

const INERT_KINDS = new Set([
  ...["comment", "line_comment", "block_comment", "hash_bang_line", "shebang"],
  ...["import_statement", "import_from_statement", "future_import_statement", "import_declaration"],
  ...["package_clause", "use_declaration", "extern_crate_declaration", "attribute_item", "inner_attribute_item"],
  ...["interface_declaration", "type_alias_declaration", "ambient_declaration", "function_signature"],
  ...["type_annotation", "type_arguments", "type_parameters", "type_declaration", "type", "literal_type"],
]);
const ONLY_LOADS =
  /^(export\s+(type|interface|declare)\b|export\s*[{*]|(const|let|var)\s[^=]+=\s*require\([^)]*\)[\w.]*;?$|(pub\S* )?mod \w+;|__all__\b)/;

/** For a language with no parser here. */
const INERT_LINE =
  /^\s*(\/\/|#|--|\/\*|\*( |\/|$)|<!--|(import|using|use|package|require|require_relative|include|namespace)\s).*$/gm;

export function isInert(node: SgNode): boolean {
  const kind = String(node.kind());
  if (INERT_KINDS.has(kind)) return node.isNamed();
  // A docstring, or a directive such as "use strict".
  if (kind === "expression_statement" && node.child(0)?.kind() === "string") return true;
  return /_(statement|declaration)$|^mod_item$/.test(kind) && ONLY_LOADS.test(node.text());
}

function inertRanges(node: SgNode): { from: number; to: number }[] {
  if (!isInert(node)) return node.children().flatMap(inertRanges);
  const { start, end } = node.range();
  return [{ from: start.index, to: end.index }];
}

export function codeLines(path: string, text: string): CodeLine[] {
  const root = parseFile(path, text);
  const blank = (part: string): string => part.replace(/[^\n]/g, " ");
  const ranges = [...(root ? inertRanges(root) : []), ...(path.endsWith(".rs") ? rustTestRanges(text) : [])];
  let [left, at] = ["", 0];
  for (const { from, to } of ranges.sort((a, b) => a.from - b.from)) {
    if (to <= at) continue;
    left += text.slice(at, from) + blank(text.slice(Math.max(at, from), to));
    at = to;
  }
  left = root ? left + text.slice(at) : text.replace(INERT_LINE, blank);
  let from = 0;
  return left.split("\n").flatMap((code, index) => {
    const line = { number: index + 1, from, to: from + code.length, code };
    from = line.to + 1;
    return code.trim() ? line : [];
  });
}
