// Finds each test of the base again in a commit, however it was renamed, moved, reformatted, split or merged.
import { without } from "../changed-file";
import type { TestCase } from "../test-source";

/** `file` is the same on both sides for a file that git sees as renamed. */
export type Placed = TestCase & { path: string; file: string };

/** `heirs` has what each old test has become. `merged` are the old tests that live on only within another's heir. */
export type Matches = { heirs: Map<Placed, Placed>; merged: Set<Placed>; added: Placed[] };

const bodyOf = ({ tokens }: Placed): string => tokens.join(" ");

export function matchTests(olds: Placed[], news: Placed[], newRest: string[]): Matches {
  const heirs = new Map<Placed, Placed>();
  const free = new Set(news);
  const left = (): Placed[] => olds.filter((old) => !heirs.has(old));
  const pair = (old: Placed, heir: Placed | undefined): void =>
    void (heir && free.delete(heir) && heirs.set(old, heir));

  function pairBy(keyOf: (test: Placed) => string, isAlike: (old: Placed, test: Placed) => boolean = () => true): void {
    const groups = new Map<string, Placed[]>();
    for (const test of free) groups.set(keyOf(test), [...(groups.get(keyOf(test)) ?? []), test]);
    const candidates = left().flatMap((old) =>
      (groups.get(keyOf(old)) ?? [])
        .filter((test) => isAlike(old, test))
        .map((test) => ({ old, test, score: likeness(old, test) })),
    );
    for (const { old, test } of candidates.sort((a, b) => b.score - a.score)) if (!heirs.has(old)) pair(old, test);
  }

  pairBy((test) => `${test.file}\0${test.name}\0${bodyOf(test)}`);
  const touched = [...free];
  pairBy((test) => `${test.name}\0${bodyOf(test)}`);
  pairBy(bodyOf, (old) => old.assertions > 0 || old.values.length > 0);
  pairBy((test) => `${test.file}\0${test.name.replace(/%\w|\$\{.*?\}|\$\w+/g, "%")}`);
  pairBy(
    (test) => test.name,
    (old, test) => likeness(old, test) >= 0.3,
  );
  pairBy(() => "", isRewritten);

  const merged = new Set<Placed>();
  for (const old of left()) {
    const host = touched.find((test) => holdsAll(old, test.values) || isSplitOver(old, touched, test));
    const table = host ?? (holdsAll(old, newRest) ? touched.find(({ file }) => file === old.file) : undefined);
    if (!table) continue;
    if (!free.delete(table)) merged.add(old);
    heirs.set(old, table);
  }
  for (const old of left())
    pair(
      old,
      [...free].find((test) => isRespelled(old, test, newRest)),
    );
  return { heirs, merged, added: [...free] };
}

const pairsOf = new WeakMap<Placed, Set<string>>();

/** From 0 to 1: the share of neighbouring tokens that both have. */
function likeness(a: Placed, b: Placed): number {
  const [one, other] = [a, b].map((test) => {
    const pairs = pairsOf.get(test) ?? new Set(test.tokens.map((token, index) => `${test.tokens[index - 1]} ${token}`));
    pairsOf.set(test, pairs);
    return pairs;
  }) as [Set<string>, Set<string>];
  return (2 * [...one].filter((pair) => other.has(pair)).length) / (one.size + other.size || 1);
}

function shareKept(olds: string[], news: string[]): number {
  return olds.length === 0 ? 1 : 1 - without(olds, news, String).length / olds.length;
}

/** Tests of one function look alike, so a test under a new name must also try what the old one tried. */
function isRewritten(old: Placed, test: Placed): boolean {
  if (test.isHollow || (old.assertions > 0 && test.assertions === 0)) return false;
  const alike = likeness(old, test);
  if (old.inputs.length === 0) return alike >= 0.6 && shareKept(old.values, test.values) >= 0.5;
  return (
    (shareKept(old.inputs, test.inputs) > 0.5 && alike >= 0.3) ||
    (alike >= 0.75 && shareKept(old.values, test.values) >= 0.6)
  );
}

/** It still makes each of the old test's calls, and each value is in it, perhaps as a name, or has moved to a fixture. */
function isRespelled(old: Placed, test: Placed, newRest: string[]): boolean {
  const bare = (tokens: string[]): string[] => [...new Set(tokens.map((token) => token.replace(/^"/, "")))];
  const calls = bare(old.lines.slice(1).flatMap((line) => line.match(/\w+(?=\()/g) ?? []));
  const [values, own] = [bare(old.values), bare(test.tokens)];
  return (
    test.assertions > 0 &&
    values.length >= 2 &&
    shareKept(calls, own) === 1 &&
    shareKept(values, own) > 0 &&
    shareKept(values, [...own, ...bare(newRest)]) === 1
  );
}

/** Its values stand in a row there, as when it has become a row of a table. */
function holdsAll({ values }: Placed, others: string[]): boolean {
  const own = values.filter((value) => !/%[vsdq]/.test(value));
  const row = (list: string[]): string => `\0${list.join("\0")}\0`;
  const isDistinct = new Set(own).size >= 2 && own.some((value) => value.length > 4);
  return (
    own.length >= 2 && (row(others).includes(row(own)) || (isDistinct && shareKept([...new Set(own)], others) === 1))
  );
}

/** Each of its lines that has a value is in one of the tests, and `first` has the first of them. */
function isSplitOver(old: Placed, tests: Placed[], first: Placed): boolean {
  const lines = old.lines.slice(1).filter((line) => /["'\d]|assert|expect/.test(line));
  return (
    lines.length > 0 &&
    first.lines.includes(lines[0] ?? "") &&
    lines.every((line) => tests.some((test) => test.lines.includes(line)))
  );
}
