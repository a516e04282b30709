// When a run can be brought up to date with its target branch.
import type { Claim } from "../model/evidence";
import type { Run } from "../model/run";
import { isPlanned } from "../plan/planning";
import { finalClaim, headClaim } from "../proof/ship-gate";
import { isSettled } from "./task-state";

/** The head claim went back for an update's conflicts, and no claim has resolved them yet. */
export function isResolving(run: Run): boolean {
  return headClaim(run)?.returnedBy === "conflict";
}

/** The claim into which the target would be merged. A run that ended among an update's conflicts can take it up again. */
export function claimToUpdate(run: Run): Claim | undefined {
  if (isPlanned(run)) return run.tasks.every(isSettled) ? finalClaim(run) : undefined;
  return run.endedAt && isResolving(run) ? headClaim(run) : finalClaim(run);
}
