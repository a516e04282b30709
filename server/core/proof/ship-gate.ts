// The ship gate: what the evidence says about a run's head commit.

import type { Reason } from "../model/ending";
import type { Finding } from "../model/finding";
import type { Run } from "../model/run";
import type { Task } from "../model/task";
import { planningStageOf } from "../plan/planning";
import { plural, short } from "../text";
import { isOpen } from "../workflow/asks";
import { areRivals, leadingAttempt } from "../workflow/attempts";
import { describeMeter, levelOf, meters } from "../workflow/budget";
import { goalTask, isGoal, isQuestion, isSettled, makesCommit } from "../workflow/graph";
import { describeTask } from "../workflow/task-state";
import { comparisonsOf } from "./base-tests";
import { describeCheck } from "./check-text";
import { awaitsExam, examFailures, isExamSettled, openDispute } from "./exam";
import { describeMissingExam, describeOnClaim } from "./exam-text";
import { describeFinding } from "./finding-text";
import { openFindings, rulingOn } from "./findings";
import { checksPass, headClaim, headCommit, headVerdicts, proposal } from "./head";
import { failsAsBefore, isMet, isPending, latestCheck, rejects } from "./standing";
import { describeUnrun, onlyBuilds, unrunSuites } from "./suites";

const ON_THE_COMMIT = [
  openExam,
  failedChecks,
  pendingBaseTests,
  noChecks,
  heldFindings,
  missingVerdict,
  failedVerdicts,
];

/** Why a run may not ship; empty when it may. A run that has ended keeps what was recorded. */
export function shipGate(run: Run): Reason[] {
  if (run.endedAt && run.ending) return run.ending.reasons;
  return [...(makesCommit(run) ? ON_THE_COMMIT : []), openBlockers, openTasks].flatMap((rule) => rule(run));
}

export function ships(run: Run): boolean {
  return isOverridden(run) || shipGate(run).length === 0;
}

export function isOverridden(run: Run): boolean {
  return run.override?.commit === headCommit(run);
}

/** A goal that writes is never marked as done, since the owner may ask for more. It is complete while its commit is proved. */
export function isComplete(run: Run, task: Task): boolean {
  if (!isGoal(task) || isQuestion(task)) return isSettled(task);
  const claim = headClaim(run);
  const verdicts = headVerdicts(run);
  const proved = checksPass(run) && verdicts.length > 0 && !verdicts.some(rejects);
  return claim?.task === task.id && claim.returnedBy !== "owner" && claim.returnedBy !== "conflict" && proved;
}

function openExam(run: Run): Reason[] {
  const claim = headClaim(run);
  if (!isExamSettled(run)) return [{ code: "task-open", detail: describeMissingExam(run) }];
  if (claim && awaitsExam(run, claim))
    return [
      { code: "check-failed", detail: `${short(claim.commit)} has yet to be checked with the exam as it stands.` },
    ];
  const dispute = claim && openDispute(run, claim);
  if (!dispute) return [];
  return [{ code: "check-failed", detail: `The dispute of "${dispute.test}" waits for the ${dispute.judge}.` }];
}

function failedChecks(run: Run): Reason[] {
  const claim = headClaim(run);
  const inExam = claim && examFailures(run, claim).length > 0 ? ` ${describeOnClaim(run, claim)}` : "";
  return run.project.checks.flatMap(({ name }): Reason[] => {
    const check = latestCheck(run, claim?.id ?? null, name);
    if (isMet(run, check)) return [];
    const state = check ? describeCheck(check) : "has not run";
    const aside = check?.claim && failsAsBefore(run, check) ? " What fails there fails on the base too." : inExam;
    return [{ code: "check-failed", detail: `On ${short(headCommit(run))}, the check "${name}" ${state}.${aside}` }];
  });
}

function noChecks(run: Run): Reason[] {
  const aside = proposal(run) ? " The team proposes some, which count once the owner accepts them." : "";
  if (run.project.checks.length > 0) {
    const unrun = onlyBuilds(run.project) ? unrunSuites(run.project) : [];
    const cause = unrun.length > 0 ? describeUnrun(unrun) : aside && "No check runs the tests.";
    return cause
      ? [
          {
            code: "no-checks",
            detail: `${cause} A build alone proves too little.${aside || " Have the team add a test script, or launch again with a check that runs them."}`,
          },
        ]
      : [];
  }
  return [{ code: "no-checks", detail: `The project has no check, so Muster can prove nothing.${aside}` }];
}

function pendingBaseTests(run: Run): Reason[] {
  const claim = headClaim(run);
  return (claim ? comparisonsOf(run, claim) : []).flatMap(({ own, old }): Reason[] =>
    old && isPending(old)
      ? [{ code: "check-failed", detail: `The check "${own.name}" has yet to run with the base's tests.` }]
      : [],
  );
}

function heldFindings(run: Run): Reason[] {
  const open = openFindings(run);
  // A finding that was ruled a cheat is among the verdict's blocking issues.
  const isRefused = headVerdicts(run).some(rejects);
  const reason = (code: Reason["code"], found: Finding[]): Reason[] =>
    found.length > 0 ? [{ code, detail: found.map(describeFinding).join(" ") }] : [];
  return [
    ...reason(
      "checks-weakened",
      open.filter(({ needs }) => needs === "owner"),
    ),
    ...reason(
      "finding-open",
      open.filter((finding) => finding.needs === "oracle" && !(isRefused && rulingOn(run, finding))),
    ),
  ];
}

function missingVerdict(run: Run): Reason[] {
  const thinking = run.endedAt ? undefined : headVerdicts(run).find(({ provisional }) => provisional);
  if (thinking)
    return [{ code: "no-verdict", detail: `${thinking.seat} is looking at the changed lines that no test notices.` }];
  if (headVerdicts(run).length > 0) return [];
  const older = run.verdicts.findLast(({ task }) => task === goalTask(run).id);
  const aside = older && older.commit !== headCommit(run) ? ` The last one was on ${short(older.commit)}.` : "";
  return [{ code: "no-verdict", detail: `No oracle has given a verdict on ${short(headCommit(run))}.${aside}` }];
}

function failedVerdicts(run: Run): Reason[] {
  return headVerdicts(run)
    .filter(rejects)
    .map(({ seat, result, summary, blocking }) => ({
      code: "verdict-fail",
      detail: blocking.length
        ? `${seat} gave ${result} with ${plural(blocking.length, "blocking issue")}: ${blocking.join("; ")}`
        : `${seat} gave FAIL: ${summary}`,
    }));
}

/** A reason is recorded for good, so that of a private run names the message and does not quote it. */
function openBlockers(run: Run): Reason[] {
  const author = leadingAttempt(run, goalTask(run)).seat;
  return run.messages
    .filter((message) => message.blocker !== null && isOpen(message) && !areRivals(run, author, message.from))
    .map(({ id, from, blocker }) => ({
      code: "blocker-open",
      detail: run.private ? `${from} is blocked, as message ${id} says.` : `${from} is blocked: ${blocker}`,
    }));
}

function openTasks(run: Run): Reason[] {
  const troubles = run.seats
    .filter(({ retired }) => !retired)
    .flatMap(({ id, trouble, breaks }) => [
      trouble ? ` ${trouble.cause} ${trouble.fix}` : "",
      breaks.length > 0 ? ` The claim of ${id} was refused by the golden rule ${breaks.join(" and ")}.` : "",
    ])
    .join("");
  const limits = meters(run)
    .flatMap((meter) => (levelOf(meter) === "reached" ? [` ${describeMeter(meter)}`] : []))
    .join("");
  const stage = planningStageOf(run);
  const open = run.tasks.filter((task) => !isComplete(run, task));
  const details = stage === "work" ? open.map((task) => describeOpen(run, task)) : [UNPLANNED[stage]];
  return details.map((detail, index) => ({
    code: "task-open",
    detail: index ? detail : detail + troubles + limits + (run.failure ? ` ${run.failure}` : ""),
  }));
}

const UNPLANNED = {
  interview: "The interview is not over.",
  questions: "The team's questions wait for the owner.",
  goal: "The goal waits for the owner to confirm it.",
  plan: "There is no plan yet.",
  challenge: "The plan is being challenged.",
  approval: "The plan waits for the owner's approval.",
} as const;

function describeOpen(run: Run, task: Task): string {
  if (!isGoal(task)) return `${task.id} ${describeTask(run, task).replace(/\.$/, "")}.`;
  const { seat } = leadingAttempt(run, task);
  if (task.blocked !== null) return `The task of ${seat} has failed: ${task.blocked}`;
  if (isQuestion(task)) return "The question is not answered yet.";
  if (headClaim(run)?.returnedBy === "conflict") return `${seat} has yet to resolve the conflicts with ${run.target}.`;
  return `The task of ${seat} is ${headClaim(run) ? "claimed, but not proved" : "not claimed yet"}.`;
}
