// Several attempts: running each on the others' tests, putting the best forward, and the owner's pick.

import { followUpSignal } from "../../context/plan-signals";
import { Problem } from "../../core/errors";
import type { Attempts } from "../../core/model/attempts";
import { applyChange, type Change, mergePuts } from "../../core/model/change";
import type { Check, Claim } from "../../core/model/evidence";
import { byId, cancelledCheck, newSignal, queueChecks, repeatedCheck } from "../../core/model/items";
import type { Run, RunLists } from "../../core/model/run";
import { awaitsExam } from "../../core/proof/exam";
import { otherTestsOn, testChecksOf } from "../../core/proof/other-tests";
import { rankAttempts, whyAbove } from "../../core/proof/ranking";
import { ships } from "../../core/proof/ship-gate";
import { isPending, latestCheck } from "../../core/proof/standing";
import { headline, short } from "../../core/text";
import { attemptSteps, dueChoice, hangingCheck, overdueAttempts, ownChecks } from "../../core/workflow/attempt-steps";
import { type Attempt, attemptsAt, leadingAttempt } from "../../core/workflow/attempts";
import { hasAttemptsToCompare } from "../../core/workflow/contenders";
import { goalTask } from "../../core/workflow/graph";
import { commitWithFiles } from "../../workspace/merging";
import { changedFiles } from "../../workspace/repository";
import { writeReport } from "../delivery/report";
import { moveBranch } from "../delivery/target";
import { commit, type Engine, exclusively, runOf, type Target, until } from "../engine";
import { cutShort, keptWorktrees, reopening } from "../runs/follow-up";
import { reviewsCalledOff } from "./tasks";

type Laid = NonNullable<Claim["otherTests"]>;
type Put = Partial<RunLists>;

/** Each other attempt's tests are laid over the claim's code and the base's tests, so none of its own helpers has a say. */
export async function runOtherTests(engine: Engine, runId: string, id: string): Promise<void> {
  const run = runOf(engine, runId);
  const claim = byId(run.claims, id, "claim");
  const onto = claim.testSide?.commit ?? claim.commit;
  const laid: Laid = [];
  for (const { of, result } of otherTestsOn(run, claim)) {
    if (result !== "due" || !of.newTests) continue;
    const from = of.newTests.commit;
    const paths = (await changedFiles(run.repo, `${from}^`, from)).map(({ path }) => path);
    const message = `Attempt ${claim.attempt}, with the tests of attempt ${of.attempt}`;
    laid.push({ of: of.id, commit: await commitWithFiles(run.repo, { onto, from, paths }, message) });
  }
  await commit(engine, { runId }, (latest) => {
    const isDue = attemptSteps(latest).some((step) => step.type === "run-other-tests" && step.id === id);
    return isDue && !latest.endedAt ? otherTestsQueued(latest, byId(latest.claims, id, "claim"), laid) : null;
  });
}

export function otherTestsQueued(run: Run, claim: Claim, laid: Laid): Change {
  const checks = laid.flatMap(({ of, commit: at }) =>
    testChecksOf(run, byId(run.claims, of, "claim")).map((check) =>
      repeatedCheck({ ...check, kind: "other-tests", commit: at, claim: claim.id }),
    ),
  );
  const kept = (claim.otherTests ?? []).filter((old) => !laid.some(({ of }) => of === old.of));
  const text = `Attempt ${claim.attempt} is run on the new tests of the others`;
  return {
    event: { type: "attempt.compared", attempt: claim.attempt, text },
    put: { claims: [{ ...claim, otherTests: [...kept, ...laid] }], checks },
  };
}

export function chooseAttempt(engine: Engine, runId: string): Promise<void> {
  return exclusively(engine, runId, async () => moveBranch(await commit(engine, { runId }, attemptChosen)));
}

export function attemptChosen(run: Run): Change | null {
  const choice = run.attempts?.picked === false && !run.endedAt && dueChoice(run);
  if (!choice || !run.attempts) return null;
  const ranking = rankAttempts(run);
  const [own, below] = ranking.slice(ranking.findIndex(({ number }) => number === choice.lead));
  const why = own && below ? `. ${whyAbove(own, below).text}` : "";
  const text = `Attempt ${choice.lead} ${choice.review ? `goes to the oracle${why}` : "leads for now"}`;
  const earlier = run.claims.find(({ id }) => id === run.attempts?.review);
  return {
    event: { type: "attempt.leads", attempt: choice.lead, text },
    facts: { attempts: { ...run.attempts, ...choice } },
    put: earlier ? reviewsCalledOff(run, earlier) : {},
  };
}

/** Its checks end too, since a run's checks take turns and one that hangs would hold up the rest. */
export function overduePassedOver(run: Run, now = Date.now()): Change | null {
  const [overdue] = overdueAttempts(run, now);
  if (!overdue || !run.attempts) return hangingCheckEnded(run, now);
  const text = `Muster no longer waits for attempt ${overdue.number}, which has taken far longer than the others`;
  return {
    event: { type: "attempt.late", attempt: overdue.number, text },
    facts: { attempts: { ...run.attempts, late: [...run.attempts.late, overdue.number] } },
    put: { checks: ownChecks(run, overdue).filter(isPending).map(cancelledCheck) },
  };
}

/** It may only be slow, so an attempt's own check is run again after the others. */
function hangingCheckEnded(run: Run, now: number): Change | null {
  const check = hangingCheck(run, now);
  if (!check) return null;
  const text = `The check "${check.name}" on ${short(check.commit)} has run far longer than usual, and makes way`;
  const checks: Check[] =
    check.kind === "other-tests"
      ? [{ ...cancelledCheck(check), status: "timed-out", note: "ran far longer than on the code of its author" }]
      : [cancelledCheck(check), repeatedCheck(check)];
  return { event: { type: "check.requeued", text }, put: { checks } };
}

export async function pickAttempt(engine: Engine, target: Target, number: number): Promise<void> {
  await until(engine, target.runId, (run) => !run.endedAt || (run.closed && !run.checks.some(isPending)));
  await exclusively(engine, target.runId, async () => {
    const worktrees = keptWorktrees(runOf(engine, target.runId));
    const after = await commit(engine, target, (run) => attemptPicked(run, number, worktrees));
    await moveBranch(after);
    if (after.closed) await writeReport(engine, after.id);
  });
}

/** A run that has ended goes on, unless the picked attempt has all its proof already. */
export function attemptPicked(run: Run, number: number, worktrees: string[]): Change {
  const attempts = assertPickable(run, number);
  const all = attemptsAt(run, goalTask(run));
  const [picked = all[0], lead] = [all[number - 1], leadingAttempt(run, goalTask(run))];
  // An update has moved the base only for the attempt that led then.
  const base = (picked.claims.at(-1) ?? run.claims[0])?.base ?? run.base;
  const facts = { attempts: { ...attempts, lead: number, review: null, picked: true }, base };
  const isOthers = ({ claim, kind, seat }: Check): boolean =>
    !seat &&
    kind !== "mutation" &&
    all.some((each) => each.number !== number && each.claims.some(({ id }) => id === claim));
  const put = mergePuts(
    { checks: run.checks.filter((check) => isPending(check) && isOthers(check)).map(cancelledCheck) },
    ...all.flatMap((each) => (each.number !== number && each.standing ? reviewsCalledOff(run, each.standing) : [])),
    // The base is checked again, so what failed on it before excuses no author from claiming.
    base === run.base
      ? {}
      : { claims: run.claims.map((claim) => ({ ...claim, base: claim.base ?? run.base, free: false })) },
  );
  const event = { type: "attempt.picked", attempt: number, text: `The owner picked attempt ${number}` } as const;
  const switched = applyChange(run, { facts, put });
  const told = number === lead.number ? {} : followUpsTold(switched, leadingAttempt(switched, goalTask(run)));
  if (run.endedAt && !told.deliveries && ships({ ...switched, ending: null })) return { event, facts, put };

  const opened = run.endedAt ? reopening(switched, run.unattended, worktrees) : { facts: {}, put: {} };
  const onBase = base === run.base ? cutShort(run) : queueChecks(run.project.checks, base, null);
  return {
    event,
    facts: { ...opened.facts, ...facts },
    put: mergePuts(put, opened.put, { checks: onBase }, takenUp(run, picked), told),
  };
}

function assertPickable(run: Run, number: number): Attempts {
  const refuse = (cause: string, fix: string): Problem => new Problem(cause, fix, "conflict");
  const { attempts, pullRequest } = run;
  if (!attempts) throw refuse("This run has only one attempt.", "Launch a run with --attempts to have several.");
  if (!attempts.agents[number - 1])
    throw new Problem(`This run has no attempt ${number}.`, `Give a number from 1 to ${attempts.agents.length}.`);
  if (run.landed || run.landing || !hasAttemptsToCompare(run))
    throw refuse(
      `Attempt ${attempts.lead} has landed.`,
      "Give the run a follow-up, or revert that commit and launch again.",
    );
  if (run.archived) throw refuse("This run is archived.", "Give it a follow-up, or launch a new run.");
  if (pullRequest && number !== attempts.lead)
    throw refuse(
      `Attempt ${attempts.lead} is in a pull request, whose commits Muster never replaces.`,
      "Give the run a follow-up that says what to take from the other attempt.",
    );
  return attempts;
}

/** What was called off when the attempt was set aside or its run ended: its checks, and the word on why its claim went back. */
function takenUp(run: Run, attempt: Attempt): Put {
  const claim = attempt.claims.at(-1);
  if (!claim) return {};
  const unread = run.deliveries.findLast(({ about, seat }) => about === claim.id && seat === attempt.seat);
  if (claim.returnedBy) return { deliveries: unread?.state === "dropped" ? [{ ...unread, state: "queued" }] : [] };
  const own = ownChecks(run, attempt).filter((check) => check.claim === claim.id && check.kind !== "setup");
  const latest = [...new Map(own.map((check) => [`${check.kind} ${check.name}`, check])).values()];
  const unrun = awaitsExam(run, claim)
    ? []
    : run.project.checks.filter(({ name }) => !latestCheck(run, claim.id, name));
  return {
    checks: [
      ...latest.filter(({ status }) => status === "cancelled").map(repeatedCheck),
      ...queueChecks(unrun, claim.commit, claim.id),
    ],
  };
}

/** A follow-up went only to the attempt that led then, and this one must meet it too. */
function followUpsTold(run: Run, { seat, claims }: Attempt): Put {
  const claim = claims.at(-1);
  const missed = run.followUps.filter(({ at }) => at >= (claim?.at ?? "")).map(({ text }) => text);
  if (!seat || missed.length === 0) return {};
  const text = missed.join("\n\n");
  const signal = followUpSignal(text, "Do this too, keeping what the goal asked for, then call `claim`.", false);
  return {
    claims: claim ? [{ ...claim, returnedBy: "owner" }] : [],
    deliveries: [newSignal(seat, `Follow-up: ${headline(text)}`, signal)],
  };
}
