// A run as the API and the report give it: with its findings also as sentences, which programs read from these keys.

import { z } from "zod";
import { Claim } from "../model/evidence";
import { WordedFinding } from "../model/finding";
import { Run } from "../model/run";
import { describeFinding, worded } from "../proof/finding-text";

export const WordedRun = Run.extend({
  claims: z.array(Claim.extend({ weakenings: z.array(WordedFinding) })),
  accepted: z.array(z.string()),
});

export function wordedRun(run: Run): z.infer<typeof WordedRun> {
  const claims = run.claims.map((claim) => ({ ...claim, weakenings: claim.findings.map(worded) }));
  return { ...run, claims, accepted: run.acceptedFindings.map(describeFinding) };
}
