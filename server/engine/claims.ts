// Claims: committing an agent's work for proof, and sending it back when the proof fails.

import { copyFile, rm } from "node:fs/promises";
import { basename, join } from "node:path";
import { checksFailed, claimStands, type Failure, ownerReturned, verdictFailed } from "../context/signals";
import type { Change } from "../core/change";
import { Problem } from "../core/errors";
import { assertHeadIs, assertRunning, byId, cancelled, newDelivery, newId, now, queueChecks } from "../core/items";
import { LIMITS } from "../core/limits";
import type { Check, Claim, Delivery, Run } from "../core/run";
import { headChecks, headClaim, headVerdicts, isPending, rejects, shipGate } from "../core/ship-gate";
import { isMet, latestCheck } from "../core/standing";
import { headline, short } from "../core/text";
import type { ClaimInput } from "../core/tools";
import { isCleared, refusal } from "../core/work";
import { isAncestor, setBranch } from "../workspace/repository";
import { baselineOf, snapshot } from "../workspace/snapshot";
import { adoptCommit, openWorktree } from "../workspace/worktrees";
import { neededChecks } from "./checks";
import { assertNoSecret, assertPathRulesHold, proposalIn, weakeningsOf } from "./claim-review";
import { commit, type Engine, exclusively, isDone, runOf, type SeatTarget, type Target } from "./engine";
import { logOf, outputOf } from "./execute";
import { seatBranch } from "./seat-worktree";

export function claimTask(engine: Engine, target: SeatTarget, input: ClaimInput): Promise<string> {
  return exclusively(engine, target.runId, async () => {
    const run = runOf(engine, target.runId);
    if (await isDone(engine, target)) return receipt(run);
    assertRunning(run);
    const seat = byId(run.seats, target.seat, "seat");
    const task = run.tasks.find((candidate) => candidate.seat === seat.id);
    if (!task) throw new Problem("You have no task to claim.", "Report what you found with `send`.");

    const worktree = await openWorktree(run.repo, seat.worktree);
    const baseline = baselineOf(run, seat);
    const made = await snapshot(worktree, { message: `${input.summary.trim()}\n`, author: seat.id, baseline });
    if (!(await isAncestor(run.repo, run.base, made))) {
      throw new Problem(
        `Your work does not build on the run's base, ${short(run.base)}.`,
        `Run \`git reset --soft ${run.base}\`, look at the diff, and claim again.`,
      );
    }
    await assertPathRulesHold(engine, run, seat, made);
    await assertNoSecret(run, made);
    const proposes = run.project.checks.length === 0 ? await proposalIn(run, made) : null;
    await adoptCommit(worktree, seatBranch(run, seat.id), made);
    await setBranch(run.repo, run.branch, made);
    const needed = await neededChecks(run, made);
    const found = {
      commit: made,
      proposes,
      weakenings: proposes ? [] : await weakeningsOf(run, made),
      returnedBy: null,
      at: now(),
    };
    const claim = {
      id: newId(),
      seat: seat.id,
      task: task.id,
      summary: input.summary,
      evidence: input.evidence ?? [],
      ...found,
    };
    return receipt(await commit(engine, target, (latest) => claimed(latest, claim, needed)));
  });
}

/** A new claim supersedes what is still under way for the older ones. */
function claimed(run: Run, claim: Claim, needed: string[]): Change {
  assertRunning(run);
  // A check that covers only some paths is run on the base when it is first needed.
  const unknown = run.project.checks.filter(
    ({ name }) => needed.includes(name) && !latestCheck(run, null, name) && !run.checksFrom,
  );
  const own = queueChecks(run.project.checks, claim.commit, claim.id).map(
    (check): Check =>
      needed.includes(check.name)
        ? check
        : { ...check, status: "not-needed", note: "was not needed: its paths are untouched", endedAt: now() },
  );
  const checks = run.checks.filter((check) => check.claim !== null && check.seat === null && isPending(check));
  const stale = run.deliveries.filter((d) => d.seat === claim.seat && d.state === "queued" && d.kind !== "message");
  return {
    event: { type: "claim.made", text: `${claim.seat} claims ${short(claim.commit)}: ${headline(claim.summary)}` },
    put: {
      claims: [claim],
      checks: [...checks.map(cancelled), ...queueChecks(unknown, run.base, null), ...own],
      deliveries: stale.map((delivery): Delivery => ({ ...delivery, state: "dropped" })),
    },
  };
}

function receipt(run: Run): string {
  const claim = headClaim(run);
  const lines = [
    `Committed as ${short(claim?.commit ?? "")}. Muster now checks it. End your turn: you are woken if anything fails.`,
  ];
  if (claim?.commit === run.base) lines.push("This claim changes nothing against the base.");
  if (claim?.weakenings.length) {
    lines.push(
      "It cannot ship unless the owner accepts these changes to the checks. If the goal does not need them, undo them and claim again:",
    );
    lines.push(...claim.weakenings.map(({ detail }) => `- ${detail}`));
  }
  return lines.join("\n");
}

export async function returnClaim(engine: Engine, runId: string): Promise<void> {
  const run = runOf(engine, runId);
  const refused = refusal(run);
  if (!refused) return;
  const { claim, by } = refused;
  const failed = headChecks(run).flatMap((check) => (check && !isMet(run, check) ? [check] : []));
  const failures = await Promise.all(failed.map((check) => failureOf(engine, run, claim, check)));
  const text =
    by === "checks" ? checksFailed(run, claim, failures) : verdictFailed(run, claim, headVerdicts(run).filter(rejects));
  await commit(engine, { runId }, (latest) =>
    refusal(latest)?.claim.id === claim.id ? returned(claim, by, text) : null,
  );
}

async function failureOf(engine: Engine, run: Run, claim: Claim, check: Check): Promise<Failure> {
  const log = logOf(engine, run, check);
  const file = join(engine.home.temp(run.id, claim.seat), basename(log));
  await rm(file, { force: true });
  const copied = await copyFile(log, file).then(
    () => file,
    () => "",
  );
  return { check, output: await outputOf(engine, run, check, LIMITS.output), file: copied };
}

export function reinstateClaim(engine: Engine, runId: string): Promise<Run> {
  return commit(engine, { runId }, (run) => {
    const claim = headClaim(run);
    if (!claim || !isCleared(run)) return null;
    const title = `Claim ${short(claim.commit)} stands again: its checks are met`;
    const delivery = newDelivery({
      seat: claim.seat,
      kind: "signal",
      about: claim.id,
      title,
      text: claimStands(claim),
      interrupts: true,
    });
    return {
      event: { type: "claim.reinstated", text: title },
      put: { claims: [{ ...claim, returnedBy: null }], deliveries: [delivery] },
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
    const claim = headClaim(run);
    if (!claim) throw new Problem("There is no claim to send back.", "Write to the agent instead.", "conflict");
    const reasons = shipGate(run).filter(({ code }) => code !== "task-open" && code !== "no-verdict");
    return returned(
      claim,
      "owner",
      ownerReturned(
        claim,
        input.note,
        reasons.map(({ detail }) => detail),
      ),
    );
  });
}

const RETURNED = { checks: "the checks failed", oracle: "the review failed", owner: "the owner wants more" };

function returned(claim: Claim, by: keyof typeof RETURNED, text: string): Change {
  const title = `Claim ${short(claim.commit)} sent back: ${RETURNED[by]}`;
  const delivery = newDelivery({
    seat: claim.seat,
    kind: "signal",
    about: claim.id,
    title,
    text,
    interrupts: by === "owner",
  });
  return {
    event: { type: "claim.returned", text: title },
    put: { claims: [{ ...claim, returnedBy: by }], deliveries: [delivery] },
  };
}
