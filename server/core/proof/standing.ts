// Where one piece of evidence stands: whether a check counts as met or was flaky, and whether a verdict refuses.

import type { Check, Verdict } from "../model/evidence";
import { lookupBy } from "../model/lookup";
import type { Run } from "../model/run";

/** All that the standing of a check depends on. */
export type Evidence = Pick<Run, "project" | "claims" | "checks"> & Partial<Pick<Run, "exams">>;

export const checksByClaim = lookupBy<Check>(({ claim }) => claim);

/** The latest run of a check for a claim, or for the base when `claim` is null. */
export function latestCheck(run: Evidence, claim: string | null, name: string): Check | undefined {
  return checksByClaim(run.checks, claim).findLast(
    (check) => (check.kind === "check" || check.kind === "verify") && check.name === name,
  );
}

/** The same check on the base that its claim was made on, which an update or a landing may have replaced since. */
export function checkOnBase(run: Evidence, { claim, name }: Check): Check | undefined {
  const base = run.claims.find(({ id }) => id === claim)?.base;
  const onBase = checksByClaim(run.checks, null).filter((check) => check.kind === "check" && check.name === name);
  return base ? onBase.findLast(({ commit }) => commit === base) : onBase.at(-1);
}

export function isPending(check: Check): boolean {
  return check.status === "queued" || check.status === "running";
}

export function rejects({ result, blocking }: Pick<Verdict, "blocking"> & { result: string }): boolean {
  return result === "FAIL" || blocking.length > 0;
}

export function isMet(run: Evidence, check: Check | undefined): boolean {
  return check !== undefined && (check.status === "passed" || check.status === "not-needed" || isExcused(run, check));
}

export function excusedIn(run: Evidence, check: string): string[] {
  return run.project.excused.flatMap((excuse) => (excuse.check === check ? excuse.test : []));
}

/** The tests that it names as failed, and that the base did not fail, or failed less often. */
export function newFailures(run: Evidence, check: Check): string[] {
  const old = checkOnBase(run, check)?.failures ?? [];
  const times = (names: string[], name: string): number => names.filter((other) => other === name).length;
  return [...new Set(check.failures)].filter((test) => times(check.failures, test) > times(old, test));
}

/** Whether an excuse could meet it: it names what failed, and has run the other tests. */
export function isExcusable(check: Check): boolean {
  return check.status === "failed" && check.failures.length > 0 && !check.stoppedEarly;
}

/** It failed only by tests that failed on the base too. */
export function failsAsBefore(run: Evidence, check: Check): boolean {
  const base = checkOnBase(run, check);
  if (check.kind !== "check" || !isExcusable(check) || base?.status !== "failed") return false;
  // A failure that the output counts but does not name cannot be told from a new one.
  return (
    newFailures(run, check).length === 0 &&
    (check.tests?.failed ?? 0) <= check.failures.length &&
    (check.tests?.failed ?? 0) <= (base.tests?.failed ?? 0)
  );
}

/** It fails as before, and the owner has excused each of those tests. */
export function isExcused(run: Evidence, check: Check): boolean {
  const excused = excusedIn(run, check.name);
  return check.failures.every((test) => excused.includes(test)) && failsAsBefore(run, check);
}

/** It is met now, and an earlier run on the same commit was not. */
export function isFlaky(run: Evidence, check: Check): boolean {
  const earlier = run.checks.slice(
    0,
    run.checks.findIndex(({ id }) => id === check.id),
  );
  const isSame = (other: Check): boolean =>
    other.kind === "check" && other.name === check.name && other.commit === check.commit;
  const hasFailed = (other: Check): boolean =>
    ["failed", "timed-out"].includes(other.status) && other.startedAt !== null && !isExcused(run, other);
  return isMet(run, check) && earlier.some((other) => isSame(other) && hasFailed(other));
}
