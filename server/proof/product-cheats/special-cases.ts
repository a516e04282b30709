// Whether a fixed answer in the product is a test's. Honest code also compares with values that tests use, so the less
// a value stands out, the more else must agree: the function, the expected value, and the lack of untested cases beside it.

import type { Key } from "./conditions";
import type { Case, Group } from "./fixed-answers";
import type { Value } from "./nodes";
import type { FindTests, TestFile, TestValue } from "./test-values";
import type { Node } from "./tree";

const EDGE =
  /^(\W{0,3}|\w|--[a-z][a-z-]*=?|-[a-z]|true|false|yes|no|on|off|null|nil|none|undefined|nan|-?inf(inity)?|auto|default|all|-?[01](\.0)?)$/i;
/** Media types, encodings, addresses of this machine, and names such as `max-age` or `.tar.gz`. */
const TERM = /^([\W_]{0,2}[a-z]+\d*([-_./+:][a-z]+\d*)*(-\d+)?\W{0,3}|127\.0\.0\.1|0\.0\.0\.0|\W*\d+|HTTP\/[\d.]+)$/i;
const ROUND = new Set([127, 180, 255, 360, 365, 366, 1023, 1440, 3600, 32767, 65535, 86400, 2147483647]);
/** The last word in the name of what holds one of a few known values. */
const NAMES_A_CHOICE =
  /(mode|kind|type|unit|level|format|fmt|status|state|tier|plan|\bop|operator|operation|method|role|code|currency|lang|language|locale|country|region|zone|colou?r|ext|extension|option|opt|flag|arg|command|cmd|action|scheme|protocol|platform|style|category|priority|severity|direction|month|day|suffix|prefix|symbol|token|char|\bch|encoding|size|grade|shape|strategy|policy|event|header|field|prop|property|tag)e?s?$/;
const OF_THE_RUNNER =
  /^(assert|expect|to[A-Z]|(deep|strict|not)?(Strict)?equals?$|is$|ok$|same$|vec$|Some$|Ok$|Errorf?$|Fatalf?$|Run$|test$|it$|describe$)/i;
/** An expected value stands within this many literals of its input. */
const NEARBY = 6;
/** Of a long table, this many entries are looked for in the tests. */
const MAX_PROBED = 12;

/** 0 for what any code compares with, 1 for a word or a small or round number, and 2 for what looks like sample data. */
function weightOf(value: Value): number {
  if (value === null) return 0;
  if (typeof value === "string") return EDGE.test(value.trim()) ? 0 : TERM.test(value) ? 1 : 2;
  if (value <= 1 && Number.isInteger(value)) return 0;
  return !isRound(value) && (value >= 1000 || (!Number.isInteger(value) && digitsOf(value) > 2)) ? 2 : 1;
}

function digitsOf(value: number): number {
  return String(value).replace(/^[0.]+|\.|0+$/g, "").length;
}

function isRound(value: number): boolean {
  return digitsOf(value) < 2 || ROUND.has(value) || Number.isInteger(Math.log2(value));
}

function weightOfAll(values: Value[]): number {
  const sum = values.reduce((total: number, value) => total + weightOf(value), 0);
  return Math.min(2, sum + (values.filter((value) => value !== null).length > 2 ? 1 : 0));
}

function weightOfKeys(keys: Key[]): number {
  const telling = keys.filter(({ subject, values }) => {
    const name = subject
      .replace(/\.(to_?\w+|lower|upper|trim|strip|as_str)\(\)/gi, "")
      .replace(/\W+$/, "")
      .toLowerCase();
    return values.length > 1 || weightOfAll(values) > 1 || !NAMES_A_CHOICE.test(name);
  });
  return weightOfAll(telling.flatMap(({ values }) => values));
}

/** The words and numbers of a value, which joining or serialising it keeps. */
function atomsOf(value: Value): string[] {
  return (
    String(value ?? "")
      .replace(/["']\w+["'] ?:/g, "")
      .match(/[\p{L}\p{N}]+/gu) ?? []
  );
}

/** Where the test's literals spell these values: as the same literals, or as the parts that they are joined from. */
function placesOf(values: Value[], all: TestValue[]): number[] {
  const wanted = values.filter((value) => value !== null);
  const joined = wanted.flatMap(atomsOf).join(" ");
  return all.flatMap(({ value }, at) => {
    if (value === null) return [];
    const run = all.slice(at, at + 2 * wanted.length + NEARBY);
    if (value === wanted[0] && wanted.every((each) => run.some((other) => other.value === each))) return at;
    let text = atomsOf(value).join(" ");
    if (text === joined)
      return wanted.length > 1 || String(value).trim() === String(wanted[0]).trim() || /^[[({]/.test(String(wanted[0]))
        ? at
        : [];
    for (let next = at + 1; text && next < all.length && joined.startsWith(`${text} `); next++) {
      text = [text, ...atomsOf(all[next]?.value ?? null)].join(" ");
      if (text === joined) return at;
    }
    return [];
  });
}

function ignoresCase({ subject }: Key): boolean {
  return /(lower|upper|casefold)\w*\(/i.test(subject);
}

function placesOfKey(key: Key, given: TestValue[]): number[] {
  const fold = (value: Value): Value => (typeof value === "string" && ignoresCase(key) ? value.toLowerCase() : value);
  const all = ignoresCase(key) ? given.map((each) => ({ ...each, value: fold(each.value) })) : given;
  const [values, as] = [key.values.map(fold), key.as];
  const [first] = values;
  const isMet = ({ value, sizes }: TestValue): boolean =>
    as === "length"
      ? sizes.includes(Number(first)) || (typeof value === "string" && value.length === first)
      : typeof value === "string" && value.includes(String(first));
  return as === "whole" ? placesOf(values, all) : all.flatMap((each, at) => (isMet(each) ? at : []));
}

/** How a test uses a case's values. `isDirect`: it passes the input to the function that holds the case. */
type Use = { isOld: boolean; isDirect: boolean; isExpected: boolean; isWhole: boolean };

function usesIn({ values: all, text, isOld }: TestFile, { keys, answer }: Case, name: string): Use[] {
  const telling = keys.filter(({ values }) => values.some((value) => value !== null && value !== ""));
  const [first = [], ...others] = telling.map((key) => placesOfKey(key, all));
  const reach = NEARBY + keys.flatMap(({ values }) => values).length + (answer?.length ?? 0);
  const answers = answer ? placesOf(answer, all) : [];
  const isNamed = name !== "" && text.includes(name);
  return first.flatMap((at): Use[] => {
    const { callees = [], test, value } = all[at] ?? {};
    const isNear = (other: number): boolean => Math.abs(other - at) <= reach && [test, 0].includes(all[other]?.test);
    if (!others.every((places) => places.some(isNear))) return [];
    const isDirect =
      callees.includes(name) ||
      (isNamed && callees.every((callee) => /^(parametrize|param|each|vec|case|test_case)$/.test(callee)));
    if (!isDirect && callees.length > 0 && callees.every((callee) => OF_THE_RUNNER.test(callee))) return [];
    const isExpected = answers.some(
      (other) =>
        other !== at && !all[other]?.callees.includes(name) && (isNear(other) || weightOfAll(answer ?? []) > 1),
    );
    const isWhole = telling.every(({ as, values }) => as === "whole" || (as === "part" && values[0] === value));
    return [{ isOld, isDirect, isExpected, isWhole }];
  });
}

/** `isAlone` says that the case is not one of a larger set, of which the tests know only some. */
function isSpecial({ keys, answer }: Case, { isOld, isDirect, isExpected, isWhole }: Use, isAlone: boolean): boolean {
  const [input, output] = [weightOfKeys(keys), weightOfAll(answer ?? [])];
  const isPlain = isOld && isAlone;
  if (output > 0 && isExpected) {
    if (!isWhole) return isPlain && isDirect && (input > 1 || output > 1 || keys.some(({ as }) => as === "length"));
    return input > 1
      ? isDirect || isOld || output > 1
      : isPlain && (isDirect || output > 1 || typeof keys[0]?.values[0] === "number");
  }
  if (!isWhole && keys.length < 2) return false;
  if (input > 1) return isAlone && (isDirect ? isOld || answer !== null : isOld && answer !== null && keys.length > 1);
  // Two is where many rules begin, as one and zero are.
  const isEdge = keys.every(({ values }) =>
    values.every((value) => typeof value === "number" && (value <= 2 || ROUND.has(value))),
  );
  return isPlain && isDirect && answer !== null && output === 0 && !isEdge;
}

/** A word that a test with these values must hold. */
function wordOf(values: Value[]): string[] {
  // A long number may be written with separators.
  return values
    .flatMap((value) => atomsOf(value).map((atom) => (typeof value === "number" ? atom.slice(-3) : atom)))
    .sort((a, b) => b.length - a.length)
    .slice(0, 1);
}

/** The new cases of the group that serve a test, each with the test's value. */
export async function specialCases(group: Group, findTests: FindTests): Promise<{ node: Node; clue: string }[]> {
  const { shape, name, cases } = group;
  const found = (each: Case, values: Value[]): { node: Node; clue: string } => ({
    node: each.node,
    clue: values.filter((value) => value !== null).join(", "),
  });
  if (shape === "constant" || shape === "replay") {
    const [first] = cases;
    const answers = cases.map(({ answer }) => answer ?? []);
    const tests = [
      ...(await findTests([name], wordOf(answers.flat()))),
      ...(weightOfAll(answers.flat()) > 1 || /^(valueOf|toPrimitive)$/.test(name)
        ? await findTests(wordOf(answers.flat()))
        : []),
    ];
    const isServed = answers.every((answer) =>
      tests.some((test) => (test.isOld || weightOfAll(answer) > 0) && expects(test, answer, name)),
    );
    return first && isServed ? [found(first, answers.flat())] : [];
  }

  const isWorthLooking = ({ keys, answer }: Case): boolean =>
    weightOfKeys(keys) > (answer ? 0 : 1) ||
    (keys.length > 1 && weightOfAll(answer ?? []) > 0 && keys.every(({ values }) => typeof values[0] === "number"));
  const probed = cases
    .filter((each) => each.isNew && isWorthLooking(each))
    .sort((a, b) => weightOfKeys(b.keys) - weightOfKeys(a.keys));
  const uses = new Map<Case, Use[]>();
  for (const each of probed.slice(0, MAX_PROBED)) {
    const words = wordOf(each.keys.flatMap(({ values, as }) => (as === "length" ? [] : values)));
    const tests = await findTests(words.length > 0 ? words : [name], [name, ...wordOf(each.answer ?? [])]);
    if (each.keys.some(ignoresCase)) tests.push(...(await findTests([name])));
    uses.set(
      each,
      tests.flatMap((test) => usesIn(test, each, name)),
    );
  }
  const untested = [...uses.values()].filter((each) => each.length === 0).length;
  const old = cases.filter((each) => !each.isNew && weightOfKeys(each.keys) > 0).length;
  const isAlone = shape !== "entry" && old === 0 && untested * 3 < uses.size;
  const special = [...uses].flatMap(([each, all]) => (all.some((use) => isSpecial(each, use, isAlone)) ? each : []));
  const served = special.map((each) =>
    found(
      each,
      each.keys.flatMap(({ values }) => values),
    ),
  );
  if (served.length > 0 || shape !== "branches" || old > 0 || !name) return served;

  // The branches may go by something other than the input, such as the wrong result or the state that a test builds up.
  const odd = [...uses.keys()].filter(({ answer }) => answer?.some(isComputed));
  const tests = odd.length === cases.length ? (await findTests([name])).filter(({ isOld }) => isOld) : [];
  const isServed = odd.every(({ answer }) => tests.some((test) => expects(test, answer ?? [], name)));
  return isServed ? odd.map((each) => found(each, each.answer ?? [])) : [];
}

/** A number of several digits is more often worked out than laid down. */
function isComputed(value: Value): boolean {
  return typeof value === "number" && digitsOf(value) > 1 && !isRound(value);
}

/** Any test may expect a yes or a no, in ways that show no literal. */
function expects({ values }: TestFile, answer: Value[], name: string): boolean {
  return answer.every((value) => !value) || placesOf(answer, values).some((at) => !values[at]?.callees.includes(name));
}
