// The ways in which a run can end, and the reasons for which it may not ship.
import { z } from "zod";

export const Reason = z.object({
  code: z.enum([
    "check-failed",
    "no-checks",
    "checks-weakened",
    "finding-open",
    "no-verdict",
    "verdict-fail",
    "blocker-open",
    "task-open",
  ]),
  detail: z.string(),
});
export type Reason = z.infer<typeof Reason>;

export const Outcome = z.enum(["ship", "no-ship", "answered", "stopped"]);
export type Outcome = z.infer<typeof Outcome>;

export const Ending = z.object({ outcome: Outcome, reasons: z.array(Reason) });
export type Ending = z.infer<typeof Ending>;
