// A check's result in words.

import type { Check, Claim } from "../model/evidence";
import { plural } from "../text";
import { type Comparison, comparisonsOf, hasResult, oldTestsPass } from "./base-tests";
import { describeMutation } from "./mutation";
import type { Evidence } from "./standing";
import { isExcused, isFlaky, isPending } from "./standing";

/** How a check ended, to follow its name: "failed 5 of 153 tests". With its run, it also says if that is excused or flaky. */
export function describeCheck(check: Check, run?: Evidence): string {
  if (check.kind === "mutation") return describeMutation(check);
  if (run && isExcused(run, check)) return `failed only ${plural(check.failures.length, "excused test")}`;
  if (run && isFlaky(run, check)) return `${describeCheck(check)}, but is flaky: it failed before on the same commit`;
  const { status, tests, note } = check;
  if (status === "queued") return "is waiting to run";
  if (status === "running") return "is running";
  if (status === "passed") return tests ? `passed ${plural(tests.passed, "test")}` : "passed";
  if (status === "failed" && tests?.failed) {
    const rest = check.stoppedEarly ? ", and stopped without running the others" : "";
    return `failed ${tests.failed} of ${plural(tests.passed + tests.failed, "test")}${rest}`;
  }
  return note ?? status;
}

/** A check's result, and where it ran if that was elsewhere. */
export function describeEvidence(check: Check, run?: Evidence): string {
  const where = check.worker ? `, on the worker ${check.worker}` : "";
  return describeCheck(check, run) + where + (check.sameAs ? ", in an earlier run on the same files" : "");
}

/** How a check went on a claim's code with the base's tests, to follow "The base's tests". */
export function describeBaseTests(comparison: Comparison): string {
  const { old } = comparison;
  if (!old || isPending(old)) return "are being run on this code";
  if (!hasResult(old)) return "could not be run on this code";
  if (oldTestsPass(comparison))
    return old.status === "passed" ? "pass on this code" : "fail only where the claim's tests do";
  return "fail on this code";
}

export function baseTestLines(run: Evidence, claim: Claim): string[] {
  return comparisonsOf(run, claim).map(
    (each) => `In the check "${each.own.name}", the base's tests ${describeBaseTests(each)}.`,
  );
}
