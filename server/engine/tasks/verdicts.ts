// An oracle's verdict, which is on the claim at which Muster put the oracle's worktree.

import { rulingsMissing } from "../../context/finding-signals";
import { survivorsFound } from "../../context/survivor-signals";
import { Problem } from "../../core/errors";
import type { Change } from "../../core/model/change";
import type { Claim, Verdict } from "../../core/model/evidence";
import type { Finding } from "../../core/model/finding";
import { assertRunning, byId, newId, now } from "../../core/model/items";
import type { Run, Seat } from "../../core/model/run";
import type { VerdictInput } from "../../core/model/tools";
import { isFinal } from "../../core/proof/claim-state";
import { openDispute } from "../../core/proof/exam";
import { findingsOn } from "../../core/proof/findings";
import { ruled } from "../../core/proof/rulings";
import { rejects } from "../../core/proof/standing";
import { headline, short } from "../../core/text";
import { attemptOfClaim } from "../../core/workflow/attempts";
import { awaitsMutation } from "../../core/workflow/mutation-steps";
import type { Engine, SeatTarget } from "../engine";
import { commit, until } from "../engine";
import { ruledByOracle } from "./disputes";

/** A verdict that would let the work through waits for the claim's mutants, so that its answer can show their survivors. */
export async function giveVerdict(
  engine: Engine,
  target: SeatTarget,
  input: VerdictInput,
  signal: AbortSignal,
): Promise<string> {
  await until(engine, target.runId, (run) => !mustWait(run, byId(run.seats, target.seat, "seat"), input), signal);
  const run = await commit(engine, target, (latest) =>
    verdictGiven(latest, byId(latest.seats, target.seat, "seat"), input),
  );
  if (input.sidesWith) return "Your ruling is recorded. End your turn; you are woken when there is work to review.";
  const verdict = run.verdicts.findLast(({ seat }) => seat === target.seat);
  const claim = byId(run.claims, `${verdict?.claim}`, "claim");
  const isLatest = claim === attemptOfClaim(run, claim).claims.findLast(({ scope }) => scope !== "merge");
  if (verdict?.provisional && isLatest) {
    const survivors = survivorsOn(run, claim);
    const others = verdict.unruled.filter((id) => !survivors.some((survivor) => survivor.id === id));
    return (
      survivorsFound(run, claim, survivors, verdict.unruled) +
      (others.length > 0 ? `\n${rulingsMissing(run, claim, others)}` : "")
    );
  }
  if (verdict && isLatest && !isFinal(run, verdict)) return rulingsMissing(run, claim, verdict.unruled);
  const newer = isLatest ? "" : " A newer claim has come since; you are woken for it once it passes the checks.";
  return `Recorded ${input.result} on ${short(claim.commit)}.${newer} End your turn.`;
}

function mustWait(run: Run, seat: Seat, input: VerdictInput): boolean {
  const claim = run.claims.find(({ id }) => id === seat.review);
  return claim !== undefined && awaitsMutation(run, claim) && !rejects(verdictOn(run, seat, claim, input));
}

function survivorsOn(run: Run, claim: Claim): Finding[] {
  return findingsOn(run, claim).filter(({ kind }) => kind === "unnoticed-change");
}

export function verdictGiven(run: Run, seat: Seat, input: VerdictInput): Change {
  assertRunning(run);
  const claim = run.claims.find(({ id }) => id === seat.review);
  if (!claim)
    throw new Problem(
      "No commit waits for your verdict: you were not asked for one, or its claim no longer stands.",
      "End your turn; you are woken when there is one.",
    );
  if (input.sidesWith || openDispute(run, claim)) return ruledByOracle(run, seat, claim, input);
  const verdict = verdictOn(run, seat, claim, input);
  const earlier = run.verdicts.filter((each) => each.seat === seat.id && each.claim === claim.id);
  const provisional = !rejects(verdict) && earlier.every(rejects) && survivorsOn(run, claim).length > 0;
  const replaced = earlier.flatMap((each) => (each.provisional ? { ...each, provisional: false } : []));
  const text = `${seat.id} gives ${input.result} on ${short(claim.commit)}: ${headline(input.summary)}`;
  return {
    event: { type: "verdict.given", claim: claim.id, text },
    put: { verdicts: [...replaced, { ...verdict, ...(provisional && { provisional }) }] },
  };
}

export function verdictSettled(verdict: Verdict): Change {
  const text = `${verdict.seat} keeps its ${verdict.result}, having seen the changed lines that no test notices`;
  return {
    event: { type: "verdict.settled", claim: verdict.claim, text },
    put: { verdicts: [{ ...verdict, provisional: false }] },
  };
}

function verdictOn(run: Run, seat: Seat, claim: Claim, input: VerdictInput): Verdict {
  const filled = (list: string[] = []): string[] => list.filter((entry) => entry.trim());
  const about = { seat: seat.id, task: claim.task, claim: claim.id, commit: claim.commit };
  const { rulings, blocking, unruled } = ruled(run, claim, input.rulings ?? []);
  return {
    id: newId(),
    ...about,
    ...input,
    blocking: [...filled(input.blocking), ...blocking],
    rulings,
    unruled,
    notes: filled(input.notes),
    at: now(),
  };
}
