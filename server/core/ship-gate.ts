// The ship gate: what the evidence says about a run's head commit.

import { describeMeter, levelOf, meters } from "./budget";
import type { Check, Claim, Message, Run, Task, Verdict, Weakening } from "./run";
import { isExcused, isFlaky, isMet, latestCheck } from "./standing";
import { plural, short } from "./text";

export type ReasonCode =
  "check-failed" | "no-checks" | "checks-weakened" | "no-verdict" | "verdict-fail" | "blocker-open" | "task-open";

export type Reason = { code: ReasonCode; detail: string };

export type Outcome = "ship" | "no-ship" | "answered" | "stopped";

/** Why a run may not ship; empty when it may. */
export function shipGate(run: Run): Reason[] {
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

/** Null while the run goes on. */
export function outcome(run: Run): Outcome | null {
  if (!run.endedAt) return null;
  if (run.stopped && !run.landed && !isOverridden(run)) return "stopped";
  return ships(run) ? "ship" : "no-ship";
}

export function headClaim(run: Run): Claim | undefined {
  return run.claims.at(-1);
}

export function headCommit(run: Run): string {
  return headClaim(run)?.commit ?? run.base;
}

export function headChecks(run: Run): (Check | undefined)[] {
  return run.project.checks.map(({ name }) => latestCheck(run, headClaim(run)?.id ?? null, name));
}

export function isPending(check: Check): boolean {
  return check.status === "queued" || check.status === "running";
}

export function checksPass(run: Run): boolean {
  return headChecks(run).every((check) => isMet(run, check));
}

/** Each reviewer's last word on the head commit. An author's word does not count. */
export function headVerdicts(run: Run): Verdict[] {
  const authors = new Set(run.claims.map((claim) => claim.seat));
  const given = run.verdicts.filter((verdict) => verdict.commit === headCommit(run) && !authors.has(verdict.seat));
  return [...new Map(given.map((verdict) => [verdict.seat, verdict])).values()];
}

export function rejects(verdict: Verdict): boolean {
  return verdict.result === "FAIL" || verdict.blocking.length > 0;
}

export function isComplete(run: Run, task: Task): boolean {
  const claim = headClaim(run);
  const verdicts = headVerdicts(run);
  const proved = checksPass(run) && verdicts.length > 0 && !verdicts.some(rejects);
  return claim?.task === task.id && claim.returnedBy !== "owner" && proved;
}

/** The checks that wait for the owner's acceptance. */
export function proposal(run: Run): Claim["proposes"] {
  return run.project.checks.length === 0 ? (headClaim(run)?.proposes ?? null) : null;
}

export function isOpen(message: Message): boolean {
  return (message.ask !== null || message.blocker !== null) && message.answer === null;
}

/** How the head commit weakens the checks, less what the owner has accepted. */
export function weakenings(run: Run): Weakening[] {
  const claim = headClaim(run);
  if (!claim) return [];
  const fewer = run.project.checks.flatMap(({ name }) => fewerTests(run, claim, name));
  return [...claim.weakenings, ...fewer].filter(({ detail }) => !run.accepted.includes(detail));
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
export function describeCheck(check: Check, run?: Run): string {
  if (run && isExcused(run, check)) return `failed only ${plural(check.failures.length, "excused test")}`;
  if (run && isFlaky(run, check)) return `${describeCheck(check)}, but is flaky: it failed before on the same commit`;
  const { status, tests, note } = check;
  if (status === "queued") return "is waiting to run";
  if (status === "running") return "is running";
  if (status === "passed") return tests ? `passed ${plural(tests.passed, "test")}` : "passed";
  if (status === "failed" && tests?.failed) {
    return `failed ${tests.failed} of ${plural(tests.passed + tests.failed, "test")}`;
  }
  return note ?? status;
}

function failedChecks(run: Run): Reason[] {
  return run.project.checks.flatMap(({ name }): Reason[] => {
    const check = latestCheck(run, headClaim(run)?.id ?? null, name);
    if (isMet(run, check)) return [];
    const state = check ? describeCheck(check) : "has not run";
    return [{ code: "check-failed", detail: `On ${short(headCommit(run))}, the check "${name}" ${state}.` }];
  });
}

function noChecks(run: Run): Reason[] {
  if (run.project.checks.length > 0) return [];
  const aside = proposal(run) ? " The team proposes some, which count once the owner accepts them." : "";
  return [{ code: "no-checks", detail: `The project has no check, so Muster can prove nothing.${aside}` }];
}

function weakenedChecks(run: Run): Reason[] {
  const found = weakenings(run);
  return found.length > 0 ? [{ code: "checks-weakened", detail: found.map(({ detail }) => detail).join(" ") }] : [];
}

function missingVerdict(run: Run): Reason[] {
  if (headVerdicts(run).length > 0) return [];
  const older = run.verdicts.at(-1);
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
  const troubles = run.seats.flatMap(({ trouble }) => (trouble ? [` ${trouble.cause} ${trouble.fix}`] : [])).join("");
  const limits = meters(run)
    .flatMap((meter) => (levelOf(meter) === "reached" ? [` ${describeMeter(meter)}`] : []))
    .join("");
  return run.tasks
    .filter((task) => !isComplete(run, task))
    .map((task) => {
      const state = headClaim(run) ? "claimed, but not proved" : "not claimed yet";
      return { code: "task-open", detail: `The task of ${task.seat} is ${state}.${troubles}${limits}` };
    });
}
