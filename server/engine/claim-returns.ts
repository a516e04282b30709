// Sending a claim back when its proof fails, or the owner wants more.

import { checksFailed, failureText } from "../context/failure-signals";
import { claimStands, ownerReturned, verdictFailed } from "../context/signals";
import { Problem } from "../core/errors";
import type { Claim } from "../core/evidence";
import { assertHeadIs, assertRunning, dropped, newSignal } from "../core/items";
import { leavesOldFailures } from "../core/old-failures";
import { remarked } from "../core/owner-words";
import { isPlanned } from "../core/planning";
import type { Run } from "../core/run";
import { finalClaim, headClaim, headVerdicts, shipGate } from "../core/ship-gate";
import { rejects } from "../core/standing";
import { failuresOf, verdictOn } from "../core/task-state";
import { short } from "../core/text";
import { isCleared, refusal } from "../core/work";
import { commit, type Engine, runOf, type Target } from "./engine";
import { failureOf } from "./failures";
import { type Fault, returned } from "./tasks";

export async function returnClaim(engine: Engine, runId: string): Promise<void> {
  const run = runOf(engine, runId);
  const claim = refusal(run)?.claim;
  if (!claim) return;
  const fault = await faultOf(engine, run, claim);
  await commit(engine, { runId }, (latest) =>
    refusal(latest)?.claim.id === claim.id ? returned(latest, claim, fault) : null,
  );
}

/** With a `note`, even an empty one, it is the owner who sends the claim back. */
export async function faultOf(engine: Engine, run: Run, claim: Claim, note?: string): Promise<Fault> {
  const failures = await Promise.all(failuresOf(run, claim).map((check) => failureOf(engine, run, claim.seat, check)));
  const given = claim.scope === "run" ? headVerdicts(run) : [verdictOn(run, claim)];
  const verdicts = given.flatMap((verdict) => (verdict && rejects(verdict) ? [verdict] : []));
  const reasons = [
    ...failures.map((failure) => failureText(run, failure)),
    ...verdicts.flatMap(({ seat, summary, blocking }) => [`${seat} found: ${summary}`, ...blocking]),
  ];
  if (note !== undefined) return ownerFault(claim, note, reasons);
  const text = reasons.join("\n\n");
  return failures.length > 0
    ? { by: "checks", signal: checksFailed(run, claim, failures), text, free: leavesOldFailures(run, claim) }
    : { by: "oracle", signal: verdictFailed(run, claim, verdicts), text };
}

function ownerFault(claim: Claim, note: string | undefined, reasons: string[]): Fault {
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
      ownerFault(
        claim,
        input.note,
        reasons.map(({ detail }) => detail),
      ),
    );
    return { ...change, facts: remarked(run, `sending ${short(claim.commit)} back`, input.note) };
  });
}
