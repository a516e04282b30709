// The ship gate: what the evidence says about a run's head commit.

import type { Check, Claim, Verdict, Weakening } from "../model/evidence";
import type { Outcome, Reason } from "../model/need";
import type { Message, Run } from "../model/run";
import type { Task } from "../model/task";
import { isPlanned, stageOf } from "../plan/planning";
import { plural, short } from "../text";
import { describeMeter, levelOf, meters } from "../workflow/budget";
import { checksOf, describeTask, isSettled } from "../workflow/task-state";
import type { Evidence } from "./standing";
import { failsAsBefore, isExcused, isFlaky, isMet, isPending, latestCheck, rejects } from "./standing";
import { describeUnrun, onlyBuilds, unrunSuites } from "./suites";

/** Why a run may not ship; empty when it may. */
export function shipGate(run: Run): Reason[] {
  if (run.question) return [...openBlockers(run), ...openTasks(run)];
  return [failedChecks, noChecks, weakenedChecks, missingVerdict, failedVerdicts, openBlockers, openTasks].flatMap(
    (rule) => rule(run),
  );
}

export function ships(run: Run): boolean {
  return isOverridden(run) || shipGate(run).length === 0;
}

export function isOverridden(run: Run): boolean {
  return run.override?.commit === headCommit(run);
}

/** Null while the run goes on. Work that was proved before a stop still ships. */
export function outcome(run: Run): Outcome | null {
  if (!run.endedAt) return null;
  if (run.stopped && !run.landed && !ships(run)) return "stopped";
  return ships(run) ? (run.question ? "answered" : "ship") : "no-ship";
}

/** The commit as which its work last landed, also if a follow-up has reopened it since. */
export function lastLanded(run: Run): string | null {
  return run.landed?.commit ?? run.followUps.findLast(({ landed }) => landed)?.landed ?? null;
}

export function headClaim(run: Run): Claim | undefined {
  return run.claims.findLast(({ scope, merged, past }) => (scope === "run" || merged) && !past);
}

/** The head claim, if it is of the whole run and has not been sent back. */
export function finalClaim(run: Run): Claim | undefined {
  const claim = headClaim(run);
  return claim?.scope === "run" && !claim.returnedBy ? claim : undefined;
}

/** The JSON value that the team's output schema asks for, once it has been given. */
export function outputOf(run: Run): unknown {
  const task = run.tasks.findLast(({ schema }) => schema);
  return task && (task.done ?? headClaim(run))?.output;
}

export function answerOf(run: Run): string | null {
  return run.question ? (run.tasks.at(-1)?.done?.text ?? null) : null;
}

export function headCommit(run: Run): string {
  return headClaim(run)?.commit ?? run.base;
}

export function headChecks(run: Run): (Check | undefined)[] {
  return run.project.checks.map(({ name }) => latestCheck(run, headClaim(run)?.id ?? null, name));
}

export function checksPass(run: Run): boolean {
  return headChecks(run).every((check) => isMet(run, check));
}

/** Each reviewer's last word on the head commit. An author's word does not count. */
export function headVerdicts(run: Run): Verdict[] {
  const authors = new Set(run.claims.map((claim) => claim.seat));
  const whole = new Set(run.claims.flatMap(({ id, scope }) => (scope === "run" ? [id] : [])));
  const since = run.followUps.at(-1)?.at ?? "";
  const given = run.verdicts.filter(
    ({ seat, claim, commit, at }) =>
      commit === headCommit(run) && whole.has(claim) && !authors.has(seat) && at >= since,
  );
  const agentOf = (verdict: Verdict): string | undefined => run.seats.find(({ id }) => id === verdict.seat)?.agent;
  return [...new Map(given.map((verdict) => [agentOf(verdict), verdict])).values()];
}

export function isComplete(run: Run, task: Task): boolean {
  if (task.origin !== "goal" || run.question) return isSettled(task);
  const claim = headClaim(run);
  const verdicts = headVerdicts(run);
  const proved = checksPass(run) && verdicts.length > 0 && !verdicts.some(rejects);
  return claim?.task === task.id && claim.returnedBy !== "owner" && claim.returnedBy !== "conflict" && proved;
}

/** The checks that wait for the owner's acceptance. */
export function proposal(run: Run): Claim["proposes"] {
  return run.project.checks.length === 0 || onlyBuilds(run.project) ? (headClaim(run)?.proposes ?? null) : null;
}

export function isOpen(message: Message): boolean {
  return (message.ask !== null || message.blocker !== null) && message.answer === null;
}

/** Its own sender has closed it. */
export function isWithdrawn(run: Run, { from, answer }: Message): boolean {
  return run.messages.some((other) => other.id === answer && other.from === from);
}

/** How the head commit weakens the checks, less what the owner has accepted. */
export function weakenings(run: Run): Weakening[] {
  const claim = headClaim(run);
  if (!claim) return [];
  const fewer = run.project.checks.flatMap(({ name }) => fewerTests(run, claim, name));
  const undone = (claim.scope === "run" ? checksOf(run, claim) : [])
    .filter((check) => check.kind === "verify" && !isPending(check) && !isMet(run, check))
    .map(({ name }) => ({
      path: null,
      detail: `The check "${name}" passed when its task was completed, and fails on the whole.`,
    }));
  return [...claim.weakenings, ...fewer, ...undone].filter(({ detail }) => !run.accepted.includes(detail));
}

function fewerTests(run: Run, claim: Claim, name: string): Weakening[] {
  const before = run.checks.findLast((check) => check.claim === null && check.name === name && check.tests)?.tests;
  const now = latestCheck(run, claim.id, name);
  if (!before || !now || (now.status !== "passed" && now.status !== "failed")) return [];
  const ranBefore = before.passed + before.failed;
  const ranNow = now.tests ? now.tests.passed + now.tests.failed : 0;
  if (ranNow >= ranBefore) return [];
  const counted = now.tests ? `ran ${plural(ranNow, "test")}` : "printed no count of tests";
  return [{ path: null, detail: `The check "${name}" ${counted}; on the base it ran ${ranBefore}.` }];
}

/** How a check ended, to follow its name: "failed 5 of 153 tests". With its run, it also says if that is excused or flaky. */
export function describeCheck(check: Check, run?: Evidence): string {
  if (run && isExcused(run, check)) return `failed only ${plural(check.failures.length, "excused test")}`;
  if (run && isFlaky(run, check)) return `${describeCheck(check)}, but is flaky: it failed before on the same commit`;
  const { status, tests, note } = check;
  if (status === "queued") return "is waiting to run";
  if (status === "running") return "is running";
  if (status === "passed") return tests ? `passed ${plural(tests.passed, "test")}` : "passed";
  if (status === "failed" && tests?.failed) {
    const rest = check.stoppedEarly ? ", and stopped without running the others" : "";
    return `failed ${tests.failed} of ${plural(tests.passed + tests.failed, "test")}${rest}`;
  }
  return note ?? status;
}

/** A check's result, and where it ran if that was elsewhere. */
export function describeEvidence(check: Check, run: Run): string {
  return describeCheck(check, run) + (check.worker ? `, on the worker ${check.worker}` : "");
}

function failedChecks(run: Run): Reason[] {
  return run.project.checks.flatMap(({ name }): Reason[] => {
    const check = latestCheck(run, headClaim(run)?.id ?? null, name);
    if (isMet(run, check)) return [];
    const state = check ? describeCheck(check) : "has not run";
    const aside = check?.claim && failsAsBefore(run, check) ? " What fails there fails on the base too." : "";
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

function weakenedChecks(run: Run): Reason[] {
  const found = weakenings(run);
  return found.length > 0 ? [{ code: "checks-weakened", detail: found.map(({ detail }) => detail).join(" ") }] : [];
}

function missingVerdict(run: Run): Reason[] {
  if (headVerdicts(run).length > 0) return [];
  const older = run.verdicts.findLast(({ task }) => !isPlanned(run) || !task);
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

function openBlockers(run: Run): Reason[] {
  return run.messages
    .filter((message) => message.blocker !== null && isOpen(message))
    .map(({ from, blocker }) => ({ code: "blocker-open", detail: `${from} is blocked: ${blocker}` }));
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
  const stage = stageOf(run);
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
  if (task.origin !== "goal") return `${task.id} ${describeTask(run, task).replace(/\.$/, "")}.`;
  if (task.blocked !== null) return `The task of ${task.seat} has failed: ${task.blocked}`;
  if (run.question) return "The question is not answered yet.";
  if (headClaim(run)?.returnedBy === "conflict")
    return `${task.seat} has yet to resolve the conflicts with ${run.target}.`;
  return `The task of ${task.seat} is ${headClaim(run) ? "claimed, but not proved" : "not claimed yet"}.`;
}
