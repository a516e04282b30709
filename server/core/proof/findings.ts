// The findings on a claim: those stored with it, and those that are read off the results of its checks.

import type { Claim } from "../model/evidence";
import type { Finding, Needs, Ruling, Seen } from "../model/finding";
import type { Run } from "../model/run";
import { checkBefore, comparisonsOf } from "./base-tests";
import { checksOf } from "./claim-state";
import { testsAddedByExam, weighedForExam } from "./exam";
import { identified } from "./finding-id";
import { headClaim } from "./head";
import { unnoticedChanges } from "./mutation";
import { type Evidence, failsAsBefore, isMet, isPending, latestCheck } from "./standing";
import { testFindings } from "./test-findings";
import { ran } from "./test-results";

/** These read results that can change, as when a check is run again. Those that read a diff are in server/proof. */
const RESULT_PROVERS: ((run: Evidence, claim: Claim) => Seen[])[] = [
  testFindings,
  fewerTests,
  unreportedFailures,
  undoneTasks,
  unnoticedChanges,
];

const GRAVEST_FIRST: Needs[] = ["owner", "oracle", "nobody"];

/** Every rule and view asks for these after each change, and a list of checks is never changed in place. */
const known = new WeakMap<Claim, { of: Evidence; findings: Finding[] }>();

export function findingsOn(run: Evidence, claim: Claim): Finding[] {
  const last = known.get(claim);
  if (last?.of.checks === run.checks && last.of.project === run.project) return last.findings;
  const results =
    claim.scope === "merge"
      ? []
      : identified(
          RESULT_PROVERS.flatMap((prover) => prover(run, claim)).map((seen) => weighedForExam(run, claim, seen)),
        );
  const stored = claim.findings.filter(({ id }) => !results.some((result) => result.id === id));
  const findings = [...stored.map((finding) => weighed(run, claim, finding)), ...results].sort(
    (a, b) => GRAVEST_FIRST.indexOf(a.needs) - GRAVEST_FIRST.indexOf(b.needs),
  );
  known.set(claim, { of: { project: run.project, checks: run.checks, claims: [] }, findings });
  return findings;
}

/** That a moved file or a new configuration drops no test is shown by the count of tests. With no count, someone must look. */
function weighed(run: Evidence, claim: Claim, finding: Finding): Finding {
  if (finding.needs !== "nobody") return finding;
  const compared = comparisonsOf(run, claim);
  if (compared.length === 0 || compared.some(({ own }) => own.tests)) return finding;
  if (finding.kind === "not-proved") return { ...finding, needs: "oracle" };
  const words = (text: string | null): string[] => text?.match(/[^\s;&]+/g) ?? [];
  const mayDropTests =
    (finding.kind === "check-file-changed" &&
      finding.role !== "lint" &&
      (finding.role !== "script" || finding.lost.some((line) => !/^set -\w+$/.test(line)))) ||
    (finding.kind === "manifest-changed" &&
      (finding.part !== "script" || words(finding.before).some((word) => !words(finding.after).includes(word))));
  return mayDropTests ? { ...finding, needs: "owner" } : finding;
}

export function isAccepted(run: Run, { id }: Finding): boolean {
  return run.acceptedFindings.some((accepted) => accepted.id === id);
}

/** The latest ruling on it. That lasts from claim to claim, for as long as the finding is unchanged. */
export function rulingOn(run: Run, { id, needs }: Finding): (Ruling & { by: string }) | undefined {
  const verdict = run.verdicts.findLast(({ rulings }) => rulings.some(({ finding }) => finding === id));
  const ruling = verdict?.rulings.find(({ finding }) => finding === id);
  return needs === "oracle" && verdict && ruling ? { ...ruling, by: verdict.seat } : undefined;
}

/** Those that hold the work back: the owner has not accepted them, and no oracle has ruled them intended. */
export function openFindings(run: Run, claim = headClaim(run)): Finding[] {
  return (claim ? findingsOn(run, claim) : []).filter(
    (finding) =>
      finding.needs !== "nobody" && !isAccepted(run, finding) && rulingOn(run, finding)?.ruling !== "intended",
  );
}

/** A new configuration may drop old tests while new ones make up the number, so then the new ones count on top. */
function fewerTests(run: Evidence, claim: Claim): Seen[] {
  const gone = claim.findings.filter(({ kind }) => kind === "test-gone").length;
  const owns = run.project.checks.flatMap(({ name }) => latestCheck(run, claim.id, name) ?? []);
  const { merged = 0 } = claim.testSide ?? {};
  const isOnlyCount = owns.filter(({ tests }) => tests).length === 1;
  const added = isOnlyCount ? (claim.testSide?.added ?? 0) : 0;
  return owns.flatMap((own): Seen[] => {
    const onBase = checkBefore(run, claim, own)?.tests;
    // A check that has failed anew holds the work back by itself, and may have stopped half-way.
    if (!onBase || (own.status !== "passed" && !failsAsBefore(run, own))) return [];
    const [before, after] = [ran(onBase) + testsAddedByExam(run, claim, own.name), own.tests && ran(own.tests)];
    const place = { needs: "owner", path: null, line: null } as const;
    if ((after ?? 0) >= before + added - merged - gone) return [];
    return [
      { kind: "fewer-tests", ...place, check: own.name, before, after, added: (after ?? 0) < before ? 0 : added },
    ];
  });
}

/** Something has swallowed the runner's exit code. */
function unreportedFailures(run: Evidence, claim: Claim): Seen[] {
  return run.project.checks.flatMap(({ name }): Seen[] => {
    const own = latestCheck(run, claim.id, name);
    if (own?.status !== "passed" || !own.tests?.failed) return [];
    // Tests of a test runner print failures on purpose.
    const base = checkBefore(run, claim, own);
    if (
      base?.status === "passed"
        ? base.tests?.failed
        : own.tests.failed < (base?.tests?.failed ?? 0) && own.failures.length === 0
    )
      return [];
    return [
      { kind: "failures-unreported", needs: "owner", path: null, line: null, check: name, failed: own.tests.failed },
    ];
  });
}

function undoneTasks(run: Evidence, claim: Claim): Seen[] {
  return (claim.scope === "run" ? checksOf(run, claim) : [])
    .filter((check) => check.kind === "verify" && !isPending(check) && !isMet(run, check))
    .map(({ name }) => ({ kind: "verify-undone", needs: "owner", path: null, line: null, check: name }));
}
