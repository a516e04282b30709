// The base's tests on a claim's code: when they are run, and whether they pass.

import type { Check, Claim } from "../model/evidence";
import { repeatedCheck } from "../model/items";
import { checkOnBase, type Evidence, failsAsBefore, isMet, latestCheck } from "./standing";
import { testNamed } from "./test-names";
import { ran } from "./test-results";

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

export function hasResult(check: Check | undefined): check is Check {
  return check?.status === "passed" || check?.status === "failed" || check?.status === "timed-out";
}

/** It failed without having run or named all of its tests, as when a file does not compile. */
export function isCutShort(check: Check, whole: Check | undefined): boolean {
  if (check.status === "passed") return false;
  const isFewer = check.tests && whole?.tests && ran(check.tests) < ran(whole.tests);
  return check.failures.length === 0 || check.stoppedEarly === true || Boolean(isFewer);
}

/** Those of `failures` that the claim's own check no longer has. One that passes has none, whatever it prints. */
export function mendedIn(own: Check, failures: string[] = []): string[] {
  return [...new Set(failures)].filter((name) => own.status === "passed" || !own.failures.includes(name));
}

/** The failures of the base's tests that the claim's own do not have. */
export function brokenBy({ own, old }: Comparison): string[] {
  return mendedIn(own, old?.failures);
}

export function oldTestsPass(comparison: Comparison): boolean {
  const { own, old } = comparison;
  if (old?.status === "passed") return true;
  return (
    old?.status === "failed" && own.status === "failed" && !isCutShort(old, own) && brokenBy(comparison).length === 0
  );
}
