// Which checks a claim's mutants are tried on and for how long, and what their survivors come to.

import type { Check, Claim } from "../model/evidence";
import type { Seen } from "../model/finding";
import { MUTATION_BUDGET } from "../model/mutation";
import type { Project } from "../model/project";
import { plural } from "../text";
import { checksOf } from "./claim-state";
import { type Evidence, failsAsBefore, isExcusable, isPending } from "./standing";
import { runsTests } from "./test-results";

export function mutationOf(run: Evidence, claim: Claim): Check | undefined {
  return run.checks.findLast((check) => check.kind === "mutation" && check.claim === claim.id);
}

export function durationOf({ startedAt, endedAt }: Check): number {
  return startedAt && endedAt ? Date.parse(endedAt) - Date.parse(startedAt) : 0;
}

/** The claim's checks that could notice a mutant, the quickest first. */
export function testsFor(run: Evidence, claim: Claim): Check[] {
  return checksOf(run, claim)
    .filter((check) => check.status === "passed" || isExcusable(check))
    .filter((check) => (check.kind === "verify" ? check.tests !== null : runsTests(run.project, check)))
    .sort((a, b) => durationOf(a) - durationOf(b));
}

/** `roundMs` is how long one run of the tests takes, and `cap` the most seconds that this machine gives. */
export function budgetMs({ mutation }: Project, roundMs: number, cap: number | null): number {
  const { timesTheChecks, leastSeconds, mostSeconds } = MUTATION_BUDGET;
  const usual = Math.min(mostSeconds, Math.max(leastSeconds, (timesTheChecks * roundMs) / 1000));
  return 1000 * Math.min(mutation?.seconds ?? usual, cap ?? Infinity);
}

/** Whether a check did worse than it did on the claim, where it may have failed in tests that are excused. */
export function doesWorse(project: Project, own: Check, tried: Check): boolean {
  const before = { project, claims: [], checks: [{ ...own, kind: "check" as const, claim: null }] };
  return tried.status !== "passed" && !failsAsBefore(before, { ...tried, kind: "check" });
}

/** Where survivors block, so does a change of which no mutant could be tried. */
export function unnoticedChanges(run: Evidence, claim: Claim): Seen[] {
  const [check, block] = [mutationOf(run, claim), run.project.mutation?.block];
  const needs = block ? "oracle" : "nobody";
  const { survivors = [], noticed = 0, total } = check?.mutation ?? {};
  if (block && total !== 0 && noticed + survivors.length === 0 && isOver(check))
    return [{ kind: "not-proved", needs, path: null, line: null, why: "not-mutated", name: "", version: claim.commit }];
  return survivors.map((survivor) => ({ kind: "unnoticed-change", needs, ...survivor }));
}

/** One that was cancelled goes on if its claim stands again. */
export function isOver(check: Check | undefined): boolean {
  return check !== undefined && !isPending(check) && check.status !== "cancelled";
}

/** To follow "Mutants": "tried: 4 of 12, and 1 survived". */
export function describeMutation(check: Check): string {
  if (!check.mutation || check.status === "not-needed") return `were not tried: ${check.note}`;
  const { total, noticed, unconfirmed, unbuilt, survivors } = check.mutation;
  const tried = noticed + survivors.length + (isPending(check) ? unconfirmed : 0);
  const result = tried > 0 ? `, and ${survivors.length || "none"} survived` : "";
  const asides = [
    unbuilt > 0 && `${plural(unbuilt, "other")} did not compile`,
    check.status === "cancelled" ? "the rest were called off" : check.note,
  ].filter(Boolean);
  const aside = asides.length > 0 ? ` (${asides.join("; ")})` : "";
  return `tried${isPending(check) ? " so far" : ""}: ${tried} of ${total}${result}${aside}`;
}

export function mutationLines(run: Evidence, claim: Claim): string[] {
  const check = mutationOf(run, claim);
  const where = check?.worker ? `, on the worker ${check.worker}` : "";
  return check ? [`Mutants of the changed lines ${describeMutation(check)}${where}.`] : [];
}
