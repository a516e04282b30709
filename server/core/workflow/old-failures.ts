// A claim that breaks nothing, but leaves tests failing that failed on the base. The goal may be to mend them or may not,
// so its author hears of them at no cost, and then the owner decides.

import type { Claim } from "../model/evidence";
import type { Run } from "../model/run";
import { isPlanned } from "../plan/planning";
import { failsAsBefore, isPending } from "../proof/standing";
import { checksOf, failuresOf } from "./task-state";
import { refusal, roundsUsed } from "./work";

/** A claim that changes nothing has done no work that old failures could hold up, so it is refused like any other. */
export function leavesOldFailures(run: Run, claim: Claim): boolean {
  if (claim.scope !== "run" || claim.commit === run.base || checksOf(run, claim).some(isPending)) return false;
  const failed = failuresOf(run, claim);
  return failed.length > 0 && failed.every((check) => failsAsBefore(run, check));
}

/** Whether the head claim is refused, and goes back to its author rather than to the owner. */
export function isDueBack(run: Run): boolean {
  const claim = refusal(run)?.claim;
  if (!claim) return false;
  const { rounds } = run.team.limits;
  if (!leavesOldFailures(run, claim)) return roundsUsed(run) < rounds;
  // In a plan it would take a new task and a new agent, which the owner's click may save.
  if (isPlanned(run) && !run.unattended) return false;
  const since = run.claims.findLastIndex(({ returnedBy }) => returnedBy === "owner") + 1;
  const told = run.claims.slice(since).filter(({ free }) => free);
  return told.length < rounds && !told.some(({ commit }) => commit === claim.commit);
}
