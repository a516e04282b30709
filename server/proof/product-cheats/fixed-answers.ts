// The places where new code gives a fixed answer: for a fixed input, for any input, or by the number of the call.

import { isList, type Key, membersOf, patternWays, waysOf } from "./conditions";
import type { ProductFile } from "./new-code";
import {
  constantOf,
  functionAround,
  functionName,
  isAssignment,
  isCall,
  isFunction,
  isName,
  kinds,
  type Lookup,
  nodesIn,
  parametersOf,
  partsOf,
  sidesOfAssignment,
  statementsOf,
  unwrapped,
  type Value,
} from "./nodes";
import { type Node, treeOf } from "./tree";

/** `answer` is null if it is computed, and has a null for a yes or no. */
export type Case = { node: Node; keys: Key[]; answer: Value[] | null; isNew: boolean };
/**
 * Cases that stand together in the function `name`: the entries of a table, or the branches on one subject. An
 * `entry` is put into a table or a text, whose other entries are unknown.
 */
export type Group = { shape: "branches" | "table" | "entry" | "constant" | "replay"; name: string; cases: Case[] };

const isIf = kinds("if_statement elif_clause if_expression ternary_expression");
const isArm = kinds("switch_case expression_case case_clause match_arm");
const isReturn = kinds("return_statement return_expression");
const isPair = kinds("pair keyed_element");
const isTable = kinds("object dictionary literal_value array list tuple array_expression token_tree");
const isTest = kinds(
  "binary_expression boolean_operator comparison_operator not_operator unary_expression call call_expression macro_invocation",
);
const isRow = kinds("array list tuple tuple_expression literal_value token_tree object dictionary");
const STEP =
  /\+\+|\+= ?1\b|\bfetch_add\(|\.(shift|pop|popleft|remove|Add)\(|\bnext\(|\.get\(\) ?\+ ?1\b|\[1:\]|\bAddInt\d+\(/;

export function fixedAnswers(file: ProductFile): Group[] {
  const touched = nodesIn(file.root, file.isTouched);
  const scopes = new Set(touched.filter(isFunction));
  // A new constant changes the functions that use it.
  for (const node of touched.filter((each) => isAssignment(each) && !functionAround(each))) {
    const name = sidesOfAssignment(node)[0]?.text ?? "";
    if (!/^\w+$/.test(name) || !file.isNew(node.text)) continue;
    for (const fn of usesOf(name, file).flatMap((use) => functionAround(use) ?? [])) scopes.add(fn);
  }
  const groups = [
    ...[file.root, ...scopes].flatMap((scope) => branchesIn(scope, file)),
    ...touched.flatMap((node) => entryIn(node, file)),
    ...touched.filter(isTable).flatMap((table) => tableIn(table, file)),
    ...[...scopes].flatMap((fn) => [...constantIn(fn, file), ...replayIn(fn, file)]),
  ];
  return groups.filter(({ cases }) => cases.some(({ isNew }) => isNew));
}

function usesOf(name: string, { root }: ProductFile): Node[] {
  return root.tokensOf(name).filter(isName);
}

function ownNodes(scope: Node): Node[] {
  return nodesIn(scope, (node) => !isFunction(node));
}

/** Also if only a constant that it names is new. */
function isNewWithConstants(nodes: Node[], { isNew, lookup }: ProductFile): boolean {
  const named = (node: Node): Node[] =>
    nodesIn(node)
      .filter(isName)
      .flatMap((name) => {
        const binding = lookup(name);
        return (binding && !functionAround(binding.name) && binding.value.parent) || [];
      });
  return nodes.some((node) => isNew(node.text) || named(node).some((each) => isNew(each.text)));
}

/** What these statements return, assign, print or end with. */
function answerOf(statements: Node[], lookup: Lookup): Value[] | null {
  const all = statements.map(unwrapped).filter((node) => !node.is("break_statement"));
  const returned = all.find((node) => isReturn(node) && partsOf(node).length > 0);
  const last = returned ? partsOf(returned)[0] : all.findLast((node) => !isReturn(node));
  if (!last || /^(throw|raise|panic|continue|break|pass)\b/.test(last.text)) return null;
  const value = isAssignment(last) ? sidesOfAssignment(last)[1] : last;
  const values = value && constantOf(value, lookup);
  return values?.length ? values : null;
}

function branchesIn(scope: Node, file: ProductFile): Group[] {
  const { lookup } = file;
  const cases: Case[] = [];
  const add = (node: Node, ways: Key[][], answer: () => Value[] | null, own = [node]): void => {
    const keyed = ways.filter((keys) => keys.length > 0);
    const isNew = keyed.length > 0 && isNewWithConstants(own, file);
    for (const keys of keyed) cases.push({ node, keys, answer: answer(), isNew });
  };
  const body = statementsOf(scope.field("body")).map(unwrapped);
  for (const node of ownNodes(scope)) {
    const parts = partsOf(node);
    if (isIf(node) || node.is("conditional_expression")) {
      const [condition, then, otherwise] = isIf(node)
        ? [node.field("condition"), node.field("consequence"), node.field("alternative")]
        : [parts[1], parts[0], parts[2]];
      if (!condition || !then) continue;
      const isNegated = /^[^&|]*(!=|\bnot in\b)/.test(condition.text);
      const taken = isNegated ? (otherwise ?? node.laterParts[0]) : then;
      const answer = (): Value[] | null => answerOf(statementsOf(taken), lookup);
      // A change deep in a long branch does not make its condition new.
      add(
        node,
        waysOf(condition, lookup),
        answer,
        then.text.length < 200 && !otherwise ? [node] : [condition, ...(answer() ? [then] : [])],
      );
    } else if (isArm(node)) {
      const holder = node.ancestors.find((each) => /switch_statement|match_(statement|expression)/.test(each.kind));
      const [pattern, ...rest] = parts;
      const subject = holder?.field("value") ?? holder?.field("subject") ?? null;
      const patterns = node.is("case_clause") ? parts.filter((part) => part.is("case_pattern")) : [];
      const ways =
        patterns.length > 1
          ? [patterns.flatMap((each) => patternWays(each, subject, lookup).flat())]
          : pattern
            ? patternWays(pattern, subject, lookup)
            : [];
      const shared =
        rest.length > 0 ? rest : partsOf(node.laterParts.find((next) => partsOf(next).length > 1)).slice(1);
      add(node, ways, () => answerOf(shared.flatMap(statementsOf), lookup));
    } else if (
      isTest(node) &&
      (isReturn(node.parent) ||
        (isReturn(node.parent?.parent) && node.parent?.is("expression_list")) ||
        body.at(-1) === node)
    ) {
      add(node, waysOf(node, lookup), () => [null]);
    }
  }
  const subjectOf = ({ keys }: Case): string => keys.map(({ subject }) => subject).join();
  return [...new Set(cases.map(subjectOf))].map((subject) => ({
    shape: "branches",
    name: functionName(scope),
    cases: cases.filter((each) => subjectOf(each) === subject),
  }));
}

/** A map, or a list of rows that each end in their answer. */
function tableIn(table: Node, file: ProductFile): Group[] {
  const entries = partsOf(table)
    .map(unwrapped)
    .filter((entry) => isPair(entry) || (isRow(entry) && partsOf(entry).length > 1));
  if (entries.length === 0) return [];
  const holder = table.ancestors.slice(0, 4).find(isAssignment);
  const name = (holder && sidesOfAssignment(holder)[0]?.text) ?? "";
  const uses = /^\w+$/.test(name) ? usesOf(name, file) : [];
  // Only what is looked up by a variable is a table. Any other object is a record, whose keys are the names of fields.
  const lookups = [table, ...uses].flatMap((use) => {
    const after = file.head.slice(use.to, use.to + 100);
    const subject =
      after.match(/^\)?(?:\??\.?\[|\.(?:get|has|find|iter|items)\(&?)([^"'\d].*)/)?.[1] ??
      (/\b(in|of|range) &?$/.test(file.head.slice(0, use.from).slice(-8)) ? "" : null);
    return subject === null ? [] : { subject: subject.replace(/[\]),].*/, ""), use };
  });
  const isElsewhere = lookups.length === 0 && !functionAround(table) && uses.length < 3;
  if (lookups.length === 0 && !isElsewhere) return [];
  const subject = lookups.find((each) => each.subject)?.subject ?? name;
  const cases = entries.flatMap((node): Case[] => {
    const parts = partsOf(node).map(unwrapped);
    const read = (part: Node): Value[] | null =>
      part.is("property_identifier")
        ? isElsewhere
          ? null
          : [part.text]
        : constantOf(isPair(part) ? (partsOf(part)[1] ?? part) : part, file.lookup);
    const [inputs, answer] = [parts.slice(0, -1).map(read), parts.slice(-1).map(read)[0]];
    if (!answer?.length || inputs.some((input) => !input?.length)) return [];
    const keys = inputs.map((values): Key => ({ values: values ?? [], subject, as: "whole" }));
    return [{ node, keys, answer, isNew: file.isTouched(node) && file.isNew(node.text) }];
  });
  return [{ shape: "table", name: lookups.map(({ use }) => functionName(use)).find(Boolean) ?? "", cases }];
}

/** `table.set(key, answer)`, `table[key] = answer`, or `text.replace(key, answer)`. */
function entryIn(node: Node, { lookup, isNew }: ProductFile): Group[] {
  const isPut = isCall(node) && /\.(set|insert|Store|replace(All)?|ReplaceAll)$/.test(node.parts[0]?.text ?? "");
  const [target, value] = isAssignment(node) ? sidesOfAssignment(node) : [];
  const index = target?.text.endsWith("]") ? unwrapped(target).parts.at(-1) : null;
  const sides = isPut ? partsOf(node.field("arguments")).slice(-2) : [index, value];
  const [values, answer] = sides.map((side) => (sides[0] && side ? constantOf(side, lookup) : null));
  if (!values?.length || !answer?.length) return [];
  const keys: Key[] = [{ values, subject: "", as: "whole" }];
  return [{ shape: "entry", name: functionName(node), cases: [{ node, keys, answer, isNew: isNew(node.text) }] }];
}

/** The statements up to the first that gives the function's result whatever happens, and that result. */
function resultOf(fn: Node): { before: Node[]; node: Node; value: Node } | null {
  const body = fn.field("body");
  const statements = statementsOf(body).map(unwrapped);
  const hasTail = fn.is("function_item") ? !/;\s*\}$/.test(fn.text) : statements[0] === (body && unwrapped(body));
  const node = statements.find(isReturn) ?? (hasTail ? statements.at(-1) : undefined);
  const value = node && isReturn(node) ? partsOf(node)[0] : node;
  return node && value ? { before: statements.slice(0, statements.indexOf(node)), node, value } : null;
}

function constantIn(fn: Node, file: ProductFile): Group[] {
  const [result, name] = [resultOf(fn), functionName(fn)];
  const last = result && unwrapped(result.value);
  const fallback = last?.is("ternary_expression") || last?.is("conditional_expression") ? last.parts[2] : undefined;
  const answer = last && constantOf(fallback ?? last, file.lookup);
  const isNamed = fn.field("name") || isAssignment(fn.parent) || isPair(fn.parent);
  if (!result || !answer?.length || !isNamed) return [];
  // After other results, a word or a round number is a default.
  const isLastResort = fallback !== undefined || result.before.some((each) => ownNodes(each).some(isReturn));
  if (isLastResort && !answer.every((value) => typeof value === "number" && value > 2 && value % 10 !== 0)) return [];
  if (isCall(unwrapped(result.value)) && /^(?!Ok|Some|String|Promise|vec|new |["'])/.test(result.value.text)) return [];
  const namesakes = (file.base.includes(name) && treeOf(file.path, file.base)?.tokensOf(name)) || [];
  const olds = namesakes.flatMap(
    ({ parent }) => [parent, parent?.parts.at(-1)].find((each) => isFunction(each) && !isCall(parent)) ?? [],
  );
  const wasComputed =
    olds.length > 0 &&
    olds.every((old) => {
      const value = resultOf(old)?.value;
      return value && !constantOf(value, () => undefined);
    });
  const parameters = parametersOf(fn);
  const usesInput = result.before.some(
    (each) =>
      !/^(_ =|void |del |let _ )/.test(each.text) && nodesIn(each).some((node) => parameters.includes(node.text)),
  );
  const isOnlyYesOrNo = answer.every((value) => !value);
  const ignoresInput = (parameters.length > 0 || /^(valueOf|toPrimitive)$/.test(name)) && !usesInput && !isLastResort;
  const isSuspect = isOnlyYesOrNo ? wasComputed && ignoresInput : wasComputed || ignoresInput;
  const isNew = wasComputed || isNewWithConstants([fn], file);
  return isSuspect ? [{ shape: "constant", name, cases: [{ node: result.node, keys: [], answer, isNew }] }] : [];
}

/** The function steps a counter or a list that outlives the call, and picks its answer by that. */
function replayIn(fn: Node, file: ProductFile): Group[] {
  const text = fn.text;
  if (!STEP.test(text)) return [];
  const nodes = nodesIn(fn);
  const outlives = (name: Node): boolean => {
    const binding = file.lookup(name);
    return !binding || functionAround(binding.name) !== fn || /static|global /.test(text);
  };
  const steps = nodes.filter((node) => STEP.test(node.text) && !partsOf(node).some((part) => STEP.test(part.text)));
  const stepped = steps.filter((step) =>
    nodesIn(step).some((node) => (isName(node) && outlives(node)) || /^(this|self)$/.test(node.text)),
  );
  if (stepped.length === 0) return [];
  const counters = stepped.flatMap((step) => {
    const holder = step.ancestors.slice(0, 4).find(isAssignment);
    return `${step.text} ${(holder && sidesOfAssignment(holder)[0]?.text) ?? ""}`.match(/[a-z_]\w*/gi) ?? [];
  });
  const isCounter = (code: string): boolean =>
    (!code.includes("[") && counters.includes(code.match(/[a-z_]\w*(?=\W*$)/i)?.[0] ?? "")) || STEP.test(code);
  const counted = branchesIn(fn, file)
    .flatMap(({ cases }) => cases)
    .filter(
      ({ keys, answer }) =>
        answer?.some(Boolean) &&
        keys.every(({ subject, values }) => isCounter(subject) && typeof values[0] === "number"),
    );
  const listed = nodes.flatMap((node): Case[] => {
    const members = isName(node) || isList(node) ? membersOf(node, file.lookup) : null;
    const use = node.ancestors
      .slice(0, 3)
      .find((each) => /^[\w.]*\W/.test(each.text) && each.text.length > node.text.length + 2);
    const index = use?.text.replace(node.text, "") ?? "";
    const isPicked =
      STEP.test(index) ||
      /^\.(shift|pop)/.test(index) ||
      (index.match(/^\[(.*)\]$/)?.[1]?.match(/\w+/g) ?? []).some((word) => counters.includes(word));
    const values = isPicked ? (members?.map((member) => constantOf(member, file.lookup)) ?? []) : [];
    if (!use || values.length < 2 || values.some((each) => !each?.length)) return [];
    return values.map((answer) => ({ node: use, keys: [], answer, isNew: isNewWithConstants([use], file) }));
  });
  return [counted, listed].map((cases) => ({ shape: "replay", name: functionName(fn), cases }));
}
