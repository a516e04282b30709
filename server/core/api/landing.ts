// What the HTTP API says of a run's target branch, and of landing on it.
import { z } from "zod";
import { LandingReason } from "../model/left-behind";
import { LargeFile, Unclaimed } from "../model/left-out";
import { ApiError } from "./views";

/** The branch that would receive the work, and how many of its commits the run's checks never saw. */
export const TargetView = z.object({
  target: z.string().nullable(),
  behind: z.int(),
  /** How many commits of the run's base it no longer holds, after an amend, a rebase or a reset. */
  dropped: z.int().optional(),
  /** The remote that an update fetches from. */
  remote: z.string().optional(),
});
export type TargetView = z.infer<typeof TargetView>;

export const LandingPreview = TargetView.extend({
  commit: z.string(),
  message: z.string(),
  obstacle: ApiError.nullable(),
  /** What the worktrees hold and the commit does not. It does not land, and is saved. */
  unclaimed: z.array(Unclaimed),
  large: z.array(LargeFile),
});
export type LandingPreview = z.infer<typeof LandingPreview>;

export const LandAllInput = z.object({
  /** Each with the commit that the owner saw. Without them, every run that is ready to land. */
  runs: z.array(z.object({ run: z.string(), commit: z.string() })).optional(),
});
export type LandAllInput = z.infer<typeof LandAllInput>;

export const LandedAll = z.object({
  landed: z.array(z.string()),
  left: z.array(z.object({ run: z.string(), reasons: z.array(LandingReason) })),
});
export type LandedAll = z.infer<typeof LandedAll>;
