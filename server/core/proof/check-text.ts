// A check's result in words.

import type { Check } from "../model/evidence";
import type { Run } from "../model/run";
import { plural } from "../text";
import type { Evidence } from "./standing";
import { isExcused, isFlaky } from "./standing";

/** How a check ended, to follow its name: "failed 5 of 153 tests". With its run, it also says if that is excused or flaky. */
export function describeCheck(check: Check, run?: Evidence): string {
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
export function describeEvidence(check: Check, run: Run): string {
  return describeCheck(check, run) + (check.worker ? `, on the worker ${check.worker}` : "");
}
