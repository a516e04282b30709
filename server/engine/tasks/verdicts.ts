// An oracle's verdict, which is on the claim at which Muster put the oracle's worktree.

import { rulingsMissing } from "../../context/finding-signals";
import { Problem } from "../../core/errors";
import type { Change } from "../../core/model/change";
import { assertRunning, byId, newId, now } from "../../core/model/items";
import type { Run, Seat } from "../../core/model/run";
import type { VerdictInput } from "../../core/model/tools";
import { isFinal } from "../../core/proof/claim-state";
import { ruled } from "../../core/proof/rulings";
import { headline, short } from "../../core/text";
import { attemptOfClaim } from "../../core/workflow/attempts";
import type { Engine, SeatTarget } from "../engine";
import { commit } from "../engine";

export async function giveVerdict(engine: Engine, target: SeatTarget, input: VerdictInput): Promise<string> {
  const run = await commit(engine, target, (latest) =>
    verdictGiven(latest, byId(latest.seats, target.seat, "seat"), input),
  );
  const verdict = run.verdicts.findLast(({ seat }) => seat === target.seat);
  const claim = byId(run.claims, `${verdict?.claim}`, "claim");
  const isLatest = claim === attemptOfClaim(run, claim).claims.findLast(({ scope }) => scope !== "merge");
  if (verdict && isLatest && !isFinal(run, verdict)) return rulingsMissing(run, claim, verdict.unruled);
  const newer = isLatest ? "" : " A newer claim has come since; you are woken for it once it passes the checks.";
  return `Recorded ${input.result} on ${short(claim.commit)}.${newer} End your turn.`;
}

export function verdictGiven(run: Run, seat: Seat, input: VerdictInput): Change {
  assertRunning(run);
  const claim = run.claims.find(({ id }) => id === seat.review);
  if (!claim)
    throw new Problem(
      "No commit waits for your verdict: you were not asked for one, or its claim no longer stands.",
      "End your turn; you are woken when there is one.",
    );
  const filled = (list: string[] = []): string[] => list.filter((entry) => entry.trim());
  const about = { seat: seat.id, task: claim.task, claim: claim.id, commit: claim.commit };
  const { rulings, blocking, unruled } = ruled(run, claim, input.rulings ?? []);
  const verdict = {
    id: newId(),
    ...about,
    ...input,
    blocking: [...filled(input.blocking), ...blocking],
    rulings,
    unruled,
    notes: filled(input.notes),
    at: now(),
  };
  const text = `${seat.id} gives ${input.result} on ${short(claim.commit)}: ${headline(input.summary)}`;
  return { event: { type: "verdict.given", claim: claim.id, text }, put: { verdicts: [verdict] } };
}
