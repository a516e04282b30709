// The edits that make mutants of a file's lines. Each is written so that the file should still compile.

import type { MutantKind } from "../../core/model/mutation";
import type { SgNode, Syntax } from "../syntax";
import { type CodeLine, isInert } from "./code-lines";
import type { Edit } from "./mutant";

// biome-ignore format: each pair is one thought
const OPPOSITES = new Map(
  [["==", "!="], ["===", "!=="], ["<", ">="], [">", "<="], ["&&", "||"], ["and", "or"], ["+", "-"], ["*", "/"],
    ["+=", "-="], ["is", "is not"], ["in", "not in"], ["true", "false"], ["True", "False"]]
    .flatMap(([one = "", other = ""]): [string, string][] => [[one, other], [other, one]]),
).set("%", "*").set("//", "*");

/** Go and Rust refuse a variable or an import that is not used, so code that is switched off stays in the file. */
const DROPPED: Record<Syntax, (code: string) => string> = {
  javascript: () => ";",
  python: () => "pass",
  go: (code) => `if false { ${code} }`,
  rust: (code) => `if false { ${code} }`,
};

const STATEMENTS = new Set([
  ...["expression_statement", "throw_statement", "raise_statement", "break_statement", "continue_statement"],
  ...["delete_statement", "assignment_statement", "inc_statement", "dec_statement", "defer_statement"],
  ...["go_statement", "send_statement"],
]);
const BRANCHES = new Set(["if_statement", "elif_clause", "if_expression", "ternary_expression"]);
const OPERATIONS = new Set([
  ...["binary_expression", "binary_operator", "boolean_operator", "comparison_operator"],
  ...["augmented_assignment", "augmented_assignment_expression", "compound_assignment_expr"],
]);
const NUMBERS = new Set(["number", "integer", "int_literal", "integer_literal", "float", "float_literal"]);
const STRINGS = new Set(["string", "interpreted_string_literal", "string_literal", "template_string"]);

const SHORT = 100;

type File = { syntax: Syntax; isTyped: boolean };
type Rule = (node: SgNode, kind: string, file: File) => Edit[];

/** In the order in which a line's edits are tried: the first say most about whether a test needs the line. */
const RULES: Rule[] = [fixedCondition, droppedStatement, emptyResult, flippedOperator, panicked, otherValue];

/** The edits that begin on one of `lines`. */
export function syntaxEdits(root: SgNode, file: File, lines: CodeLine[]): Edit[] {
  const numbers = new Set(lines.map(({ number }) => number));
  function visit(node: SgNode): Edit[] {
    const { start, end } = node.range();
    if (!lines.some(({ from, to }) => start.index < to && from < end.index) || !node.isNamed() || isInert(node))
      return [];
    const kind = String(node.kind());
    const own = RULES.flatMap((rule, rank) =>
      rule(node, kind, file).map((edit) => ({ ...edit, rank: edit.rank + rank })),
    );
    return [...own, ...node.children().flatMap(visit)];
  }
  return visit(root).filter(({ line }) => numbers.has(line));
}

function editOf(node: SgNode, how: MutantKind, text: string, more: Partial<Edit> = {}): Edit {
  const { start, end } = node.range();
  const mutant = how === "replace" ? text : "";
  return {
    how,
    line: start.line + 1,
    from: start.index,
    to: end.index,
    text,
    code: node.text(),
    mutant,
    rank: 0,
    ...more,
  };
}

/** An operator or a literal says little by itself, so it is shown in the expression around it, if that is short. */
function replacedPart(part: SgNode, text: string): Edit {
  const whole = part.parent() ?? part;
  const [code, offset] = [whole.text(), part.range().start.index - whole.range().start.index];
  const mutant = code.slice(0, offset) + text + code.slice(offset + part.text().length);
  return editOf(part, "replace", text, code.length > SHORT ? {} : { code, mutant });
}

function operandsOf(node: SgNode): SgNode[] {
  return node.children().filter((child) => child.isNamed() && !isInert(child));
}

function fixedCondition(node: SgNode, kind: string, { syntax }: File): Edit[] {
  const written = BRANCHES.has(kind)
    ? node.field("condition")
    : kind === "conditional_expression" && operandsOf(node)[1];
  const condition = written && written.kind() === "parenthesized_expression" ? operandsOf(written)[0] : written;
  if (!condition || String(condition.kind()).startsWith("let_") || /__name__|TYPE_CHECKING/.test(condition.text()))
    return [];
  const [never, always] = syntax === "python" ? ["False and", "True or"] : ["false &&", "true ||"];
  return [
    editOf(condition, "never", `${never} (${condition.text()})`),
    editOf(condition, "always", `${always} (${condition.text()})`, { rank: RULES.length }),
  ];
}

function droppedStatement(node: SgNode, kind: string, { syntax }: File): Edit[] {
  if (!STATEMENTS.has(kind)) return [];
  const [code, inner] = [node.text(), node.child(0)];
  if (/^(for|if|expression_switch)_(clause|statement)$/.test(String(node.parent()?.kind())) && syntax === "go")
    return [];
  if ((syntax === "rust" && !code.endsWith(";")) || code === "...") return [];
  // Without a name that it binds or exports, any test that comes near would fail, which says little of the line.
  const binds = syntax === "python" && inner?.kind() === "assignment" && inner.field("left")?.kind() === "identifier";
  if (binds || /^(module\.)?exports\b/.test(code) || (syntax === "python" && /^\w+\s*:[^=]*$/.test(code))) return [];
  return [editOf(node, "drop", DROPPED[syntax](code), { rank: code.includes("\n") ? RULES.length : 0 })];
}

/** A returned or newly named value becomes nothing. */
function emptyResult(node: SgNode, kind: string, { syntax, isTyped }: File): Edit[] {
  if (syntax === "go" || syntax === "rust") return [];
  const body = kind === "arrow_function" || kind === "lambda" ? node.field("body") : null;
  const named = kind === "variable_declarator" ? node.field("value") : kind === "assignment" && node.field("right");
  const value = kind === "return_statement" ? operandsOf(node)[0] : (body ?? named);
  if (!value || /^(statement_block|undefined|null|none|true|false)$|function/i.test(String(value.kind()))) return [];
  const nothing = syntax === "python" ? "None" : "undefined";
  const more = { mutant: nothing, rank: named ? RULES.length : 0 };
  return [editOf(value, "replace", isTyped ? "(undefined as never)" : nothing, more)];
}

function flippedOperator(node: SgNode, kind: string, { syntax }: File): Edit[] {
  const operator = OPERATIONS.has(kind) ? node.children().find((child) => !child.isNamed()) : undefined;
  const opposite = operator && OPPOSITES.get(operator.text());
  if (!operator || !opposite || (opposite === "not in" && syntax !== "python")) return [];
  if (/^[-*]/.test(opposite) && operandsOf(node).some((operand) => STRINGS.has(String(operand.kind())))) return [];
  return [replacedPart(operator, opposite)];
}

function otherValue(node: SgNode, kind: string): Edit[] {
  const isBoolean = kind === "true" || kind === "false" || kind === "boolean_literal";
  if (!isBoolean && !NUMBERS.has(kind) && !STRINGS.has(kind)) return [];
  const code = node.text();
  if (isBoolean) return [replacedPart(node, `${OPPOSITES.get(code)}`)];
  if (NUMBERS.has(kind)) {
    const other = code.replace(/^(0|[1-9]\d{0,8})(?=(\.\d+)?$)/, (whole) => `${Number(whole) + 1}`);
    return other === code ? [] : [replacedPart(node, other)];
  }
  const isKey = node.next()?.text() === ":" && node.prev()?.text() !== "?";
  const other = code.replace(/^[a-zA-Z]*("""|'''|["'`])/, "$&XX");
  return isKey ? [] : [{ ...replacedPart(node, other), rank: RULES.length }];
}

/** Go and Rust have no value of every type. That a panic goes unnoticed shows that no test runs the line. */
function panicked(node: SgNode, kind: string, { syntax }: File): Edit[] {
  if (syntax === "go" && (kind === "return_statement" || kind === "short_var_declaration")) {
    const isAlone = /^(block|statement_list|\w+_case)$/.test(String(node.parent()?.kind()));
    return isAlone ? [editOf(node, "panic", `if true { panic("mutant") }; ${node.text()}`)] : [];
  }
  if (syntax !== "rust") return [];
  const panic = 'if true { panic!("mutant") };';
  if (kind === "let_declaration") return [editOf(node, "panic", `${panic} ${node.text()}`)];
  const value = kind === "block" ? operandsOf(node).at(-1) : kind === "match_arm" && node.field("value");
  if (!value || /_(statement|declaration|item)$|^block$/.test(String(value.kind()))) return [];
  return [editOf(value, "panic", `{ ${panic} ${value.text()} }`)];
}

/** For a language with no parser here: the first operator that stands between spaces, outside any string or comment. */
export function operatorEdits(lines: CodeLine[]): Edit[] {
  return lines.flatMap(({ number, from, code }): Edit[] => {
    const bare = code.replace(/(["'`])(\\.|(?!\1).)*\1|( \/\/| #).*/g, (part) => "_".repeat(part.length));
    const found = /(?<= )([!=]==?|[<>]=?|&&|\|\||[+-]=?)(?= )/.exec(bare);
    const text = found && OPPOSITES.get(found[0]);
    if (!found || !text) return [];
    const end = found.index + found[0].length;
    const mutant = code.slice(0, found.index) + text + code.slice(end);
    return [{ how: "replace", line: number, from: from + found.index, to: from + end, text, code, mutant, rank: 0 }];
  });
}
