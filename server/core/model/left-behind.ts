// Why landing several runs together left one of them out.
import { z } from "zod";

/** The team can put a `conflict` or a `check-failed` right. The others are for the owner. */
export const LandingReason = z.object({
  code: z.enum(["conflict", "check-failed", "target-failing", "not-landed"]),
  detail: z.string(),
});
export type LandingReason = z.infer<typeof LandingReason>;

/** It holds while `commit` is the run's head. `output` is the end of what a failing check printed. */
export const LeftBehind = z.object({ commit: z.string(), reasons: z.array(LandingReason), output: z.string() });
export type LeftBehind = z.infer<typeof LeftBehind>;

export function isForTheTeam(reasons: LandingReason[]): boolean {
  return reasons.some(({ code }) => code === "conflict" || code === "check-failed");
}
