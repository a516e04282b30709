// How each attempt's code fares on the new tests of the others.

import type { Check, Claim } from "../model/evidence";
import type { Run } from "../model/run";
import { attemptsAt } from "../workflow/attempts";
import { goalTask } from "../workflow/graph";
import { checksOf, checksState } from "./claim-state";
import { openFindings } from "./findings";
import { doesWorse } from "./mutation";
import { isMet, isPending, latestCheck } from "./standing";
import { runsTests } from "./test-results";

/** `of` is the claim whose tests they are. `check` is the one that shows the result. */
export type OtherTests = { of: Claim; result: "due" | "running" | "passed" | "failed"; check: Check | undefined };

/** The checks that run a claim's tests. */
export function testChecksOf(run: Run, claim: Claim): Check[] {
  return checksOf(run, claim).filter((check) => check.startedAt && isMet(run, check) && runsTests(run.project, check));
}

/** Tests count once their own code passes them, and never if they come with a weakening of the checks. */
function testsCount(run: Run, claim: Claim): boolean {
  return (
    claim.newTests !== null &&
    checksState(run, claim) === "met" &&
    testChecksOf(run, claim).length > 0 &&
    !openFindings(run, claim).some(({ needs }) => needs === "owner")
  );
}

/** One entry for each other attempt whose tests count. */
export function otherTestsOn(run: Run, claim: Claim): OtherTests[] {
  return attemptsAt(run, goalTask(run)).flatMap(({ number, claims }) => {
    const of = claims.at(-1);
    return of && number !== claim.attempt && testsCount(run, of) ? resultOf(run, claim, of) : [];
  });
}

function resultOf(run: Run, claim: Claim, of: Claim): OtherTests {
  const laid = claim.otherTests?.find((each) => each.of === of.id)?.commit;
  const all = run.checks.filter(
    (each) => each.kind === "other-tests" && each.claim === claim.id && each.commit === laid,
  );
  const checks = [...new Map(all.map((check) => [check.name, check])).values()];
  const running = checks.find(isPending);
  if (running) return { of, result: "running", check: running };
  if (checks.length === 0 || checks.some(({ status }) => status === "cancelled"))
    return { of, result: "due", check: undefined };
  const failed = checks.find((check) => {
    const own = latestCheck(run, claim.id, check.name);
    return own ? doesWorse(run.project, own, check) : check.status !== "passed";
  });
  return { of, result: failed ? "failed" : "passed", check: failed ?? checks[0] };
}

/** What such a check ran on: "attempt 1 with the tests of attempt 2". */
export function describeOtherTests(run: Run, check: Check): string {
  const claim = run.claims.find(({ id }) => id === check.claim);
  const of = claim?.otherTests?.find(({ commit }) => commit === check.commit)?.of;
  const author = run.claims.find(({ id }) => id === of)?.attempt;
  return `attempt ${claim?.attempt} with the tests of ${author ? `attempt ${author}` : "another"}`;
}
