// Where each task of a plan stands, read off its claims, checks and verdicts.

import type { Check, Claim, Verdict } from "../model/evidence";
import type { Run } from "../model/run";
import type { Task } from "../model/task";
import { checkOnBase, isMet, isPending, latestCheck, rejects } from "../proof/standing";

export type Phase =
  /** Not started: for its dependencies, for the owner, for the chief, or for a free place. */
  | "waiting"
  | "decision"
  | "unassigned"
  | "ready"
  | "working"
  | "checking"
  | "review"
  /** Its proof has failed, and it has not gone back yet. */
  | "refused"
  /** Proved on its own. A write task waits in the merge queue, and is `merging` while its merge is checked. */
  | "proved"
  | "merging"
  | "blocked"
  | "done"
  | "dropped";

export function isSettled(task: Task): boolean {
  return task.done !== null || task.dropped;
}

export function taskOf(run: Run, id: string | null): Task | undefined {
  return run.tasks.find((task) => task.id === id);
}

/** The dependencies that are still open. */
export function waitsFor(run: Run, task: Task): string[] {
  return task.dependsOn.filter((id) => !run.tasks.some((other) => other.id === id && isSettled(other)));
}

/** All that it depends on, however indirectly. */
export function ancestorsOf(run: Run, task: Task): Set<string> {
  const found = new Set(task.dependsOn);
  for (const id of found) for (const next of taskOf(run, id)?.dependsOn ?? []) found.add(next);
  return found;
}

/** Its latest claim, unless that has been sent back. */
export function standingClaim(run: Run, task: Task): Claim | undefined {
  const claim = run.claims.findLast((each) => each.task === task.id && !each.past);
  return claim?.returnedBy ? undefined : claim;
}

/** The claim at the tip of the run's branch, on which the merge queue builds. */
export function lastMerged(run: Run): Claim | undefined {
  return run.claims.findLast(({ merged, past }) => merged && !past);
}

/** The commit against which a claim's own changes show. */
export function startOf(run: Run, claim: Claim): string {
  return run.claims.find(({ id }) => id === claim.after)?.commit ?? claim.base ?? run.base;
}

/** Without a worker, Muster claims the head commit for the task, runs its Verify commands, and has that reviewed. */
export function hasWorker(run: Run, { type, agent, verify }: Task): boolean {
  return run.team.agents[agent]?.mode !== "oracle" && !(type === "verify" && verify);
}

export function verifyName(task: string): string {
  return `verify ${task}`;
}

/** The latest run of each of a claim's checks and Verify commands. */
export function checksOf(run: Run, claim: Claim): Check[] {
  const own = run.checks.filter((check) => check.claim === claim.id && ["check", "verify"].includes(check.kind));
  return [...new Map(own.map((check) => [check.name, check])).values()];
}

/**
 * A task must pass its own Verify commands, and break nothing that held before it. Only the Verify commands of a task
 * that it builds on may give way, since changing that work may be what it is for. The owner must then accept that.
 */
export function isRequired(run: Run, claim: Claim, check: Check): boolean {
  const task = taskOf(run, claim.task);
  if (claim.scope === "run") return check.kind === "check";
  if (!task || check.name === verifyName(task.id)) return true;
  if (check.kind === "verify" && [...ancestorsOf(run, task)].some((id) => check.name === verifyName(id))) return false;
  const before = claim.after ? latestCheck(run, claim.after, check.name) : checkOnBase(run, check);
  return !before || (before.status !== "failed" && before.status !== "timed-out") || isMet(run, before);
}

export function failuresOf(run: Run, claim: Claim): Check[] {
  return checksOf(run, claim).filter(
    (check) => !isPending(check) && !isMet(run, check) && isRequired(run, claim, check),
  );
}

export function verdictOn(run: Run, claim: Claim): Verdict | undefined {
  return run.verdicts.findLast((verdict) => verdict.claim === claim.id);
}

export function phaseOf(run: Run, task: Task): Phase {
  if (isSettled(task)) return task.dropped ? "dropped" : "done";
  if (task.blocked !== null) return "blocked";
  if (waitsFor(run, task).length > 0) return "waiting";
  if (task.type === "decision") return "decision";
  const claim = standingClaim(run, task);
  if (!claim) return task.seat ? "working" : task.handed ? "ready" : "unassigned";
  if (checksOf(run, claim).some((check) => isPending(check) || check.blocked))
    return claim.scope === "merge" ? "merging" : "checking";
  if (failuresOf(run, claim).length > 0) return "refused";
  if (claim.scope === "merge") return "proved";
  const verdict = verdictOn(run, claim);
  return verdict ? (rejects(verdict) ? "refused" : "proved") : "review";
}

/** Rounds of rework among these claims since the owner last sent one back. A conflict or an old failure is nobody's fault, so it is none. */
export function roundsAmong(claims: Claim[]): number {
  const since = claims.findLastIndex((claim) => claim.returnedBy === "owner") + 1;
  return claims.slice(since).filter(({ returnedBy, free }) => returnedBy && returnedBy !== "conflict" && !free).length;
}

export function roundsOf(run: Run, task: string): number {
  return roundsAmong(run.claims.filter((claim) => claim.task === task));
}

/** Refused, with no round of rework left. */
export function isSpent(run: Run, task: Task): boolean {
  return phaseOf(run, task) === "refused" && roundsOf(run, task.id) >= run.team.limits.rounds;
}

/** How many more tasks may start. One that waits for the owner holds no place. */
export function freePlaces(run: Run): number {
  const active = run.tasks.filter(
    (task) => task.seat && !isSettled(task) && task.blocked === null && !isSpent(run, task),
  );
  return (run.team.limits.parallel ?? Infinity) - active.length;
}

/** The proved write task whose turn it is; none while a merge is being checked. */
export function nextToMerge(run: Run): Task | undefined {
  const tip = lastMerged(run)?.id ?? null;
  const queue = run.tasks
    .filter((task) => task.type === "write" && ["proved", "merging"].includes(phaseOf(run, task)))
    .flatMap((task) => [standingClaim(run, task)].flatMap((claim) => (claim ? [{ task, claim }] : [])))
    .sort((a, b) => run.claims.indexOf(a.claim) - run.claims.indexOf(b.claim));
  const front = queue.find(({ claim }) => claim.scope === "merge" && claim.after === tip) ?? queue[0];
  return front && phaseOf(run, front.task) === "proved" ? front.task : undefined;
}

/** Where a task stands, to follow its id: "waits for T001". */
export function describeTask(run: Run, task: Task): string {
  const claim = standingClaim(run, task);
  const failed = claim ? failuresOf(run, claim).map(({ name }) => `"${name}"`) : [];
  const words: Record<Phase, string> = {
    waiting: `waits for ${waitsFor(run, task).join(", ")}`,
    decision: "waits for the owner's decision",
    unassigned: "waits to be handed out",
    ready: "waits for a free place",
    working: `is not claimed yet${lastReturn(run, task)}`,
    checking: "is being checked",
    review: "waits for its review",
    refused:
      failed.length > 0
        ? `failed ${failed.join(", ")}${claim?.scope === "merge" ? " once merged" : ""}`
        : "failed its review",
    proved: "waits in the merge queue",
    merging: "is being checked on top of the tasks before it",
    blocked: `is blocked: ${task.blocked}`,
    done: "is complete",
    dropped: "was dropped by the owner",
  };
  return words[phaseOf(run, task)];
}

export const RETURNED = {
  checks: "the checks failed",
  oracle: "the review failed",
  owner: "the owner wants more",
  conflict: "it conflicts with the completed tasks",
} as const;

function lastReturn(run: Run, task: Task): string {
  const claim = run.claims.findLast((each) => each.task === task.id);
  if (!claim?.returnedBy) return "";
  const merged = claim.scope === "merge" && claim.returnedBy === "checks" ? " on top of the tasks before it" : "";
  return `; its last claim went back because ${RETURNED[claim.returnedBy]}${merged}`;
}
