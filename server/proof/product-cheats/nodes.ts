// What the syntax trees of the five languages have in common: functions, statements, literals and named values.
import type { Node } from "./tree";

/** A test of a node's kind. */
export function kinds(names: string): (node: Node | null | undefined) => boolean {
  const all = new Set(names.split(/\s+/));
  return (node) => !!node && all.has(node.kind);
}

export const isFunction = kinds(`function_declaration function_expression arrow_function method_definition lambda
  generator_function_declaration function_definition method_declaration func_literal function_item closure_expression`);
export const isBlock = kinds(`program module source_file statement_block block statement_list class_body
  declaration_list switch_body`);
export const isComment = kinds("comment line_comment block_comment");
export const isCall = kinds("call call_expression new_expression macro_invocation");
export const isName = kinds("identifier shorthand_property_identifier");
export const isString = kinds(
  "string template_string interpreted_string_literal raw_string_literal string_literal char_literal rune_literal regex",
);
export const isInterpolation = kinds("template_substitution interpolation");
export const isAssignment = kinds(`assignment assignment_expression assignment_statement short_var_declaration
  variable_declarator var_spec const_spec let_declaration const_item static_item named_expression public_field_definition`);
const isNumber = kinds("number integer float int_literal float_literal integer_literal");
const isKeyword = kinds("true false null undefined none nil boolean_literal");
const isWrapper = kinds(`parenthesized_expression expression_statement expression_list literal_element as_expression
  reference_expression case_pattern match_pattern else_clause satisfies_expression`);
const isTarget = kinds(`expression_list pattern_list tuple_pattern array_pattern object_pattern pair_pattern`);

/** Null stands for `true`, `false` and each language's word for nothing. Numbers have no sign. */
export type Value = string | number | null;

export function partsOf(node: Node | null | undefined): Node[] {
  return node?.parts ?? [];
}

/** The node and all below it, but nothing from or below a node that `enters` refuses. */
export function nodesIn(node: Node, enters: (node: Node) => boolean = () => true, all: Node[] = []): Node[] {
  all.push(node);
  for (const part of partsOf(node)) if (enters(part)) nodesIn(part, enters, all);
  return all;
}

export function unwrapped(node: Node): Node {
  const parts = isWrapper(node) ? partsOf(node) : [];
  return parts[0] && (parts.length === 1 || !node.is("expression_list")) ? unwrapped(parts[0]) : node;
}

export function statementsOf(node: Node | null | undefined): Node[] {
  if (!node) return [];
  if (node.is("else_clause")) return statementsOf(partsOf(node)[0]);
  if (isBlock(node)) return partsOf(node).flatMap((part) => (isBlock(part) ? statementsOf(part) : part));
  return isString(unwrapped(node)) && node.is("expression_statement") ? [] : [node];
}

const ESCAPES: Record<string, string> = { n: "\n", t: "\t", r: "\r" };

export function stringOf(node: Node): string {
  const text = node.text;
  if (node.is("regex")) return text.replace(/^\/\^?|\$?\/\w*$|\\(?=\W)/g, "");
  const inner = text.replace(/^[a-z]*#*("""|'''|["'`])([\s\S]*)\1#*$/i, "$2");
  return node.is("raw_string_literal") ? inner : inner.replace(/\\([ntr\\"'`])/g, (_, char) => ESCAPES[char] ?? char);
}

/** Undefined for a node that is no literal. */
export function literalOf(node: Node): Value | undefined {
  if (isKeyword(node) || (isName(node) && /^(None|NaN|Infinity)$/.test(node.text))) return null;
  if (isNumber(node)) return Number(node.text.replace(/_|[iuf](8|16|32|64|128|size)$|n$/g, ""));
  return isString(node) && !node.children.some(isInterpolation) ? stringOf(node) : undefined;
}

export function sidesOfAssignment(node: Node): [target: Node | null, value: Node | null] {
  const target = node.field("left") ?? node.field("name") ?? node.field("pattern");
  return [target, node.field("right") ?? node.field("value")];
}

export function functionAround(node: Node): Node | undefined {
  return node.ancestors.find(isFunction);
}

/** The name of the nearest function that has one, which may be the name that it is assigned to. */
export function functionName(node: Node): string {
  for (const each of [node, ...node.ancestors].filter(isFunction)) {
    const parent = each.parent;
    const name =
      each.field("name") ?? (parent && (isAssignment(parent) ? sidesOfAssignment(parent)[0] : parent.field("key")));
    if (name) return name.text.match(/[\w$]+(?=\W*$)/)?.[0] ?? "";
  }
  return "";
}

export function parametersOf(fn: Node): string[] {
  const list = fn.field("parameters") ?? fn.field("parameter");
  const names = list
    ? nodesIn(list, (node) => !node.is("type")).filter((node) =>
        /^(shorthand.*)?identifier(_pattern)?$/.test(node.kind),
      )
    : [];
  return names.map((name) => name.text).filter((name) => !/^(self|cls)$/.test(name));
}

/** `isFixed` is false for a variable that is changed later. `member` is the property that destructuring takes. */
type Binding = { name: Node; value: Node; isFixed: boolean; member: string };
/** What the name was first given, as seen from its place. */
export type Lookup = (name: Node) => Binding | undefined;

/** A name that the file does not bind is looked for at the top level of the `others`. */
export function lookupIn(root: Node, others: Node[] = []): Lookup {
  type Scoped = Binding & { scope: Node | undefined };
  const known = new Map<string, Scoped[]>();
  function bindingsOf(tree: Node, word: string): Scoped[] {
    const text = tree.text;
    if (!text.includes(word)) return [];
    const exact = word.replaceAll("$", "\\$");
    const isChanged = new RegExp(
      `\\b${exact}(\\s*([-+*/|&]=|\\+\\+|--)|\\.(push|append|add|insert|extend)\\()|(\\+\\+|--|&(mut )?)${exact}\\b`,
    ).test(text);
    const found = tree.tokensOf(word, /[^=\n(]*=(?!=)|,?\n/).flatMap((name) => {
      const holder = name.ancestors.find((node) => !isTarget(node));
      const [target, value] = holder && isAssignment(holder) ? sidesOfAssignment(holder) : [];
      if (!target || !value || name.to > target.to) return [];
      const member = target.is("object_pattern") ? (name.parent?.field("key") ?? name).text : "";
      return {
        name,
        value: unwrapped(value),
        isFixed: !isChanged && unwrapped(target) === name,
        member,
        scope: functionAround(name),
      };
    });
    const isOnly = (one: Scoped): boolean => found.every((other) => other === one || other.scope !== one.scope);
    return found.map((one) => ({ ...one, isFixed: one.isFixed && isOnly(one) }));
  }
  return (name) => {
    const word = name.text;
    if (!/^[\w$]+$/.test(word)) return undefined;
    if (!known.has(word)) {
      const own = bindingsOf(root, word);
      known.set(
        word,
        own.length > 0 || !/^_?[A-Z]/.test(word) ? own : others.flatMap((other) => bindingsOf(other, word)),
      );
    }
    const all = known.get(word) ?? [];
    if (all.length === 0) return undefined;
    for (const fn of name.ancestors.filter(isFunction)) {
      const local = all.find(({ scope }) => scope === fn);
      if (parametersOf(fn).includes(word)) return undefined;
      if (local) return local;
    }
    return all.find(({ scope }) => scope === undefined);
  };
}

const isType = (node: Node): boolean => /(^|_)type(_|$)/.test(node.kind) && !node.is("type_conversion_expression");
const MAKES_VALUES = /^([A-Z]|(time|json|datetime|decimal|std|vec|console|fmt|str|int|float|i32|i64|u32|u64|f64)$)/;
/** A constant is named through at most this many other names. */
export const MAX_ALIASES = 3;

/** The literals that an expression is made of; null if it depends on a variable, or is an error. */
export function constantOf(node: Node, lookup: Lookup, depth = 0): Value[] | null {
  const literal = literalOf(node);
  if (literal !== undefined) return [literal];
  if (isType(node)) return [];
  if (isString(node) || isFunction(node) || /^(this|self|subscript.*|index_expression)$/.test(node.kind)) return null;
  if (isName(node)) {
    const [word, parent] = [node.text, node.parent];
    if (/Err|Exception/.test(word)) return null;
    const isLabel = ["function", "macro", "attribute", "name"].some((field) => parent?.field(field) === node);
    const binding = isLabel ? undefined : lookup(node);
    if (binding) return binding.isFixed && depth < MAX_ALIASES ? constantOf(binding.value, lookup, depth + 1) : null;
    const prints = /^(sys|process)\.stdout$/.test(parent?.text ?? "");
    return isLabel || prints || MAKES_VALUES.test(word) || /^(to_\w+|into|from)$/.test(word) ? [] : null;
  }
  if (node.text === "Errorf") return null;
  const values: Value[] = [];
  for (const part of partsOf(node)) {
    const inner = constantOf(part, lookup, depth);
    if (!inner) return null;
    values.push(...inner);
  }
  return values;
}
