// What a report's status.json holds of its commit, against which `muster verify` sets what it finds itself.

import { z } from "zod";
import { WordedFinding } from "../core/model/finding";
import { parsedAs } from "./attestation";

/** Only what every report of format 1 has, but for `proof`. */
const Recorded = z.object({
  outcome: z.string().optional(),
  override: z.object({ commit: z.string() }).nullish(),
  claims: z.array(
    z.object({
      id: z.string(),
      commit: z.string(),
      scope: z.string().optional(),
      proof: z.array(WordedFinding).optional(),
    }),
  ),
  checks: z.array(
    z.object({
      kind: z.string(),
      name: z.string(),
      command: z.string(),
      claim: z.string().nullable(),
      status: z.string(),
    }),
  ),
});

export type CommitRecord = {
  /** The Verify commands that ran on the commit. One `mayFail` if the report ships although it failed. */
  verifies: { name: string; command: string; mayFail: boolean }[];
  /** Whether the report says "ship" without the owner or oracle having answered for this finding. */
  shipsDespite(finding: WordedFinding): boolean;
};

/** Null if the text is no status. */
export function recordOf(status: string, commit: string): CommitRecord | null {
  const recorded = parsedAs(Recorded, status);
  if (!recorded) return null;
  const { outcome, override, claims, checks } = recorded;
  const own = claims.filter((claim) => claim.commit === commit);
  const head = own.findLast(({ scope }) => scope === "run") ?? own.at(-1);
  const verifies = checks.filter(({ kind, claim }) => kind === "verify" && claim === head?.id);
  // The release made no findings of today's kinds, so its reports answer for none.
  const isBound = outcome === "ship" && override?.commit !== commit && !(head && !head.proof);
  const answered = head?.proof?.filter(({ accepted, ruling }) => accepted || ruling?.ruling === "intended") ?? [];
  return {
    verifies: [...new Map(verifies.map((check) => [check.name, check])).values()].map(({ name, command, status }) => ({
      name,
      command,
      mayFail: outcome === "ship" && override?.commit !== commit && status !== "passed",
    })),
    shipsDespite: ({ id, needs }) => isBound && needs !== "nobody" && !answered.some((each) => each.id === id),
  };
}
