// "Needs you": the decisions that are the owner's. They are read off the run, so none can go stale.

import type { Finding } from "../model/finding";
import type { Need } from "../model/need";
import type { Run, Seat } from "../model/run";
import { OWNER } from "../model/team";
import { planningStageOf, proposedPlan } from "../plan/planning";
import { explanationOf } from "../proof/account";
import { checksOf, checksState, failuresOf, leavesOldFailures } from "../proof/claim-state";
import { examOf, examsOf, isExamSettled, openDispute, ruledDisputes } from "../proof/exam";
import { describeDispute, describeMissingExam } from "../proof/exam-text";
import { worded } from "../proof/finding-text";
import { openFindings } from "../proof/findings";
import { checksPass, finalClaim, headClaim, headCommit, headVerdicts, proposal } from "../proof/head";
import { answerOf, outcome } from "../proof/outcome";
import { shipGate, ships } from "../proof/ship-gate";
import { excusedIn, rejects } from "../proof/standing";
import { isAbandoned, isOpen, MAX_REMINDERS, pressingAsks, ringOf } from "./asks";
import { isComparing, isWaitingForAttempts } from "./attempt-steps";
import { attemptOfClaim, leadingAttempt, standingClaim } from "./attempts";
import { reachedBy } from "./budget";
import { contendersAt, isContested, isSeatSetAside } from "./contenders";
import { isExaminer, isExamSpent, standingClaims } from "./examining";
import { goalTask, graphOf, isGoal, isSettled } from "./graph";
import { LOOP } from "./loops";
import { nextSteps } from "./next-steps";
import { forgeNeeds, isMerged, isPushDue } from "./publishing";
import { isDueBack, isSpent, roundsUsed } from "./rework";
import { describeTask, phaseOf } from "./task-state";
import { isBusy, isHeld, isIdleWithWorkOwed, MAX_FAILURES, owes, queuedFor } from "./work";

export function needs(run: Run): Need[] {
  if (run.endedAt) return [...forgeNeeds(run), ...finished(run, run.endedAt)];
  const found = [
    approvals,
    openMessages,
    unansweredAsks,
    planning,
    stuckTasks,
    missingExam,
    disputedTest,
    stuckSeats,
    loopingSeats,
    reachedLimits,
    brokenSetup,
    ...(isUnchosen(run) ? [] : [proposedChecks, weakened, oldFailures]),
    roundsSpent,
  ].flatMap((rule) => rule(run));
  const isMoving = (): boolean => nextSteps(run).some(({ type }) => type !== "watch-run" && type !== "run-seat");
  if (found.length > 0 || run.pausedAt || isBusy(run) || isMoving() || ships(run)) return found;
  const at = headClaim(run)?.at ?? run.startedAt;
  return [{ ...about(run, "unproven", at), kind: "unproven", commit: headCommit(run), reasons: shipGate(run) }];
}

/** The head claim is only the best so far, so nothing about it is worth a decision yet. */
function isUnchosen(run: Run): boolean {
  return isContested(run) && !run.attempts?.review && (isWaitingForAttempts(run) || isComparing(run));
}

function about(run: Run, id: string, at: string): Pick<Need, "id" | "runId" | "at"> {
  return { id: `${run.id}/${id}`, runId: run.id, at };
}

function finished(run: Run, at: string): Need[] {
  const result = outcome(run);
  const isOnForge =
    (run.pullRequest?.commit === headCommit(run) && result === "ship") || isPushDue(run) || isMerged(run);
  if (run.landed || run.archived || isOnForge || !result || result === "stopped") return [];
  const reasons = shipGate(run);
  return [
    ...(result === "no-ship"
      ? [...openMessages(run), ...oldFailures(run), ...weakened(run), ...missingExam(run), ...disputedTest(run)]
      : []),
    {
      ...about(run, "finished", at),
      kind: "finished",
      commit: headCommit(run),
      outcome: result,
      reasons,
      answer: answerOf(run),
      explanation: explanationOf(run),
      ...(!headClaim(run) && { unclaimed: true }),
      ...(run.leftBehind?.commit === headCommit(run) && { leftBehind: run.leftBehind }),
    },
  ];
}

function approvals(run: Run): Need[] {
  return run.calls.map((call) => ({ ...about(run, call.id, call.at), kind: "approval", call }));
}

function openMessages(run: Run): Need[] {
  const ended = run.endedAt !== null;
  return run.messages
    .filter((message) => isOpen(message) && ((message.to === OWNER && !ended) || message.blocker !== null))
    .filter(({ from }) => !isSeatSetAside(run, from))
    .map((message) => ({ ...about(run, message.id, message.at), kind: "message", message, ended }));
}

function unansweredAsks(run: Run): Need[] {
  return pressingAsks(run)
    .filter((message) => message.blocker === null && isAbandoned(run, message))
    .map((message) => ({
      ...about(run, message.id, message.at),
      kind: "unanswered",
      message,
      ring: ringOf(run, message),
    }));
}

function planning(run: Run): Need[] {
  const [stage, plan, { brief }] = [planningStageOf(run), proposedPlan(run), run];
  const questions = run.questions.filter(({ answer }) => answer === null);
  const [first] = questions;
  if (stage === "questions" && first) return [{ ...about(run, first.id, first.at), kind: "interview", questions }];
  if (stage === "goal" && brief) return [{ ...about(run, `goal/${brief.at}`, brief.at), kind: "goal", brief }];
  return stage === "approval" && plan ? [{ ...about(run, plan.id, plan.at), kind: "plan", plan }] : [];
}

function stuckTasks(run: Run): Need[] {
  return run.tasks.flatMap((task): Need[] => {
    const phase = phaseOf(run, task);
    const why =
      phase === "decision" || phase === "blocked"
        ? phase
        : !isGoal(task) && phase === "refused" && isSpent(run, task) && "rounds";
    if (!why) return [];
    const at = standingClaim(run, task)?.at ?? task.at ?? run.startedAt;
    const detail = task.blocked ?? `${task.id} ${describeTask(run, task)}.`;
    return [{ ...about(run, `task/${task.id}/${why}`, at), kind: "task", task, why, detail }];
  });
}

function stuckSeats(run: Run): Need[] {
  return run.seats.flatMap((seat: Seat): Need[] => {
    const common = { ...about(run, `seat/${seat.id}`, seat.since), seat: seat.id };
    if (seat.retired || isSeatSetAside(run, seat.id)) return [];
    if (seat.trouble) return [{ ...common, kind: "trouble", trouble: seat.trouble }];
    const debt = owes(run, seat);
    const interrupted = seat.state === "interrupted";
    // An examiner that has stopped is told of with the exam.
    const stalled = interrupted || (hasStopped(run, seat) && !isExaminer(run, seat));
    return debt && stalled ? [{ ...common, kind: "stalled", owes: debt, interrupted }] : [];
  });
}

function hasStopped(run: Run, seat: Seat): boolean {
  return isIdleWithWorkOwed(run, seat) && seat.reminders >= MAX_REMINDERS;
}

function missingExam(run: Run): Need[] {
  const seat = run.seats.find((each) => isExaminer(run, each));
  if (!seat || isExamSettled(run) || !(run.endedAt || isExamSpent(run) || hasStopped(run, seat))) return [];
  const exam = examsOf(run).at(-1);
  const common = about(run, `exam/${exam?.id ?? ""}`, exam?.at ?? seat.since);
  return [
    { ...common, kind: "exam", examiner: seat.id, detail: describeMissingExam(run), summary: exam?.summary ?? "" },
  ];
}

function disputedTest(run: Run): Need[] {
  const claim = standingClaims(run).find((each) => openDispute(run, each));
  const dispute = claim && openDispute(run, claim);
  if (!claim || !dispute) return [];
  const isLeft = run.endedAt || run.seats.some((seat) => seat.review === claim.id && hasStopped(run, seat));
  if (dispute.judge === "oracle" && !isLeft) return [];
  const earlier = ruledDisputes(run).flatMap((each) => (each.test === dispute.test ? describeDispute(each) : []));
  const files = examOf(run, claim)?.files ?? [];
  return [
    { ...about(run, `dispute/${claim.id}`, claim.at), kind: "dispute", claim: claim.id, dispute, earlier, files },
  ];
}

function loopingSeats(run: Run): Need[] {
  return run.seats.flatMap(({ id, failing, circling, retired, state }): Need[] => {
    const isFailing = failing !== null && failing.count >= MAX_FAILURES;
    const loop = isFailing
      ? failing
      : circling && circling.count >= LOOP.owner && state === "working"
        ? circling
        : null;
    // Once it makes a failing call again, that waits as an approval.
    if (!loop || retired || isSeatSetAside(run, id) || run.calls.some(({ seat }) => seat === id)) return [];
    if (run.messages.some(({ from, to, at }) => from === OWNER && to === id && at > loop.at)) return [];
    const { label, count, at } = loop;
    return [{ ...about(run, `looping/${id}`, at), kind: "looping", seat: id, label, count, failing: isFailing }];
  });
}

function reachedLimits(run: Run): Need[] {
  const held = run.seats.filter((seat) => isHeld(run, seat) || seat.state === "working");
  const found = held.flatMap((seat) =>
    reachedBy(run, seat).map(
      (meter): Need => ({
        ...about(run, `limit/${meter.seat ?? ""}/${meter.measure}`, seat.since),
        kind: "limit",
        meter,
      }),
    ),
  );
  return [...new Map(found.map((need) => [need.id, need])).values()];
}

function brokenSetup(run: Run): Need[] {
  const attempts = graphOf(run).flatMap((task) => (isSettled(task) ? [] : contendersAt(run, task)));
  const claims = [headClaim(run), ...attempts.map(({ standing }) => standing)];
  const check = claims.flatMap((claim) => (claim ? checksOf(run, claim) : [])).find(({ blocked }) => blocked);
  return check
    ? [
        {
          ...about(run, `setup/${check.id}`, check.endedAt ?? run.startedAt),
          kind: "setup",
          commit: check.commit,
          check,
        },
      ]
    : [];
}

function proposedChecks(run: Run): Need[] {
  const [claim, proposes] = [finalClaim(run), proposal(run)];
  if (!claim || !proposes) return [];
  return [{ ...about(run, `proposal/${claim.id}`, claim.at), kind: "proposal", commit: claim.commit, proposes }];
}

/** The open findings that are the owner's to accept. One that needs the oracle is, once the oracle has left it without a ruling. */
export function ownersFindings(run: Run): Finding[] {
  const isUnruled = headVerdicts(run).some((verdict) => !rejects(verdict)) && (run.endedAt !== null || !isBusy(run));
  return openFindings(run).filter(({ needs }) => needs === "owner" || isUnruled);
}

function weakened(run: Run): Need[] {
  const claim = finalClaim(run);
  if (!claim || !checksPass(run) || checksState(run, claim) === "pending") return [];
  const findings = ownersFindings(run).map((finding) => worded(finding, run));
  if (findings.length === 0) return [];
  const ended = run.endedAt !== null;
  return [{ ...about(run, `weakened/${claim.id}`, claim.at), kind: "weakened", commit: claim.commit, findings, ended }];
}

function oldFailures(run: Run): Need[] {
  const claim = headClaim(run);
  if (!claim || claim.returnedBy === "owner" || !leavesOldFailures(run, claim)) return [];
  const ended = run.endedAt !== null;
  // Its author is told first, since the goal may be to mend these very tests. With no author, a repair task is.
  const attempt = attemptOfClaim(run, claim);
  const author = run.seats.find(({ id }) => id === attempt.seat);
  const isAuthorsTurn = author ? author.state === "working" || queuedFor(run, author).length > 0 : claim.returnedBy;
  if (!ended && (isDueBack(run, attempt) || isAuthorsTurn)) return [];
  const checks = failuresOf(run, claim).map(({ name, failures }) => {
    const excused = excusedIn(run, name);
    return { check: name, tests: [...new Set(failures)].filter((test) => !excused.includes(test)), excused };
  });
  const { commit, summary } = claim;
  return [{ ...about(run, `old/${claim.id}`, claim.at), kind: "old-failures", commit, summary, checks, ended }];
}

function roundsSpent(run: Run): Need[] {
  const goal = goalTask(run);
  const attempt = leadingAttempt(run, goal);
  const [claim, rounds] = [attempt.standing, roundsUsed(attempt)];
  if (!claim || phaseOf(run, goal) !== "refused" || !isSpent(run, goal) || leavesOldFailures(run, claim)) return [];
  const common = about(run, `rounds/${claim.id}`, claim.at);
  return [{ ...common, kind: "rounds", commit: claim.commit, rounds, reasons: shipGate(run) }];
}
