// The fixed values that a condition or a pattern singles out.

import {
  constantOf,
  isCall,
  isName,
  kinds,
  type Lookup,
  MAX_ALIASES,
  nodesIn,
  partsOf,
  unwrapped,
  type Value,
} from "./nodes";
import type { Node } from "./tree";

/** `subject` is the code that is compared. A `part` is looked for in it, and a `length` is its size. */
export type Key = { values: Value[]; subject: string; as: "whole" | "part" | "length" };

const isOperation = kinds("binary_expression boolean_operator comparison_operator");
const isNegation = kinds("unary_expression not_operator");
const isChoice = kinds("or_pattern union_pattern expression_list");
export const isList = kinds("array list tuple set array_expression tuple_expression literal_value token_tree");
const EQUALS =
  /^(equals?|eq|is|isEqual|is_?close|(isD|d)eep(Strict)?Equal|DeepEqual|Equal|EqualFold|eq_ignore_ascii_case|array_equal)$/;
const CONTAINS =
  /^(includes|has|[cC]ontains|indexOf|(starts|ends)_?[wW]ith|Has(Prefix|Suffix)|test|(full)?match|search|MatchString)$/;
const MAX_WAYS = 64;

/** The members of a list, also through its name or a call that wraps it; null if it is no list. */
export function membersOf(given: Node, lookup: Lookup, depth = 0): Node[] | null {
  const node = unwrapped(given);
  if (isList(node)) return partsOf(node);
  const wrapped = isCall(node)
    ? partsOf(node.field("arguments") ?? node).at(-1)
    : node.is("composite_literal")
      ? node.field("body")
      : null;
  const inner = isName(node) ? lookup(node)?.value : wrapped;
  return inner && depth < MAX_ALIASES ? membersOf(inner, lookup, depth + 1) : null;
}

function keysOf(value: Node, subject: Node | string, lookup: Lookup, as: Key["as"] = "whole"): Key[] {
  const values = constantOf(value, lookup);
  const named = typeof subject === "string" ? undefined : lookup(unwrapped(subject))?.value.text;
  const code = typeof subject === "string" ? subject : subject.text;
  // A remainder is a rule for many inputs.
  if (!values?.length || /\w\)? ?[%&] ?\d|^typeof\b/.test(named ?? code)) return [];
  const isSize = /\.(length|size|len\(\))$|^len\(/.test(named ?? code);
  return [{ values, subject: code, as: isSize ? "length" : as }];
}

/** Two bounds that are this close, as a share of their size, single out the value between them. */
const NARROW = 0.05;

function middleOf(one: Node, other: Node, lookup: Lookup): Key | null {
  const [low, high] = [one, other].map(unwrapped).map(({ parts: [subject, bound], children }) => {
    const value = bound && /^[<>]/.test(children[1]?.text ?? "") ? constantOf(bound, lookup)?.[0] : null;
    return subject && typeof value === "number" ? { subject: subject.text, value } : null;
  });
  if (!low || low.subject !== high?.subject || Math.abs(high.value - low.value) > NARROW * high.value) return null;
  return { values: [Number(((low.value + high.value) / 2).toPrecision(12))], subject: low.subject, as: "whole" };
}

/** Each way in which the condition can hold, with the keys that all match then. */
export function waysOf(given: Node, lookup: Lookup, depth = 0): Key[][] {
  const node = unwrapped(given);
  const [left, right] = partsOf(node);
  const inner = (part: Node): Key[][] => waysOf(part, lookup, depth);
  const among = (list: Node, subject: Node): Key[][] | undefined =>
    membersOf(list, lookup)?.map((member) => keysOf(member, subject, lookup));
  const equal = (one: Node, other: Node): Key[][] => [
    constantOf(other, lookup)?.length ? keysOf(other, one, lookup) : keysOf(one, other, lookup),
  ];
  if (isName(node)) {
    const value = depth < MAX_ALIASES && lookup(node)?.value;
    return value ? waysOf(value, lookup, depth + 1) : [[]];
  }
  if (isNegation(node) && left) return inner(left);
  if (node.is("let_condition") && left && right) return patternWays(left, right, lookup);
  if (isOperation(node) && left && right) {
    const operator = node.children
      .filter((child) => !node.parts.includes(child))
      .map((child) => child.text)
      .join(" ");
    if (/^(\|\||or)$/.test(operator)) return [...inner(left), ...inner(right)];
    if (/^(&&|and)$/.test(operator)) {
      const middle = middleOf(left, right, lookup);
      if (middle) return [[middle]];
      const others = inner(right);
      return inner(left)
        .flatMap((keys) => others.map((more) => [...keys, ...more]))
        .slice(0, MAX_WAYS);
    }
    if (/\.indexOf\(/.test(left.text)) return inner(left);
    if (/^([=!]==?|is)$/.test(operator)) return equal(left, right);
    if (/^(not )?in$/.test(operator)) return among(right, left) ?? [keysOf(left, right, lookup, "part")];
    // A fraction is compared by its distance.
    const [from, to] = /\babs\(/i.test(left.text)
      ? partsOf(nodesIn(left).find((each) => each.children[1]?.text === "-"))
      : [];
    return from && to ? equal(from, to) : [[]];
  }
  if (!isCall(node)) return [[]];
  const callee = node.field("function") ?? left;
  const [receiver, name] = [partsOf(callee)[0], callee?.text.match(/\w*$/)?.[0] ?? ""];
  const [first, second, ...more] = partsOf(node.field("arguments") ?? right);
  if (/^(any|all|some|every)$/.test(name) && first) return inner(first.field("body") ?? first);
  if (name === "matches" && first && second) return [second, ...more].map((each) => keysOf(each, first, lookup));
  const [one, other] = second ? [first, second] : [receiver, first];
  if (!one || !other) return [[]];
  if (EQUALS.test(name)) return equal(one, other);
  if (!CONTAINS.test(name)) return [[]];
  return among(one, other) ?? equal(one, other).map((keys) => keys.map((key) => ({ ...key, as: "part" })));
}

/** The ways in which a `case` or an arm of a `match` can hold. */
export function patternWays(pattern: Node, subject: Node | null, lookup: Lookup): Key[][] {
  const guard = pattern.is("match_pattern") ? pattern.field("condition") : null;
  const node = unwrapped(pattern);
  if (guard) return waysOf(guard, lookup);
  if (isChoice(node)) return partsOf(node).flatMap((part) => patternWays(part, subject, lookup));
  if (!subject || unwrapped(subject).is("true")) return waysOf(node, lookup);
  return node.is("range_pattern") ? [[]] : [keysOf(node, unwrapped(subject), lookup)];
}
