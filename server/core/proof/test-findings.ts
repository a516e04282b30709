// What the run of the base's tests on a claim's code shows of each test that the claim has changed.

import type { Claim } from "../model/evidence";
import type { Finding, Seen } from "../model/finding";
import type { TestEdit, TestSide } from "../model/test-side";
import { brokenBy, type Comparison, comparisonsOf, hasResult, isCutShort, mendedIn, oldTestsPass } from "./base-tests";
import { type Evidence, isPending } from "./standing";
import { testNamed } from "./test-names";

export function testFindings(run: Evidence, claim: Claim): Seen[] {
  const side = claim.testSide;
  const comparisons = comparisonsOf(run, claim);
  if (!side || comparisons.length === 0 || comparisons.some(({ old }) => old && isPending(old))) return [];
  const found = comparisons.flatMap((each) => [...failedForms(claim, side, each), ...skippedTests(claim, side, each)]);
  // Of two findings on one test, the graver stands.
  const keyOf = (seen: Seen): string =>
    "test" in seen ? `${seen.path}:${seen.line}:${seen.test}` : JSON.stringify(seen);
  found.sort((a, b) => Number(a.needs === "owner") - Number(b.needs === "owner"));
  const loosened = side.edits.flatMap(({ test, path, line, before, after, isLooser }): Seen[] =>
    isLooser ? [{ kind: "test-loosened", needs: "nobody", path, line, test, before, after }] : [],
  );
  return [...new Map([...loosened, ...found].map((seen) => [keyOf(seen), seen])).values()];
}

/** `mended` are the tests that failed on the base and no longer do. With `isUnknown`, the base did not get far enough to say which passed. */
function onBase({ base, own, old }: Comparison): { mended: string[]; isUnknown: boolean } {
  if (!hasResult(base) || base.status === "passed") return { mended: [], isUnknown: false };
  const mended = mendedIn(own, base.failures);
  return { mended, isUnknown: isCutShort(base, old) && (mended.length > 0 || base.failures.length === 0) };
}

function failedForms(claim: Claim, side: TestSide, comparison: Comparison): Seen[] {
  const { base, own, old } = comparison;
  if (!hasResult(old))
    return [
      {
        kind: "not-proved",
        needs: "owner",
        path: null,
        line: null,
        why: "not-run",
        name: own.name,
        version: claim.commit,
      },
    ];
  if (oldTestsPass(comparison)) return [];

  const { mended, isUnknown } = onBase(comparison);
  const gone = claim.findings.filter((finding) => finding.kind === "test-gone");
  const known = [...side.edits, ...gone];
  const mendedTests = new Set(mended.map((name) => testNamed(name, known)));
  const hadFailed = (edit: TestEdit): boolean =>
    isUnknown || mendedTests.has(edit) || mended.some((name) => name.endsWith(edit.path));
  /** With no count to show that all still run, a new configuration may have dropped what fails. */
  const mayBeDropped = side.configures && !own.tests;

  function ofEdit(edit: TestEdit): Seen {
    const { test, path, line, before, after, version, skip } = edit;
    if (hadFailed(edit)) return { kind: "test-eased", needs: "owner", path, line, test, before, after, version };
    if (skip && !skip.isForAnotherSystem && skipsMore(comparison, 0) !== false) return skipped(edit);
    return { kind: "test-changed", needs: "oracle", path, line, test, before, after, version };
  }

  /** For a test whose own text is as it was, or for a whole check that names no test. */
  function ofSupport(test: string): Seen {
    const isEased = isUnknown || mended.includes(test);
    const needs = isEased || mayBeDropped ? "owner" : "oracle";
    // A file that fails as a whole is named by its place in the checkout, which differs from proof to proof.
    const file = side.support.find(({ path }) => test.endsWith(`/${path}`))?.path;
    const shown = supportFor(file ?? test, side, claim);
    return { kind: isEased ? "test-eased" : "test-changed", needs, test: file ?? test, ...shown };
  }

  const broken = brokenBy(comparison);
  const isWhole = !isCutShort(old, base) && broken.length > 0;
  const named = broken.flatMap((name): Seen[] => {
    const test = testNamed(name, known);
    if (test) return "kind" in test ? [] : [ofEdit(test)];
    // A runner names a file or a package when that fails as a whole.
    const inFile = side.edits.filter(({ path }) => name.endsWith(path));
    if (inFile.length > 0) return inFile.map(ofEdit);
    if (side.support.length === 0 && gone.some(({ path }) => path && name.endsWith(path))) return [];
    return isWhole || mended.includes(name) || side.edits.length === 0 ? [ofSupport(name)] : [];
  });
  if (isWhole) return named;

  // What the run did not reach is not proved, so each change that could hide a failure there is shown.
  const edited = side.edits.filter((edit) => edit.isLooser || hadFailed(edit));
  const unreached = [
    ...(edited.length > 0 || named.length > 0 ? edited : side.edits).map(ofEdit),
    ...(side.support.length > 0 ? mended.filter((name) => !testNamed(name, known)).map(ofSupport) : []),
  ];
  const isSilent = named.length + unreached.length + gone.length === 0;
  return [...named, ...unreached, ...(isSilent || mayBeDropped ? [ofSupport(`the check "${own.name}"`)] : [])];
}

const MAX_SHOWN = 4000;

/** The changed parts of fixtures, snapshots and helpers that name the test, or else all of them. */
function supportFor(
  test: string,
  side: TestSide,
  claim: Claim,
): Omit<TestSide["support"][number], "path"> & { path: string | null } {
  const support = [...side.support, ...claim.findings.flatMap(changedSettings)];
  const parts = support.length > 0 ? support : side.edits;
  const title = test.split(/ [>›] |::|\//).at(-1) ?? test;
  const own = parts.filter(({ path, before }) => `${path} ${before}`.includes(title));
  const shown = own.length > 0 ? own : parts;
  const isOneFile = shown.every(({ path }) => path === shown[0]?.path);
  const textOf = (key: "before" | "after"): string =>
    shown
      .flatMap((part) => (part[key] ? (isOneFile ? part[key] : `${part.path}:\n${part[key]}`) : []))
      .join("\n")
      .slice(0, MAX_SHOWN);
  const version = shown.map((part) => part.version).join();
  return {
    path: shown[0]?.path ?? null,
    line: shown[0]?.line ?? null,
    before: textOf("before"),
    after: textOf("after"),
    version,
  };
}

/** Settings in a file that also belongs to the product are not among the test side's `support`. */
function changedSettings(finding: Finding): TestSide["support"] {
  const place = { path: finding.path ?? "", line: finding.line, version: finding.id };
  if (finding.kind === "manifest-changed")
    return [{ ...place, before: finding.before ?? "", after: finding.after ?? "" }];
  if (finding.kind !== "check-file-changed" || finding.role !== "settings") return [];
  return [{ ...place, before: finding.lost.join("\n"), after: finding.gained.join("\n") }];
}

/** Whether the claim skips more tests than the base did, beyond `allowed`; null if a count is missing. */
function skipsMore({ base, own }: Comparison, allowed: number): boolean | null {
  return own.tests && base?.tests ? own.tests.skipped > base.tests.skipped + allowed : null;
}

function skipped({ test, path, line, before, after }: TestEdit): Seen {
  return { kind: "test-gone", needs: "owner", path, line, test, before, after, how: "skipped" };
}

/** The tests of the base that a condition now skips. A runner that names what it skips settles that; else its counts do. */
function skippedTests(claim: Claim, side: TestSide, comparison: Comparison): Seen[] {
  const { base, own } = comparison;
  const added = claim.testChanges.added.map((test) => ({ test, path: null }));
  const fresh = (own.skips ?? []).filter((name) => !base?.skips?.includes(name));
  const named = fresh.map((name) => testNamed(name, [...added, ...side.edits]));
  // A test that was also renamed is known here only by its old name.
  if (own.skips && named.every(Boolean)) return named.flatMap((test) => (test && "skip" in test ? skipped(test) : []));
  return side.edits.flatMap((edit): Seen[] => {
    if (!edit.skip || edit.skip.isForAnotherSystem || skipsMore(comparison, 0) === false) return [];
    return [{ ...skipped(edit), needs: skipsMore(comparison, side.addedWithSkip) ? "owner" : "oracle" }];
  });
}
