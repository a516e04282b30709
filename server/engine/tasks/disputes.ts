// Disputes of acceptance tests: the builder raises one with a claim, and the oracle or the owner rules on it.

import { disputeUpheld } from "../../context/exam-signals";
import type { DisputeRulingInput } from "../../core/api/inputs";
import { Problem } from "../../core/errors";
import { type Change, mergePuts } from "../../core/model/change";
import type { Claim } from "../../core/model/evidence";
import type { Dispute } from "../../core/model/exam";
import type { Run, Seat } from "../../core/model/run";
import { OWNER } from "../../core/model/team";
import type { ClaimInput, VerdictInput } from "../../core/model/tools";
import { examFailures, openDispute, ruledDisputes } from "../../core/proof/exam";
import { standingClaims } from "../../core/workflow/examining";
import { examReturned } from "./exams";
import { reviewsCalledOff } from "./tasks";

/** Only a test that has failed can be disputed, so a guess tells the builder nothing about the others. */
export function disputeOf(run: Run, given: ClaimInput["dispute"]): Dispute | null {
  if (!given) return null;
  const failed = [...new Set(run.claims.flatMap((claim) => (claim.past ? [] : examFailures(run, claim))))];
  const test = failed.find((name) => name === given.test.trim());
  if (!test)
    throw new Problem(
      `No acceptance test named "${given.test}" has failed on your work.`,
      failed.length > 0 ? `Name one of these exactly: ${failed.join("; ")}` : "Claim without `dispute`.",
    );
  const judge = ruledDisputes(run).some((earlier) => earlier.test === test) ? "owner" : "oracle";
  return { test, reason: given.reason, judge, ruling: null };
}

export function ruledByOracle(run: Run, seat: Seat, claim: Claim, { sidesWith, summary }: VerdictInput): Change {
  const dispute = openDispute(run, claim);
  if (!dispute) throw new Problem("No dispute waits for your ruling.", "Review the commit, and leave `sidesWith` out.");
  if (!sidesWith)
    throw new Problem(
      `You are asked to rule on the dispute of "${dispute.test}".`,
      'Call `verdict` again with `sidesWith`: "test" or "builder".',
    );
  const change = disputeRuled(run, claim, { ...dispute, ruling: { by: seat.id, sidesWith, reason: summary } }, seat);
  return { ...change, put: mergePuts(change.put ?? {}, { seats: [{ ...seat, review: null }] }) };
}

export function ruledByOwner(run: Run, { claim: id, sidesWith, note = "" }: DisputeRulingInput): Change {
  const claim = standingClaims(run).find((each) => each.id === id);
  const dispute = claim && openDispute(run, claim);
  if (!claim || !dispute) throw new Problem("This dispute is no longer open.", "Look at the run again.", "conflict");
  return disputeRuled(run, claim, { ...dispute, ruling: { by: OWNER, sidesWith, reason: note } });
}

/** If the test stands, the claim is refused like any that fails a check, and its author reads the ruling then. */
function disputeRuled(run: Run, claim: Claim, dispute: Dispute, judge?: Seat): Change {
  const upheld = dispute.ruling?.sidesWith === "builder" ? examReturned(run, "dispute", disputeUpheld(dispute)) : null;
  const others = { ...run, seats: run.seats.filter((seat) => seat !== judge) };
  const text = `${judge?.id ?? "The owner"} sides with the ${dispute.ruling?.sidesWith} in the dispute of "${dispute.test}"`;
  return {
    event: { type: "dispute.ruled", claim: claim.id, text },
    facts: upheld?.facts ?? {},
    put: mergePuts(reviewsCalledOff(others, claim), upheld?.put ?? {}, { claims: [{ ...claim, dispute }] }),
  };
}
