// A file's new statements, each spelled one way, so that an alias, a comment or a string does not change what rules see.

import type { ProductFile } from "./new-code";
import {
  isAssignment,
  isBlock,
  isComment,
  isFunction,
  isInterpolation,
  isName,
  isString,
  kinds,
  MAX_ALIASES,
  nodesIn,
  partsOf,
  sidesOfAssignment,
  stringOf,
} from "./nodes";
import type { Node } from "./tree";

/**
 * In `code`, a nested block is `{}`, a string is `""`, `x["key"]` is `x.key`, an imported module is `@module`, and a
 * variable is what it was given. Spaces stand only between words.
 */
export type Spelling = { code: string; strings: string[] };
/** `around` has the statements that hold this one, innermost first. `written` has no variable replaced. */
export type Statement = Spelling & { node: Node; around: string[]; written: Spelling };

const isImport = kinds("import_statement import_from_statement import_spec use_declaration");
const isRecord = kinds("object dictionary");
const isCase = kinds("switch_case switch_default expression_case default_case match_block");
const isIf = kinds("if_statement if_expression");
/** A longer value is a thing of its own, and no alias. */
const MAX_ALIAS_LENGTH = 200;
const LOADS =
  /(?:await )?(?:require|import|[@\w.]*createRequire\([\w.]*\)|__import__|[@\w.]*\.(?:import_module|getBuiltinModule)|@?sys\.modules\.get)\("(\d+)"\)|@?sys\.modules\["(\d+)"\]/g;

function holdsStatements(node: Node): boolean {
  return isBlock(node) || isCase(node) || (isRecord(node) && node.lastLine - node.line > 4);
}

export function newStatements(file: ProductFile): Statement[] {
  const imports = importsOf(file.root);
  const found: Statement[] = [];
  function visit(node: Node, around: () => string[]): void {
    const parts = new Set(node.parts);
    for (const part of node.children.filter(file.isTouched)) {
      const isDirective = isComment(part) && part.text.startsWith("//go:embed");
      if (!isDirective && !parts.has(part)) continue;
      if (!holdsStatements(node) || holdsStatements(part)) {
        visit(part, around);
        continue;
      }
      let spelling: Spelling | undefined;
      const spelled = (): Spelling => (spelling ??= spell(part, file, imports, MAX_ALIASES));
      if (isDirective && file.isNew(part.text)) {
        const written = { code: "embed", strings: part.text.split(/\s+/).slice(1) };
        found.push({ ...written, written, node: part, around: [] });
      } else if (file.isNew(ownText(part))) {
        found.push({ ...spelled(), node: part, around: around(), written: spell(part, file, imports, 0) });
      }
      visit(part, () => [spelled().code, ...around()]);
    }
  }
  visit(file.root, () => []);
  return found;
}

/** Up to its first block. What an `if` does is part of it. */
function ownText(node: Node): string {
  const block = isIf(node)
    ? undefined
    : nodesIn(node, (each) => !holdsStatements(each.parent ?? each) || each === node).find(holdsStatements);
  const isShort = node.lastLine - node.line < 4;
  return block && !isShort ? node.text.slice(0, block.from - node.from) : node.text;
}

function moduleName(specifier: string): string {
  return `@${specifier.replace(/^node:|^@/, "").replace(/\W+/g, ".")}`;
}

/** What each imported name stands for. */
function importsOf(root: Node): Map<string, string> {
  const names = new Map<string, string>();
  for (const node of ["import", "use"]
    .flatMap((word) => root.tokensOf(word).filter(({ kind }) => kind === word))
    .flatMap((word) => nodesIn(word.parent ?? word).filter(isImport))) {
    const text = node.text;
    const quoted = text.match(/["'](.*?)["']/)?.[1];
    const from =
      quoted ??
      text
        .match(/^from\s+(\S+)|use\s+([\w:]+)::/)
        ?.slice(1)
        .join("");
    const list = text.replace(/^from\s+\S+|^.*?use\s+[\w:]+::|\b(import|type)\b|(from\s*)?["'].*/g, "");
    for (const { 1: name = "", 2: alias, index } of list.matchAll(/([\w$.*]+)(?:\s+as\s+([\w$]+))?/g)) {
      const isWhole = quoted && (!list.slice(0, index).includes("{") || name === "default");
      const meaning = from
        ? `${moduleName(from)}${isWhole ? "" : `.${name}`}`
        : moduleName(alias ? name : name.replace(/\..*/, ""));
      names.set(alias ?? name.replace(/\..*/, ""), meaning);
    }
  }
  return names;
}

function spell(statement: Node, { lookup }: ProductFile, imports: Map<string, string>, aliases: number): Spelling {
  const strings: string[] = [];
  function textOf(node: Node, left: number, isPlain: boolean): string {
    if (isComment(node)) return "";
    if (isString(node)) {
      const inner = partsOf(node).filter(isInterpolation);
      return `"${strings.push(stringOf(node)) - 1}"${inner.map((part) => textOf(part, left, isPlain)).join("")}`;
    }
    if (holdsStatements(node)) return "{}";
    if (isName(node) && !isPlain) {
      const [word, parent] = [node.text, node.parent];
      const target =
        parent && isAssignment(parent)
          ? sidesOfAssignment(parent)[0]
          : (parent?.field("attribute") ?? parent?.field("name"));
      if (target === node) return word;
      const binding = left > 0 ? lookup(node) : undefined;
      const isAlias =
        binding && binding.name !== node && !isFunction(binding.value) && binding.value.text.length < MAX_ALIAS_LENGTH;
      if (!isAlias) return imports.get(word) ?? word;
      return `${textOf(binding.value, left - 1, false)}${binding.member && `.${binding.member}`}`;
    }
    const children = node.children;
    return children.length === 0
      ? node.text
      : children.map((child) => textOf(child, left, isPlain || isImport(node))).join(" ");
  }
  const code = textOf(statement, aliases, false)
    .replace(/\s+/g, " ")
    .replace(/(?<![\w$]) | (?![\w$@])/g, "")
    .replace(/\?\.(?=[[(])|\b(globalThis|global|window)\.(?=process)/g, "")
    .replace(/\?\.|::/g, ".")
    .replace(
      /"(\d+)"(?:\+"\d+")+/g,
      (sum) => `"${strings.push((sum.match(/\d+/g) ?? []).map((at) => strings[Number(at)]).join("")) - 1}"`,
    )
    .replace(LOADS, (_, one, other) => moduleName(strings[Number(one ?? other)] ?? ""))
    .replace(/(?<=[\w)\]])\["(\d+)"\]/g, (all, at) =>
      /^\w+$/.test(strings[Number(at)] ?? "") ? `.${strings[Number(at)]}` : all,
    )
    .replace(/"\d+"/g, '""');
  return { code, strings };
}
