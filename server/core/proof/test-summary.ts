// What a claim's checks and diff say of its tests, in figures and in a few words.

import type { Claim } from "../model/evidence";
import type { Run } from "../model/run";
import { checksOf } from "./claim-state";

/** `passed` and `failed` are null where no check's output counts its tests. */
export function testSummaryOf(
  run: Run,
  claim: Claim,
): { passed: number | null; failed: number | null; added: string[]; removed: string[] } {
  const counted = checksOf(run, claim).filter(({ tests }) => tests);
  // Verify commands mostly run some of the same tests again.
  const own = counted.some(({ kind }) => kind === "check") ? counted.filter(({ kind }) => kind === "check") : counted;
  const sum = (key: "passed" | "failed"): number | null =>
    own.length > 0 ? own.reduce((total, { tests }) => total + (tests?.[key] ?? 0), 0) : null;
  return { passed: sum("passed"), failed: sum("failed"), ...claim.testChanges };
}

export function describeTests(run: Run, claim: Claim): string {
  const { passed, failed, added, removed } = testSummaryOf(run, claim);
  return `${passed === null ? "not counted" : `${passed} passed, ${failed} failed`}; ${added.length} new, ${removed.length} removed`;
}
