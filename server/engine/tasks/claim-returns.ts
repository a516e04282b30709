// Sending a claim back when its proof fails, or the owner wants more.

import { checksFailed, failureText } from "../../context/failure-signals";
import { claimStands, ownerReturned, verdictFailed } from "../../context/signals";
import { Problem } from "../../core/errors";
import type { Claim } from "../../core/model/evidence";
import { assertHeadIs, assertRunning, dropped, newSignal } from "../../core/model/items";
import type { Run } from "../../core/model/run";
import { isPlanned } from "../../core/plan/planning";
import { finalClaim, headClaim, headVerdicts, shipGate } from "../../core/proof/ship-gate";
import { rejects } from "../../core/proof/standing";
import { short } from "../../core/text";
import { leavesOldFailures } from "../../core/workflow/old-failures";
import { remarked } from "../../core/workflow/owner-words";
import { failuresOf, verdictOn } from "../../core/workflow/task-state";
import { isCleared, refusal } from "../../core/workflow/work";
import { failureOf } from "../checks/failures";
import { commit, type Engine, runOf, type Target } from "../engine";
import { type Rejection, returned } from "./tasks";

export async function returnClaim(engine: Engine, runId: string): Promise<void> {
  const run = runOf(engine, runId);
  const claim = refusal(run)?.claim;
  if (!claim) return;
  const fault = await rejectionOf(engine, run, claim);
  await commit(engine, { runId }, (latest) =>
    refusal(latest)?.claim.id === claim.id ? returned(latest, claim, fault) : null,
  );
}

/** With a `note`, even an empty one, it is the owner who sends the claim back. */
export async function rejectionOf(engine: Engine, run: Run, claim: Claim, note?: string): Promise<Rejection> {
  const failures = await Promise.all(failuresOf(run, claim).map((check) => failureOf(engine, run, claim.seat, check)));
  const given = claim.scope === "run" ? headVerdicts(run) : [verdictOn(run, claim)];
  const verdicts = given.flatMap((verdict) => (verdict && rejects(verdict) ? [verdict] : []));
  const reasons = [
    ...failures.map((failure) => failureText(run, failure)),
    ...verdicts.flatMap(({ seat, summary, blocking }) => [`${seat} found: ${summary}`, ...blocking]),
  ];
  if (note !== undefined) return ownerRejection(claim, note, reasons);
  const text = reasons.join("\n\n");
  return failures.length > 0
    ? { by: "checks", signal: checksFailed(run, claim, failures), text, free: leavesOldFailures(run, claim) }
    : { by: "oracle", signal: verdictFailed(run, claim, verdicts), text };
}

function ownerRejection(claim: Claim, note: string | undefined, reasons: string[]): Rejection {
  const text = [...(note ? [`The owner says: ${note}`] : []), ...reasons].join("\n\n");
  return { by: "owner", signal: ownerReturned(claim, note, reasons), text };
}

export function reinstateClaim(engine: Engine, runId: string): Promise<Run> {
  return commit(engine, { runId }, (run) => {
    const claim = headClaim(run);
    if (!claim || !isCleared(run)) return null;
    const title = `Claim ${short(claim.commit)} stands again: its checks are met`;
    const delivery = { ...newSignal(claim.seat, title, claimStands(claim)), about: claim.id };
    // An author that was free to rest, and does, has no rework to stop.
    const rests = claim.free && run.seats.some((seat) => seat.id === claim.seat && seat.state !== "working");
    const unread = run.deliveries.filter(({ about, state }) => about === claim.id && state === "queued");
    return {
      event: { type: "claim.reinstated", text: title },
      put: {
        claims: [{ ...claim, returnedBy: null, free: false }],
        deliveries: rests ? unread.map(dropped) : [delivery],
      },
    };
  });
}

/** The owner sends the head claim back, which also gives the team a fresh set of rounds. */
export function sendBack(
  engine: Engine,
  target: Target,
  input: { commit: string; note?: string | undefined },
): Promise<Run> {
  return commit(engine, target, (run) => {
    assertRunning(run);
    assertHeadIs(run, input.commit);
    const claim = isPlanned(run) ? finalClaim(run) : headClaim(run);
    if (!claim) throw new Problem("There is no claim to send back.", "Write to the agent instead.", "conflict");
    const reasons = shipGate(run).filter(({ code }) => code !== "task-open" && code !== "no-verdict");
    const change = returned(
      run,
      claim,
      ownerRejection(
        claim,
        input.note,
        reasons.map(({ detail }) => detail),
      ),
    );
    return { ...change, facts: remarked(run, `sending ${short(claim.commit)} back`, input.note) };
  });
}
