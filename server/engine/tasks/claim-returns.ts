// Sending a claim back when its proof fails, it conflicts with other work, or the owner wants more.

import { checksFailed, failureText } from "../../context/failure-signals";
import { conflicted } from "../../context/plan-signals";
import { claimStands, ownerReturned, verdictFailed } from "../../context/signals";
import { Problem } from "../../core/errors";
import type { Change } from "../../core/model/change";
import { mergePuts } from "../../core/model/change";
import type { NewEvent } from "../../core/model/event";
import type { Claim } from "../../core/model/evidence";
import { assertHeadIs, assertRunning, byId, droppedDelivery, freeId, newSignal, newTask } from "../../core/model/items";
import type { Run } from "../../core/model/run";
import type { Joined } from "../../core/model/task";
import { writerOf } from "../../core/model/team";
import { failuresOf, leavesOldFailures, phaseOfClaim, verdictsOn } from "../../core/proof/claim-state";
import { checkWithoutExam } from "../../core/proof/exam";
import { headCommit } from "../../core/proof/head";
import { shipGate } from "../../core/proof/ship-gate";
import { rejects } from "../../core/proof/standing";
import { short } from "../../core/text";
import { attemptOfClaim, leadingAttempt } from "../../core/workflow/attempts";
import { withLeadKept } from "../../core/workflow/contenders";
import { goalTask, isGoal, stored } from "../../core/workflow/graph";
import { withOwnerRemark } from "../../core/workflow/owner-words";
import { RETURNED, returnableClaim } from "../../core/workflow/rework";
import { mergeInto } from "../../workspace/merging";
import { failureOf } from "../checks/failures";
import type { Engine, Target } from "../engine";
import { commit, exclusively, runOf } from "../engine";
import { commitWork } from "../seats/worktree";
import { reviewsCalledOff, taskReleased } from "./tasks";

/** What is wrong with a claim: as a signal for its author, and in plain words for a task that repairs it. */
export type Rejection = {
  by: keyof typeof RETURNED;
  signal: string;
  text: string;
  free?: boolean;
  /** Its author hears of it after its current tool, and not only when its turn ends. */
  interrupts?: boolean;
  /** In place of the usual one. */
  title?: string;
  /** The commit from which a repair starts, if not the head. */
  carry?: string;
};

/** For a refused claim. `note` is the owner's, who thereby gives its attempt a fresh set of rounds. */
export function returnClaim(engine: Engine, target: Target, id: string, note?: string): Promise<void> {
  return exclusively(engine, target.runId, async () => {
    const run = runOf(engine, target.runId);
    const claim = byId(run.claims, id, "claim");
    if (!stillStands(run, claim) || phaseOfClaim(run, claim) !== "refused") return;
    const rejection = await rejectionOf(engine, run, claim, note);
    const joined = claim.scope === "merge" ? await joinInto(run, claim, claim.commit) : undefined;
    await commit(engine, target, (latest) => {
      if (!stillStands(latest, claim) || (!joined && phaseOfClaim(latest, claim) !== "refused")) return null;
      return {
        ...claimReturned(latest, claim, rejection, joined),
        facts: withOwnerRemark(latest, `sending ${claim.task} back`, note),
      };
    });
  });
}

/** For a part's claim that does not merge with those before it. Call it while holding the run's lock. */
export async function returnConflict(engine: Engine, run: Run, claim: Claim): Promise<void> {
  const joined = await joinInto(run, claim, headCommit(run));
  const rejection = { by: "conflict", signal: conflicted(joined.conflicts), text: "" } as const;
  await commit(engine, { runId: run.id }, (latest) =>
    stillStands(latest, claim) ? claimReturned(latest, claim, rejection, joined) : null,
  );
}

function stillStands(run: Run, claim: Claim): boolean {
  const { task, standing } = attemptOfClaim(run, claim);
  return !run.endedAt && !task.dropped && standing?.id === claim.id;
}

/** The others' work goes into the author's worktree, so that it can see what went wrong. */
async function joinInto(run: Run, { seat, task }: Claim, others: string): Promise<Joined> {
  return { commit: others, conflicts: await bringIn(run, seat, others, `Merge the completed tasks into ${task}`) };
}

/** If git will not merge there, the author's next claim is refused with the command that does. */
export async function bringIn(run: Run, seat: string, others: string, message: string): Promise<string[]> {
  try {
    const worktree = await commitWork(run, byId(run.seats, seat, "seat"), "Work since the claim");
    return await mergeInto(worktree, others, message);
  } catch (error) {
    console.error(error);
    return [];
  }
}

/** With a `note`, even an empty one, it is the owner who sends the claim back. */
async function rejectionOf(engine: Engine, run: Run, claim: Claim, note?: string): Promise<Rejection> {
  const failed = failuresOf(run, claim);
  // The output of a check that held the exam would show the tests.
  const shown = claim.exam?.id
    ? failed.flatMap((check) => checkWithoutExam(run, check) ?? []).filter(({ status }) => status !== "passed")
    : failed;
  const author = attemptOfClaim(run, claim).seat ?? claim.seat;
  const failures = await Promise.all(shown.map((check) => failureOf(engine, run, author, check)));
  const verdicts = verdictsOn(run, claim).filter(rejects);
  const reasons = [
    ...failures.map((failure) => failureText(run, failure)),
    ...verdicts.flatMap(({ seat, summary, blocking }) => [`${seat} found: ${summary}`, ...blocking]),
  ];
  if (note !== undefined) return ownerRejection(claim, note, reasons);
  const text = reasons.join("\n\n");
  return failed.length > 0
    ? { by: "checks", signal: checksFailed(run, claim, failures), text, free: leavesOldFailures(run, claim) }
    : { by: "oracle", signal: verdictFailed(run, claim, verdicts), text };
}

function ownerRejection(claim: Claim, note: string | undefined, reasons: string[]): Rejection {
  const text = [...(note ? [`The owner says: ${note}`] : []), ...reasons].join("\n\n");
  return { by: "owner", signal: ownerReturned(claim, note, reasons), text, interrupts: true };
}

/** A claim goes back to its author. Where it has none who could put it right, a new task is made to do so. */
export function claimReturned(run: Run, claim: Claim, rejection: Rejection, joined = claim.joined): Change {
  const { by, free = false, interrupts = false } = rejection;
  const { task, seat } = attemptOfClaim(run, claim);
  const title = `Claim ${short(claim.commit)}${isGoal(task) ? "" : ` of ${task.id}`} sent back: ${RETURNED[by]}${free ? ", by tests that fail on the base too" : ""}`;
  const event: NewEvent = { type: "claim.returned", claim: claim.id, text: title };
  const claims = [{ ...claim, returnedBy: by, free, joined }];
  const calledOff = reviewsCalledOff(run, claim);
  const onlyLooks = task.type === "verify" || task.type === "review";
  if (seat && !(onlyLooks && by === "checks")) {
    const delivery = {
      ...newSignal(seat, rejection.title ?? title, rejection.signal),
      about: claim.id,
      interrupts,
    };
    return { event, put: mergePuts(calledOff, { claims, deliveries: [delivery] }) };
  }
  const repair = newTask({
    id: freeId("R", run.tasks),
    origin: "repair",
    title:
      rejection.title ??
      (isGoal(task)
        ? "Put right what keeps the whole from being accepted"
        : `Put right what ${task.id} found: ${task.title}`),
    agent: writerOf(run.team),
    verify: task.verify ?? failuresOf(run, claim).find(({ kind }) => kind === "verify")?.command ?? null,
    context: rejection.text,
    carry: rejection.carry,
    joined,
  });
  const waiting = stored({ ...task, seat: null, dependsOn: [...task.dependsOn, repair.id] });
  return {
    event,
    put: mergePuts(isGoal(task) ? calledOff : taskReleased(run, task), { claims, tasks: [...waiting, repair] }),
  };
}

export function reinstated(run: Run, claim: Claim): Change {
  const author = byId(run.seats, `${attemptOfClaim(run, claim).seat}`, "seat");
  const title = `Claim ${short(claim.commit)} stands again: its checks are met`;
  const delivery = { ...newSignal(author.id, title, claimStands(claim)), about: claim.id };
  // An author that was free to rest, and does, has no rework to stop.
  const rests = claim.free && author.state !== "working";
  const unread = run.deliveries.filter(({ about, state }) => about === claim.id && state === "queued");
  return {
    event: { type: "claim.reinstated", claim: claim.id, text: title },
    put: {
      claims: [{ ...claim, returnedBy: null, free: false }],
      deliveries: rests ? unread.map(droppedDelivery) : [delivery],
    },
  };
}

/** The owner sends the head claim back, which also gives the team a fresh set of rounds. */
export function sentBackByOwner(run: Run, { commit: at, note }: { commit: string; note?: string | undefined }): Change {
  assertRunning(run);
  assertHeadIs(run, at);
  const claim = returnableClaim(leadingAttempt(run, goalTask(run)));
  if (!claim) throw new Problem("There is no claim to send back.", "Write to the agent instead.", "conflict");
  const reasons = shipGate(run).flatMap(({ code, detail }) =>
    code === "task-open" || code === "no-verdict" ? [] : detail,
  );
  const change = claimReturned(run, claim, ownerRejection(claim, note, reasons));
  return {
    ...change,
    facts: { ...withOwnerRemark(run, `sending ${short(claim.commit)} back`, note), ...withLeadKept(run) },
  };
}
