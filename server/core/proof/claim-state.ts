// Where one claim stands, read off its checks and verdicts. The claims of every kind of task go through these steps.

import type { Check, Claim, Verdict } from "../model/evidence";
import { lookupBy } from "../model/lookup";
import type { Run, Seat } from "../model/run";
import type { Task } from "../model/task";
import { ancestorsOf, taskOf } from "../workflow/graph";
import { awaitsExam, checkWithoutExam, openDispute } from "./exam";
import {
  checkOnBase,
  checksByClaim,
  type Evidence,
  failsAsBefore,
  isMet,
  isPending,
  latestCheck,
  rejects,
} from "./standing";

const verdictsByClaim = lookupBy<Verdict>(({ claim }) => claim);

/** The claim at the tip of the run's branch, on which the merge queue builds. */
export function lastMerged(run: Run): Claim | undefined {
  return run.claims.findLast(({ merged, past }) => merged && !past);
}

/** The commit against which a claim's own changes show. */
export function diffBaseOf(run: Run, claim: Claim): string {
  return run.claims.find(({ id }) => id === claim.after)?.commit ?? claim.base ?? run.base;
}

/** The task of a claim or, for a merge, all the tasks of its batch. */
export function tasksIn(claim: Claim): string {
  return [...claim.batch, claim].map(({ task }) => task).join(", ");
}

export function verifyName(task: string): string {
  return `verify ${task}`;
}

/** The latest run of each of a claim's checks and Verify commands. */
export function checksOf(run: Evidence, claim: Claim): Check[] {
  const own = checksByClaim(run.checks, claim.id).filter(({ kind }) => kind === "check" || kind === "verify");
  return [...new Map(own.map((check) => [check.name, check])).values()];
}

/**
 * A task must pass its own Verify commands, and break nothing that held before it. Only the Verify commands of a task
 * that it builds on may give way, since changing that work may be what it is for. The owner must then accept that.
 */
export function isRequired(run: Run, claim: Claim, check: Check): boolean {
  const task = taskOf(run, claim.task);
  // The owner may have taken a check out of the project since it ran.
  if (check.kind === "check" && !run.project.checks.some(({ name }) => name === check.name)) return false;
  if (claim.scope === "run") return check.kind === "check" || !mayGiveWay(run, check);
  if (!task || check.name === verifyName(task.id)) return true;
  if (check.kind === "verify" && [...ancestorsOf(run, task)].some((id) => check.name === verifyName(id))) return false;
  const before = claim.after ? latestCheck(run, claim.after, check.name) : checkOnBase(run, check);
  return !before || (before.status !== "failed" && before.status !== "timed-out") || isMet(run, before);
}

/** For a Verify command on the whole: a task that writes builds on its task, or the owner has accepted that it fails. */
function mayGiveWay(run: Run, { name }: Check): boolean {
  const isBuiltOn = (task: Task): boolean =>
    task.type === "write" && !task.dropped && [...ancestorsOf(run, task)].some((id) => verifyName(id) === name);
  const isAccepted = run.acceptedFindings.some((finding) => finding.kind === "verify-undone" && finding.check === name);
  return isAccepted || run.tasks.some(isBuiltOn);
}

export function failuresOf(run: Run, claim: Claim): Check[] {
  return checksOf(run, claim).filter(
    (check) => !isPending(check) && !isMet(run, check) && isRequired(run, claim, check),
  );
}

/**
 * It breaks nothing, but leaves tests failing that failed on the base.
 * A claim that changes nothing has done no work that old failures could hold up, so it is refused like any other.
 */
export function leavesOldFailures(run: Run, claim: Claim): boolean {
  if (claim.scope !== "run" || claim.commit === run.base || checksOf(run, claim).some(isPending)) return false;
  const failed = failuresOf(run, claim);
  return failed.length > 0 && failed.every((check) => failsAsBefore(run, check));
}

/** Each reviewer's last word on it. */
export function verdictsOn(run: Run, claim: Claim): Verdict[] {
  return lastWords(run, verdictsByClaim(run.verdicts, claim.id));
}

/** The seats of one agent are one reviewer. */
export function lastWords(run: Run, verdicts: Verdict[]): Verdict[] {
  const agentOf = (verdict: Verdict): string | undefined => run.seats.find(({ id }) => id === verdict.seat)?.agent;
  return [...new Map(verdicts.map((verdict) => [agentOf(verdict), verdict])).values()];
}

export function hasJudged(run: Run, seat: Seat, claim: string | null): boolean {
  return verdictsByClaim(run.verdicts, claim).some((verdict) => verdict.seat === seat.id && isFinal(run, verdict));
}

/** A verdict that would let the work through is not final while it owes a ruling. */
export function isFinal(run: Run, verdict: Verdict): boolean {
  return rejects(verdict) || verdict.unruled.every((id) => run.acceptedFindings.some((accepted) => accepted.id === id));
}

export function checksState(run: Run, claim: Claim): "pending" | "failed" | "met" {
  if (checksOf(run, claim).some((check) => isPending(check) || check.blocked)) return "pending";
  if (awaitsExam(run, claim) || openDispute(run, claim)) return "pending";
  const failures = failuresOf(run, claim);
  if (failures.flatMap((check) => checkWithoutExam(run, check) ?? []).some(isPending)) return "pending";
  if (failures.length > 0) return "failed";
  // The oracle is told how the base's tests and the new ones did, but a failure does not wait for that.
  const own = checksByClaim(run.checks, claim.id).filter(
    ({ seat, kind }) => !seat && kind !== "mutation" && kind !== "other-tests",
  );
  return own.some(isPending) ? "pending" : "met";
}

/** A merge is only checked, since its work has been reviewed. A batch that fails is nobody's fault until it is halved. */
export function phaseOfClaim(run: Run, claim: Claim): "checking" | "merging" | "review" | "refused" | "proved" {
  const [checks, verdicts] = [checksState(run, claim), verdictsOn(run, claim)];
  if (checks === "pending") return claim.scope === "merge" ? "merging" : "checking";
  if (checks === "failed" && claim.batch.length > 0) return "merging";
  if (checks === "failed" || verdicts.some(rejects)) return "refused";
  if (verdicts.some(({ provisional }) => provisional)) return "review";
  return claim.scope === "merge" || verdicts.some((verdict) => isFinal(run, verdict)) ? "proved" : "review";
}
