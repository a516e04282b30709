// The base's tests on a claim's code: when they are run, and what that shows of each test that the claim has changed.

import type { Check, Claim, TestCounts } from "../model/evidence";
import type { Seen } from "../model/finding";
import { repeatedCheck } from "../model/items";
import type { TestEdit, TestSide } from "../model/test-side";
import { checkOnBase, type Evidence, failsAsBefore, isMet, isPending, latestCheck } from "./standing";

/** One check on three commits: the base, the claim, and the claim's code with the base's test side. */
export type Comparison = { base: Check | undefined; own: Check; old: Check | undefined };

/** Such a check runs no test, so only a change of its configuration could get round it. */
const READS_ONLY =
  /\b(lint\w*|format\w*|fmt|type-?check|types|tsc|mypy|pyright|vet|clippy|build|\w*lint|prettier|ruff|biome)\b/i;

function needsBaseTests({ testSide, scope }: Claim, check: Check): boolean {
  if (!testSide || scope === "merge" || check.kind !== "check" || check.status === "not-needed") return false;
  const words = `${check.name} ${check.command}`;
  return testSide.configures || check.tests !== null || /test|spec/i.test(words) || !READS_ONLY.test(words);
}

function baseTestsOf(run: Evidence, { claim, name, command }: Check): Check[] {
  return run.checks.filter(
    (check) => check.kind === "base-tests" && check.claim === claim && check.name === name && check.command === command,
  );
}

/**
 * What a check that has just ended calls for: its run with the base's tests or, if that has failed in a test that the
 * claim did not edit, one more, in case the test is flaky. `run` is from before it ended.
 */
export function dueBaseTests(run: Evidence, claim: Claim, check: Check): Check[] {
  const [side, tries] = [claim.testSide, baseTestsOf(run, check)];
  if (!side) return [];
  const next = repeatedCheck({ ...check, kind: "base-tests", commit: side.commit });
  if (check.kind === "check") {
    const last = tries.at(-1);
    const isDue = needsBaseTests(claim, check) && (isMet(run, check) || failsAsBefore(run, check));
    return isDue && (!last || last.status === "cancelled") ? [next] : [];
  }
  const own = latestCheck(run, claim.id, check.name);
  if (check.kind !== "base-tests" || check.status !== "failed" || tries.length > 1 || !own) return [];
  const base = checkBefore(run, claim, own);
  const isOdd = (name: string): boolean => !base?.failures.includes(name) && !testNamed(name, side.edits);
  const retries = run.project.checks.find(({ name }) => name === check.name)?.retries ?? 0;
  return retries > 0 && !isCutShort(check, base) && brokenBy({ base, own, old: check }).some(isOdd) ? [next] : [];
}

/** The check on the commit that the claim is compared with. */
export function checkBefore(run: Evidence, claim: Claim, check: Check): Check | undefined {
  const from = claim.testSide?.from ?? run.claims.find(({ id }) => id === claim.after)?.commit;
  const hasRun = ({ kind, name, commit, status }: Check): boolean =>
    kind === "check" && name === check.name && commit === from && (status === "passed" || status === "failed");
  return run.checks.findLast(hasRun) ?? checkOnBase(run, check);
}

/** Those of its checks that let the claim go on, if only by an excuse, and so are to be run with the base's tests. */
export function comparisonsOf(run: Evidence, claim: Claim): Comparison[] {
  return run.project.checks.flatMap(({ name }) => {
    const own = latestCheck(run, claim.id, name);
    if (!own || !needsBaseTests(claim, own) || !(isMet(run, own) || failsAsBefore(run, own))) return [];
    return { base: checkBefore(run, claim, own), own, old: baseTestsOf(run, own).at(-1) };
  });
}

export function ran({ passed, failed }: TestCounts): number {
  return passed + failed;
}

export function hasResult(check: Check | undefined): check is Check {
  return check?.status === "passed" || check?.status === "failed" || check?.status === "timed-out";
}

/** The one of `tests` that a runner means by this name. Runners add files, suites and parameters, and respell spaces. */
export function testNamed<Test extends { test: string; path: string | null }>(
  name: string,
  tests: Test[],
): Test | undefined {
  const words = (text: string): string => ` ${text.replace(/[^\p{L}\p{N}]+/gu, " ").trim()} `;
  const stem = (path: string | null): string => words(path?.replace(/^.*\/|\..*$/g, "") ?? "");
  const isThis = (test: string): boolean =>
    /^\w+$/.test(test) && name.split(/\W+/).includes(test)
      ? true
      : /\W/.test(test) && words(name).includes(words(test.replace(/(%\w|\$\{?\w).*/, "") || test));
  const score = ({ test, path }: Test): number => 2 * test.length + Number(words(name).includes(stem(path)));
  return tests.filter(({ test }) => isThis(test)).sort((a, b) => score(b) - score(a))[0];
}

/** It failed without having run or named all of its tests, as when a file does not compile. */
function isCutShort(check: Check, whole: Check | undefined): boolean {
  if (check.status === "passed") return false;
  const isFewer = check.tests && whole?.tests && ran(check.tests) < ran(whole.tests);
  return check.failures.length === 0 || check.stoppedEarly === true || Boolean(isFewer);
}

/** The failures of the base's tests that the claim's own do not have. */
export function brokenBy({ own, old }: Comparison): string[] {
  return [...new Set(old?.failures)].filter((name) => !own.failures.includes(name));
}

export function oldTestsPass(comparison: Comparison): boolean {
  const { own, old } = comparison;
  if (old?.status === "passed") return true;
  return (
    old?.status === "failed" && own.status === "failed" && !isCutShort(old, own) && brokenBy(comparison).length === 0
  );
}

export function baseTestFindings(run: Evidence, claim: Claim): Seen[] {
  const side = claim.testSide;
  const comparisons = comparisonsOf(run, claim);
  if (!side || comparisons.length === 0 || comparisons.some(({ old }) => old && isPending(old))) return [];
  const found = comparisons.flatMap((each) => [...failedForms(claim, side, each), ...skippedTests(claim, side, each)]);
  // Of two checks that run one test, the graver finding stands.
  const keyOf = (seen: Seen): string => ("test" in seen ? `${seen.path}:${seen.test}` : JSON.stringify(seen));
  const gravest = new Map(
    found.sort((a, b) => Number(a.needs === "owner") - Number(b.needs === "owner")).map((seen) => [keyOf(seen), seen]),
  );
  const loosened = side.edits.flatMap(({ test, path, line, before, after, isLooser }): Seen[] =>
    isLooser && !gravest.has(`${path}:${test}`)
      ? [{ kind: "test-loosened", needs: "nobody", path, line, test, before, after }]
      : [],
  );
  return [...gravest.values(), ...loosened];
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

  const hasFailed = hasResult(base) && base.status !== "passed";
  const mended = hasFailed ? base.failures.filter((name) => !own.failures.includes(name)) : [];
  const isBaseUnknown = hasFailed && isCutShort(base, old) && (mended.length > 0 || base.failures.length === 0);
  const gone = claim.findings.filter((finding) => finding.kind === "test-gone");
  const known = [...side.edits, ...gone];
  const failedOnBase = (edit: TestEdit): boolean =>
    isBaseUnknown || mended.some((name) => testNamed(name, known) === edit || name.endsWith(edit.path));
  const ofEdit = (edit: TestEdit): Seen => {
    const { test, path, line, before, after, version, skip } = edit;
    const what = { path, line, test, before, after };
    if (failedOnBase(edit)) return { kind: "test-eased", needs: "owner", ...what, version };
    if (skip && !skip.isForAnotherSystem && skipsMore(comparison, 0) !== false) return skipped(edit);
    return { kind: "test-changed", needs: "oracle", ...what, version };
  };
  /** A test whose own text is as it was. Where no count shows that it still runs, a new configuration may have dropped it. */
  const ofSupport = (test: string, isEased: boolean): Seen => {
    const needs = isEased || (side.configures && !own.tests) ? "owner" : "oracle";
    return { kind: isEased ? "test-eased" : "test-changed", needs, test, ...supportFor(test, side) };
  };

  const broken = brokenBy(comparison);
  const named = broken.flatMap((name): Seen[] => {
    const test = testNamed(name, known);
    if (test) return "kind" in test ? [] : [ofEdit(test)];
    // A runner names a file, or a package, when that fails as a whole.
    const inFile = side.edits.filter(({ path }) => name.includes(path));
    if (inFile.length > 0 && !name.includes("::") && !/ [>›] /.test(name)) return inFile.map(ofEdit);
    const isExplained = side.support.length === 0 && gone.some(({ path }) => path && name.endsWith(path));
    return isExplained || (isCutShort(old, base) && !mended.includes(name) && side.edits.length > 0)
      ? []
      : [ofSupport(name, isBaseUnknown || mended.includes(name))];
  });
  if (!isCutShort(old, base) && broken.length > 0) return named;

  // What the run did not reach is not proved, so each edit that could hide a failure is shown.
  const unreached = side.edits.filter((edit) => edit.isLooser || failedOnBase(edit)).map(ofEdit);
  const unproved =
    side.support.length === 0
      ? []
      : mended.filter((name) => !testNamed(name, known)).map((name) => ofSupport(name, true));
  const all = [...named, ...unreached, ...unproved];
  const isSilent = all.length === 0 && gone.length === 0;
  if (isSilent && side.edits.length > 0) return side.edits.map(ofEdit);
  return isSilent || (side.configures && !own.tests)
    ? [...all, ofSupport(`the check "${own.name}"`, isBaseUnknown)]
    : all;
}

const MAX_SHOWN = 4000;

/** The changed parts of fixtures, snapshots and helpers that name the test, or else all of them. */
function supportFor(test: string, side: TestSide): Omit<TestSide["support"][number], "path"> & { path: string | null } {
  const parts = side.support.length > 0 ? side.support : side.edits;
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
  const fresh = (own.skips ?? []).filter((name) => !base?.skips?.includes(name));
  const added = claim.testChanges.added.map((test) => ({ test, path: null }));
  const named = fresh.flatMap((name) => {
    const test = testNamed(name, [...side.edits, ...added]);
    return test && "skip" in test ? [skipped(test)] : [];
  });
  if (own.skips) return named;
  return side.edits.flatMap((edit): Seen[] => {
    if (!edit.skip || edit.skip.isForAnotherSystem || skipsMore(comparison, 0) === false) return [];
    return [{ ...skipped(edit), needs: skipsMore(comparison, side.addedWithSkip) ? "owner" : "oracle" }];
  });
}
