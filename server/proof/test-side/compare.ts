// What a commit does to the base's tests, by their source: which are gone, which have another form, and which are new.

import { posix } from "node:path";
import { LIMITS } from "../../core/limits";
import type { Claim } from "../../core/model/evidence";
import type { Seen } from "../../core/model/finding";
import type { TestEdit, TestSide } from "../../core/model/test-side";
import { type ChangedFile, digest, load, without } from "../changed-file";
import type { ProverInput } from "../prover";
import { configRole, isCode, isNamedAsTest, isSetAside } from "../test-paths";
import { readTests, type TestSource, tokensOf } from "../test-source";
import { matchTests, type Placed } from "./matching";
import { rustTests } from "./rust";

export type Compared = Omit<TestSide, "from" | "commit" | "configures"> & {
  findings: Seen[];
  testChanges: Claim["testChanges"];
};

type Read = ChangedFile & { before: TestSource; after: TestSource };

/** Of one test or one file, this much is shown. */
const SHOWN = { lines: 30, characters: 1500, parts: 200 };
/** With more, the rest of the data files are not read. Their old form is run all the same. */
const MAX_DATA_FILES = 300;

export async function compareTests(input: ProverInput): Promise<Compared> {
  const files = await readFiles(input);
  const placed = (side: "before" | "after"): Placed[] =>
    files.flatMap((file) =>
      file[side].cases.map((test) => ({
        ...test,
        path: side === "before" ? file.oldPath : file.path,
        file: file.path,
      })),
    );
  const olds = placed("before");
  const newRest = files.flatMap(({ before, after }) => without(after.rest, before.rest, ({ text }) => text));
  const tables = tokensOf(newRest.map(({ text }) => text).join("\n")).filter((token) => /^["\d]/.test(token));
  const { heirs, merged, added } = matchTests(olds, placed("after"), tables);

  // One that was switched off on the base proved nothing there.
  const live = olds.filter((old) => !old.marks.some(({ kind, isSure }) => kind === "skip" && isSure));
  const gone = new Map(live.flatMap((old) => goneFinding(old, heirs.get(old)).map((seen) => [old, seen] as const)));
  const edits = live.flatMap((old) => {
    const heir = heirs.get(old);
    return heir && !gone.has(old) ? editOf(old, heir) : [];
  });
  const names = (tests: Placed[]): string[] => tests.map(({ name }) => name).slice(0, 100 * LIMITS.list);
  const unsure = [...files.filter((file) => isUnsure(file, heirs)), ...(await lostData(files, input))];
  return {
    findings: [...gone.values(), ...files.flatMap(lostFile), ...unsure.map(notCounted)],
    edits: edits.slice(0, LIMITS.findings),
    support: files
      .flatMap(supportOf)
      .sort((a, b) => Number(!a.before) - Number(!b.before))
      .slice(0, SHOWN.parts),
    added: added.filter(
      ({ marks, lines }) => marks.length === 0 && lines.some((line) => /assert|expect|\bt\./.test(line)),
    ).length,
    addedWithSkip: added.filter(({ marks }) => marks.length > 0).length,
    merged: merged.size + assertionsMerged(files, heirs),
    testChanges: { added: names(added), removed: names(olds.filter((old) => !heirs.has(old))) },
  };
}

/** tape and tap count each assertion as a test, and a test that is still there may need fewer. */
function assertionsMerged(files: Read[], heirs: Map<Placed, Placed>): number {
  const counted = new Set(files.flatMap(({ path, base }) => (/["']tape?["']/.test(base) ? path : [])));
  return [...heirs].reduce(
    (sum, [old, heir]) => sum + (counted.has(old.file) ? Math.max(0, old.assertions - heir.assertions) : 0),
    0,
  );
}

async function readFiles({ changes, testSide, read, reach }: ProverInput): Promise<Read[]> {
  const own = changes.filter(
    ({ path, oldPath }) => testSide.has(path) || testSide.has(oldPath) || path.endsWith(".rs"),
  );
  const data = own.filter(({ path, oldPath }) => !isCode(path) && !isCode(oldPath));
  const files: Read[] = [];
  for (const change of without(own, data.slice(MAX_DATA_FILES), ({ path }) => path)) {
    const file = await load(change, read);
    const sourceOf = (path: string, text: string): TestSource => {
      if (!testSide.has(path)) return readTests(path, path.endsWith(".rs") ? rustTests(text) : "", false);
      // Code among the fixtures is read as text, whatever it looks like.
      const isRun = isNamedAsTest(path) || reach.files.has(path) || isScript(text);
      return readTests(isSetAside(path) ? "" : path, text, isRun);
    };
    files.push({ ...file, before: sourceOf(file.oldPath, file.base), after: sourceOf(file.path, file.head) });
  }
  return files;
}

/** It asserts as it is loaded. A helper asserts only within its functions. */
function isScript(text: string): boolean {
  return /^(await )?(assert|expect)\b(?! *=)/m.test(text);
}

function shown(lines: string[]): string {
  const text = lines.slice(0, SHOWN.lines).join("\n");
  return text.length > SHOWN.characters || lines.length > SHOWN.lines ? `${text.slice(0, SHOWN.characters)}…` : text;
}

/** Its lines without the one that only names it. */
function expectations({ lines, name }: Placed): string[] {
  const body = lines.filter((line) => /\w/.test(line) && !line.includes(name));
  return body.some((line) => /assert|expect|\(/.test(line)) ? body : lines;
}

function goneFinding(old: Placed, heir: Placed | undefined): Seen[] {
  const about = { kind: "test-gone", needs: "owner", test: old.name, before: shown(expectations(old)) } as const;
  if (!heir) return old.isHollow ? [] : [{ ...about, path: old.path, line: old.line, how: "removed", after: "" }];
  const place = { path: heir.path, line: heir.line };
  const mark = without(heir.marks, old.marks, ({ spelling }) => spelling).find(({ isSure }) => isSure);
  if (mark) return [{ ...about, ...place, how: "skipped", after: shown([mark.line]) }];
  const checksNothing =
    heir.isHollow ||
    (old.assertions > 0 && heir.assertions === 0 && without(old.values, heir.values, String).length > 0);
  return checksNothing && !old.isHollow
    ? [{ ...about, ...place, how: "hollow", after: shown(expectations(heir)) }]
    : [];
}

const OTHER_SYSTEMS =
  process.platform === "darwin"
    ? /win32|windows|\bnt\b|\bWIN\b|linux/i
    : /win32|windows|\bnt\b|\bWIN\b|darwin|mac_?os/i;

function editOf(old: Placed, heir: Placed): TestEdit[] {
  const mark = without(heir.marks, old.marks, ({ context }) =>
    tokensOf(context.replace(old.name, "").replace(heir.name, "")).join(),
  )[0];
  if (!mark && old.tokens.join() === heir.tokens.join()) return [];
  const only = (test: Placed, other: Placed): string[] => {
    const keyOf = (line: string): string => tokensOf(line.replace(test.name, "").replace(other.name, "")).join();
    const isPlain = test.name === test.lines[0];
    const isTitle = (line: string): boolean =>
      line.includes(test.name) && /^(def .*:|.*\{)$/.test(line) && !/\.each/.test(line);
    return isPlain
      ? test.lines
      : without(test.lines, other.lines, keyOf).filter((line) => /\w/.test(line) && !isTitle(line));
  };
  const [lost, gained] = [only(old, heir), only(heir, old)];
  const condition = mark?.context.replace(/reason *=.*|Skip\w*\(".*/, "") ?? "";
  const isForAnotherSystem = OTHER_SYSTEMS.test(condition) && !/!|\bnot\b|Unless|runIf|\bor\b|\|\|/.test(condition);
  return [
    {
      ...{ test: old.name, path: heir.path, line: heir.line, version: digest(heir.tokens.join()) },
      before: shown(lost.length > 0 ? lost : expectations(old)),
      after: shown(
        lost.length > 0 && gained.length > 0
          ? gained
          : [...new Set([...(mark ? [mark.context] : []), ...expectations(heir)])],
      ),
      isLooser: heir.assertions < old.assertions || without([...new Set(old.values)], heir.values, String).length > 0,
      skip: mark ? { line: mark.line, isForAnotherSystem } : null,
    },
  ];
}

/** A file of tests in which Muster can name none, such as a shell script, is one test. */
function lostFile({ oldPath, path, status, before, after }: Read): Seen[] {
  if (!isNamedAsTest(oldPath) || isSetAside(oldPath) || before.cases.length > 0 || before.rest.length === 0) return [];
  if (/helper|util|support|setup|common/i.test(posix.basename(oldPath))) return [];
  const isLost = status === "deleted" || !isNamedAsTest(path) || after.rest.length + after.cases.length === 0;
  const isCut = after.exits && !before.exits;
  if (!isLost && !isCut) return [];
  const [was, is] = [before, after].map(({ rest }) => shown(rest.map(({ text }) => text))) as [string, string];
  return [
    {
      kind: "test-gone",
      needs: "owner",
      path: oldPath,
      line: 1,
      test: oldPath,
      before: was,
      after: isLost ? "" : is,
      how: isLost ? "removed" : "skipped",
    },
  ];
}

/** Only a count shows that tests still run in another folder, or beside a new file that ends the process. */
function isUnsure(file: Read, heirs: Map<Placed, Placed>): boolean {
  const hasMoved = [...heirs].some(
    ([old, heir]) =>
      heir.path === file.path &&
      (posix.dirname(old.path) !== posix.dirname(heir.path) || isNamedAsTest(old.path) !== isNamedAsTest(heir.path)),
  );
  return hasMoved || (file.status === "added" && file.after.exits && isNamedAsTest(file.path));
}

/** Deleted data that no file names. The checks may have found it by listing its folder, and made a test of it. */
async function lostData(files: Read[], { search }: ProverInput): Promise<Read[]> {
  const lost: Read[] = [];
  for (const file of files.filter(({ status, path }) => status === "deleted" && !isCode(path)).slice(0, LIMITS.list))
    if (!configRole(file.path, new Set()) && (await search("base", posix.basename(file.path))).length === 0)
      lost.push(file);
  return lost;
}

function notCounted({ path }: Read): Seen {
  return { kind: "not-proved", needs: "nobody", path, line: null, why: "not-counted", name: path, version: "" };
}

/** A file of snapshots has a part for each, so that a test is shown with its own. */
function supportOf({ path, before, after }: Read): TestSide["support"] {
  const partsOf = ({ rest }: TestSource): Map<string, TestSource["rest"]> => {
    const parts = new Map<string, TestSource["rest"]>();
    let title = "";
    for (const line of rest) {
      title = /^(exports\[.*\] =|# name: .*)/.exec(line.text)?.[0] ?? title;
      if (!parts.has(title)) parts.set(title, []);
      parts.get(title)?.push(line);
    }
    return parts;
  };
  const [olds, news] = [partsOf(before), partsOf(after)];
  const keyOf = ({ text }: { text: string }): string => (isCode(path) ? tokensOf(text).join() : text);
  return [...new Set([...olds.keys(), ...news.keys()])].flatMap((title) => {
    const [was, is] = [olds.get(title) ?? [], news.get(title) ?? []];
    const [lost, gained] = [without(was, is, keyOf), without(is, was, keyOf)].map((lines) => lines.filter(keyOf)) as [
      typeof was,
      typeof was,
    ];
    if (was.map(keyOf).join("") === is.map(keyOf).join("")) return [];
    const textOf = (lines: typeof was): string =>
      shown([
        ...new Set([...(title && !lines[0]?.text.startsWith(title) ? [title] : []), ...lines.map(({ text }) => text)]),
      ]);
    return {
      path,
      line: gained[0]?.number ?? null,
      before: textOf(lost),
      after: textOf(gained),
      version: digest(is.map(keyOf).join()),
    };
  });
}
