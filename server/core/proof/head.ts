// The commit that a run puts forward, and the checks and verdicts on it.

import type { Check, Claim, Verdict } from "../model/evidence";
import type { Run } from "../model/run";
import { leadingAttempt, standingClaim } from "../workflow/attempts";
import { goalTask } from "../workflow/graph";
import { lastWords } from "./claim-state";
import { isMet, latestCheck } from "./standing";
import { onlyBuilds } from "./suites";

/** The latest claim on the run's branch: of the goal's leading attempt, or of a part that was merged since. */
export function headClaim(run: Run): Claim | undefined {
  const { number } = leadingAttempt(run, goalTask(run));
  return run.claims.findLast(
    ({ scope, attempt, merged, past }) => (merged || (scope === "run" && attempt === number)) && !past,
  );
}

/** The head claim, if it is of the whole run and has not been sent back. */
export function finalClaim(run: Run): Claim | undefined {
  return standingClaim(run, goalTask(run));
}

export function headCommit(run: Run): string {
  return headClaim(run)?.commit ?? run.base;
}

export function headChecks(run: Run): (Check | undefined)[] {
  const claim = headClaim(run)?.id ?? null;
  return run.project.checks.map(({ name }) => latestCheck(run, claim, name));
}

export function checksPass(run: Run): boolean {
  return headChecks(run).every((check) => isMet(run, check));
}

/** Each reviewer's last word on the head commit. An author's word does not count. */
export function headVerdicts(run: Run): Verdict[] {
  const authors = new Set(run.claims.map((claim) => claim.seat));
  const whole = new Set(run.claims.flatMap(({ id, scope }) => (scope === "run" ? [id] : [])));
  const [head, since] = [headCommit(run), run.followUps.at(-1)?.at ?? ""];
  const given = run.verdicts.filter(
    ({ seat, claim, commit, at }) => commit === head && whole.has(claim) && !authors.has(seat) && at >= since,
  );
  return lastWords(run, given);
}

/** The checks that wait for the owner's acceptance. */
export function proposal(run: Run): Claim["proposes"] {
  return run.project.checks.length === 0 || onlyBuilds(run.project) ? (headClaim(run)?.proposes ?? null) : null;
}
