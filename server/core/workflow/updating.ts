// When a run can be brought up to date with its target branch.

import type { Claim } from "../model/evidence";
import type { Run } from "../model/run";
import { finalClaim, headClaim } from "../proof/head";
import { isSettled, partsOf } from "./graph";

/** The head claim went back for an update's conflicts, and no claim has resolved them yet. */
export function isResolving(run: Run): boolean {
  return headClaim(run)?.returnedBy === "conflict";
}

/** The claim into which the target would be merged. A run that ended among an update's conflicts can take it up again. */
export function claimToUpdate(run: Run): Claim | undefined {
  const open = partsOf(run).filter((task) => !isSettled(task));
  if (run.endedAt && isResolving(run) && open.every(({ origin }) => origin === "repair")) return headClaim(run);
  return open.length === 0 ? finalClaim(run) : undefined;
}
