// A run as the API and the report give it: with its findings also as sentences, which programs read from these keys.

import { z } from "zod";
import { Claim } from "../model/evidence";
import { WordedFinding } from "../model/finding";
import { Run } from "../model/run";
import { describeFinding, wordedFindings } from "../proof/finding-text";

export const WordedRun = Run.extend({
  /** `proof` has every finding with what became of it, and `weakenings` those that need the owner. */
  claims: z.array(Claim.extend({ proof: z.array(WordedFinding).optional(), weakenings: z.array(WordedFinding) })),
  accepted: z.array(z.string()),
});

export function wordedRun(run: Run): z.infer<typeof WordedRun> {
  const claims = run.claims.map((claim) => {
    const proof = wordedFindings(run, claim);
    return { ...claim, proof, weakenings: proof.filter(({ needs }) => needs === "owner") };
  });
  return { ...run, claims, accepted: run.acceptedFindings.map(describeFinding) };
}
