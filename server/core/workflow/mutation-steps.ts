// When a claim's mutants are tried, and when a verdict that was answered with their survivors becomes final.

import type { Check, Claim } from "../model/evidence";
import type { Run } from "../model/run";
import { oraclesOf } from "../model/team";
import { checksOf, checksState, phaseOfClaim } from "../proof/claim-state";
import { awaitsExam, openDispute } from "../proof/exam";
import { isOver, mutationOf } from "../proof/mutation";
import { isPending } from "../proof/standing";
import { attemptOfClaim } from "./attempts";
import { isContested, isSetAside } from "./contenders";
import { isSettled } from "./graph";

/** `id` is the verdict's. */
export type MutationStep = { type: "mutate" } | { type: "settle-verdict"; id: string };

/** A check on the clean checkout that waits or runs. Mutation gives way to these. */
export function isDueCheck(check: Check): boolean {
  return check.seat === null && check.kind !== "mutation" && isPending(check);
}

/** The claim stands, and has mutants that are yet to be tried. */
export function awaitsMutation(run: Run, claim: Claim): boolean {
  if (run.mutationCap === 0 || run.project.mutation?.seconds === 0 || run.endedAt) return false;
  if (claim.scope === "merge" || claim.returnedBy || isOver(mutationOf(run, claim))) return false;
  if (awaitsExam(run, claim) || openDispute(run, claim)) return false;
  const { task, standing } = attemptOfClaim(run, claim);
  if (standing?.id !== claim.id || task.type !== "write" || isSettled(task)) return false;
  if (isSetAside(run, claim.attempt)) return false;
  return phaseOfClaim(run, claim) !== "refused" && !checksOf(run, claim).some(({ blocked }) => blocked);
}

/** Mutation starts after the review has, so that it takes no processor from the oracle's start. A ranking needs it first. */
function isInReview(run: Run, claim: Claim): boolean {
  if (checksState(run, claim) !== "met") return false;
  if (isContested(run)) return true;
  const isUnread = (seat: string): boolean =>
    run.deliveries.some((each) => each.seat === seat && each.kind === "review" && each.state === "queued");
  return (
    oraclesOf(run.team).length === 0 ||
    run.seats.some(({ id, review, state }) => review === claim.id && (state === "working" || !isUnread(id)))
  );
}

/** A run mutates one claim at a time. One that a server left half done comes first, if only to be called off. */
export function nextToMutate(run: Run): Claim | undefined {
  const begun = run.checks.find((check) => check.kind === "mutation" && isPending(check));
  return run.claims.find((claim) =>
    begun ? claim.id === begun.claim : awaitsMutation(run, claim) && isInReview(run, claim),
  );
}

export function mutationSteps(run: Run): MutationStep[] {
  const isThinking = (seat: string): boolean =>
    run.seats.some(({ id, state, retired }) => id === seat && !retired && (state === "working" || state === "quota"));
  const settled = run.verdicts.filter(({ provisional, seat }) => provisional && !isThinking(seat));
  return [
    ...(nextToMutate(run) ? [{ type: "mutate" } as const] : []),
    ...settled.map(({ id }) => ({ type: "settle-verdict", id }) as const),
  ];
}
