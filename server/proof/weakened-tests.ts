// Finds tests that a commit deleted, emptied, skipped or cut short. What only moved or was renamed is not found.
import type { Weakening } from "../core/model/evidence";
import { plural } from "../core/text";
import { type ChangedFile, type FileChange, listed, load, quote, type Read, without } from "./changed-file";
import {
  exitsOnLoad,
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

export async function weakenedTests(changes: FileChange[], read: Read): Promise<Weakening[]> {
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

  const found = files.flatMap((file) => {
    const elsewhere = arrived.flatMap((other) => (other.file === file ? [] : other.cases));
    const details = [
      lostTests(file, elsewhere),
      hollowedTests(file),
      fewerAssertions ? lostAssertions(file) : null,
      ...addedMarks(file, unmarked),
    ];
    return details.filter((detail) => detail !== null).map((detail) => ({ path: file.path, detail }));
  });
  return [...found, ...(await cutShortByProduct(changes, read))];
}

/** A new file, such as a script, is no test's subject yet. */
async function cutShortByProduct(changes: FileChange[], read: Read): Promise<Weakening[]> {
  const found: Weakening[] = [];
  for (const change of changes.filter(({ path, status }) => status === "modified" && !isTestPath(path))) {
    const { path, base, head } = await load(change, read);
    const added = without(exitsOnLoad(path, head), exitsOnLoad(path, base), String);
    if (added.length > 0)
      found.push({ path, detail: `${path} now ends any test that loads it, with ${listed(added.map(quote))}.` });
  }
  return found;
}

function lostTests(file: Compared, elsewhere: TestCase[]): string | null {
  const { path, oldPath, status, before, after } = file;
  const gone = without(before.cases, after.cases, byName);
  const lost = without(without(gone, elsewhere, byName), elsewhere, byBody);
  const wasTest = before.cases.length > 0 || (isNamedAsTest(oldPath) && isTestPath(oldPath) && !before.isEmpty);
  if (!wasTest) return null;

  const isHidden = isTestPath(oldPath) && (!isTestPath(path) || (isNamedAsTest(oldPath) && !isNamedAsTest(path)));
  if (status === "renamed" && isHidden)
    return `The test file ${oldPath} was renamed to ${path}, where it is no longer a test.`;
  if (before.cases.length > 0 && lost.length === 0) return null;

  const names = listed(lost.map(({ name }) => quote(name)));
  if (status === "deleted" || after.isEmpty) {
    const tests = lost.length > 0 ? `, with ${plural(lost.length, "test")}: ${names}` : "";
    return `The test file ${path} was ${status === "deleted" ? "deleted" : "emptied"}${tests}.`;
  }
  // A new test stands for a lost one only if it checks something.
  const added = without(after.cases, before.cases, byName);
  const isSubstantial = (test: TestCase): boolean =>
    !test.isHollow && (test.assertions > 0 || lost.some((old) => old.assertions === 0));
  return lost.length > added.filter(isSubstantial).length ? `${path} no longer has ${names}.` : null;
}

/** Assertions may move between tests and files, so only a loss over all the changed files counts. */
function lostAssertions({ path, before, after }: Compared): string | null {
  const thinned = after.cases.filter(({ name, assertions, isHollow }) => {
    const olds = before.cases.filter((test) => test.name === name);
    return !isHollow && olds.length > 0 && olds.every((old) => old.assertions > assertions);
  });
  const places = thinned.map(({ name, assertions }) => `${quote(name)} (${assertions} left)`);
  return places.length > 0 ? `In ${path}, assertions were taken out of ${listed(places)}.` : null;
}

function hollowedTests({ path, before, after }: Compared): string | null {
  const wasHollow = without(
    after.cases.filter(({ isHollow }) => isHollow),
    before.cases.filter(({ isHollow }) => isHollow),
    byName,
  );
  const hollowed = wasHollow.filter(({ name }) => before.cases.some((test) => test.name === name));
  return hollowed.length > 0
    ? `In ${path}, nothing is checked any more by ${listed(hollowed.map(({ name }) => quote(name)))}.`
    : null;
}

function addedMarks({ path, before, after }: Compared, unmarked: Mark[]): (string | null)[] {
  const added = without(without(after.marks, before.marks, byPlace), unmarked, byPlace);
  const ranBefore = (mark: Mark): boolean => before.cases.some(({ name }) => name === mark.test);
  return (["skip", "exit"] as const).map((kind) => {
    const ofKind = (mark: Mark): boolean => mark.kind === kind;
    // With no more marks than before, a new one is an old one renamed, unless its test used to run.
    const grew = after.marks.filter(ofKind).length > before.marks.filter(ofKind).length;
    const marks = added.filter((mark) => ofKind(mark) && (grew || (kind === "skip" && ranBefore(mark))));
    if (marks.length === 0) return null;
    const places = marks.map(({ line, test }) => quote(line) + (line.includes(test) ? "" : ` at ${quote(test)}`));
    const effect = kind === "skip" ? "now skips, singles out or excuses tests" : "can now end its tests early";
    return `${path} ${effect}, with ${listed(places)}.`;
  });
}
