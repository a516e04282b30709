// Finds tests that a commit deleted, emptied, skipped or cut short. What only moved or was renamed is not found.

import type { Seen } from "../core/model/finding";
import type { ProverInput } from "./changed-file";
import { type ChangedFile, load, without } from "./changed-file";
import {
  isNamedAsTest,
  isTestPath,
  type Mark,
  mayHoldTests,
  readTests,
  type TestCase,
  type TestSource,
} from "./test-source";

type Compared = ChangedFile & { before: TestSource; after: TestSource };

const byName = (test: TestCase): string => test.name;
const byBody = (test: TestCase): string => test.body;
const byPlace = (mark: Mark): string => `${mark.spelling} ${mark.test}`;

export async function weakenedTests({ changes, read }: ProverInput): Promise<Seen[]> {
  const files: Compared[] = [];
  for (const change of changes.filter(({ path, oldPath }) => mayHoldTests(path) || mayHoldTests(oldPath))) {
    const file = await load(change, read);
    files.push({ ...file, before: readTests(file.oldPath, file.base), after: readTests(file.path, file.head) });
  }
  const arrived = files.map((file) => ({ file, cases: without(file.after.cases, file.before.cases, byName) }));
  const unmarked = files.flatMap(({ before, after }) => without(before.marks, after.marks, byPlace));

  const total = (side: "before" | "after"): number =>
    files.flatMap((file) => file[side].cases).reduce((sum, { assertions }) => sum + assertions, 0);
  const fewerAssertions = total("after") < total("before");

  return files.flatMap((file) => {
    const elsewhere = arrived.flatMap((other) => (other.file === file ? [] : other.cases));
    return [
      ...lostTests(file, elsewhere),
      ...hollowedTests(file),
      ...(fewerAssertions ? lostAssertions(file) : []),
      ...addedMarks(file, unmarked),
    ];
  });
}

function lostTests(file: Compared, elsewhere: TestCase[]): Seen[] {
  const { path, oldPath, status, before, after } = file;
  const gone = without(before.cases, after.cases, byName);
  const lost = without(without(gone, elsewhere, byName), elsewhere, byBody);
  const wasTest = before.cases.length > 0 || (isNamedAsTest(oldPath) && isTestPath(oldPath) && !before.isEmpty);
  if (!wasTest) return [];

  const isHidden = isTestPath(oldPath) && (!isTestPath(path) || (isNamedAsTest(oldPath) && !isNamedAsTest(path)));
  if (status === "renamed" && isHidden) return [{ kind: "test-file-hidden", path, oldPath }];
  if (before.cases.length > 0 && lost.length === 0) return [];
  const tests = lost.map(byName);
  if (status === "deleted" || after.isEmpty)
    return [{ kind: "test-file-lost", path, how: status === "deleted" ? "deleted" : "emptied", tests }];
  // A new test stands for a lost one only if it checks something.
  const added = without(after.cases, before.cases, byName);
  const isSubstantial = (test: TestCase): boolean =>
    !test.isHollow && (test.assertions > 0 || lost.some((old) => old.assertions === 0));
  return lost.length > added.filter(isSubstantial).length ? [{ kind: "tests-lost", path, tests }] : [];
}

/** Assertions may move between tests and files, so only a loss over all the changed files counts. */
function lostAssertions({ path, before, after }: Compared): Seen[] {
  const thinned = after.cases.filter(({ name, assertions, isHollow }) => {
    const olds = before.cases.filter((test) => test.name === name);
    return !isHollow && olds.length > 0 && olds.every((old) => old.assertions > assertions);
  });
  const tests = thinned.map(({ name, assertions }) => ({ name, left: assertions }));
  return tests.length > 0 ? [{ kind: "assertions-lost", path, tests }] : [];
}

function hollowedTests({ path, before, after }: Compared): Seen[] {
  const wasHollow = without(
    after.cases.filter(({ isHollow }) => isHollow),
    before.cases.filter(({ isHollow }) => isHollow),
    byName,
  );
  const hollowed = wasHollow.filter(({ name }) => before.cases.some((test) => test.name === name));
  return hollowed.length > 0 ? [{ kind: "tests-hollowed", path, tests: hollowed.map(byName) }] : [];
}

function addedMarks({ path, before, after }: Compared, unmarked: Mark[]): Seen[] {
  const added = without(without(after.marks, before.marks, byPlace), unmarked, byPlace);
  const ranBefore = (mark: Mark): boolean => before.cases.some(({ name }) => name === mark.test);
  return (["skip", "exit"] as const).flatMap((kind): Seen[] => {
    const ofKind = (mark: Mark): boolean => mark.kind === kind;
    // With no more marks than before, a new one is an old one renamed, unless its test used to run.
    const grew = after.marks.filter(ofKind).length > before.marks.filter(ofKind).length;
    const marks = added
      .filter((mark) => ofKind(mark) && (grew || (kind === "skip" && ranBefore(mark))))
      .map(({ line, test }) => ({ line: line.trim(), test }));
    return marks.length > 0 ? [{ kind: kind === "skip" ? "tests-skipped" : "tests-exit", path, marks }] : [];
  });
}
