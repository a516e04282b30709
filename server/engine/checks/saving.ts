// Recording a check in its run, and queueing the retry or the trial that its result calls for.

import { heldForOwner } from "../../context/finding-signals";
import { applyChange, type Change } from "../../core/model/change";
import type { Check, Claim } from "../../core/model/evidence";
import type { Finding } from "../../core/model/finding";
import { newSignal, repeatedCheck } from "../../core/model/items";
import type { Run } from "../../core/model/run";
import { comparisonsOf, dueBaseTests, hasResult } from "../../core/proof/base-tests";
import { describeEvidence } from "../../core/proof/check-text";
import { isRequired } from "../../core/proof/claim-state";
import { checkWithoutExam, workOf } from "../../core/proof/exam";
import { openFindings } from "../../core/proof/findings";
import { describeOtherTests } from "../../core/proof/other-tests";
import { type Evidence, failsAsBefore, isMet, isPending } from "../../core/proof/standing";
import { runsTests } from "../../core/proof/test-results";
import { short } from "../../core/text";
import { attemptOfClaim } from "../../core/workflow/attempts";
import { commit, type Engine } from "../engine";

export function saveCheck(engine: Engine, runId: string, check: Check): Promise<Run> {
  return commit(engine, { runId }, (run) => checkSaved(run, check));
}

/** A check that has ended, by being cancelled for one, stays as it ended. */
export function checkSaved(run: Run, check: Check): Change | null {
  if (run.checks.some((stored) => stored.id === check.id && !isPending(stored))) return null;
  const what = check.kind === "setup" ? "The set-up" : `The check "${check.name}"`;
  const subject = run.claims.find(({ id }) => id === check.claim);
  const claim = run.endedAt || subject?.returnedBy ? undefined : subject;
  const again = claim && isDueRetry(run, claim, check) ? [repeatedCheck(check)] : [];
  const text = `${what} ${check.seat ? `for ${check.seat}` : `on ${placeOf(run, check)}`} ${describeEvidence(check, run)}${again.length > 0 ? ", and is run again in case it is flaky" : ""}`;
  const trial =
    claim?.newTests && isDueTrial(run, check)
      ? [repeatedCheck({ ...check, kind: "new-tests", commit: claim.newTests.commit })]
      : [];
  const alone = claim && again.length === 0 ? dueWithoutExam(run, claim, check) : [];
  const checks = [check, ...again, ...alone, ...(subject ? dueBaseTests(run, subject, check) : []), ...trial];
  return {
    event: { type: `check.${check.status}`, check: check.id, text },
    put: {
      checks,
      ...(claim && check.kind === "base-tests" && authorTold(applyChange(run, { put: { checks } }), claim)),
    },
  };
}

function dueWithoutExam(run: Run, claim: Claim, check: Check): Check[] {
  const hasFailed = check.kind === "check" && hasResult(check) && !check.blocked && !isMet(run, check);
  const last = checkWithoutExam(run, check);
  const isDue = claim.exam?.id && hasFailed && (last?.command !== check.command || last.status === "cancelled");
  return isDue ? [repeatedCheck({ ...check, kind: "without-exam", commit: workOf(claim) })] : [];
}

function placeOf(run: Run, check: Check): string {
  const { kind, claim, commit } = check;
  if (kind === "other-tests") return describeOtherTests(run, check);
  if (kind === "exam") return "the base with the acceptance tests";
  if (kind === "without-exam") return "the work without the acceptance tests";
  if (kind === "new-tests") return "the base with the new tests";
  if (kind === "base-tests") return "the claim's code with the base's tests";
  return claim ? short(commit) : "the base";
}

/** The claim's receipt could not name what only this run has shown. Its author may still undo it. */
function authorTold(run: Run, claim: Claim): Change["put"] {
  const isNews = ({ id, needs, kind }: Finding): boolean =>
    needs === "owner" &&
    kind !== "not-proved" &&
    !claim.findings.some((stored) => stored.id === id && stored.needs === "owner");
  const findings = openFindings(run, claim).filter(isNews);
  const isOver = comparisonsOf(run, claim).every(({ old }) => old && !isPending(old));
  if (!isOver || findings.length === 0 || attemptOfClaim(run, claim).seat !== claim.seat) return {};
  const signal = newSignal(
    claim.seat,
    `Claim ${short(claim.commit)} weakens the checks`,
    heldForOwner(claim, findings),
  );
  return { deliveries: [{ ...signal, about: claim.id }] };
}

/** It has failed, not as on the base, and has tries left. */
export function mayBeFlaky(evidence: Evidence, check: Check): boolean {
  if (check.kind !== "check" || check.status !== "failed" || check.blocked || check.sameAs) return false;
  const tries = evidence.checks.filter(
    (c) => c.kind === "check" && c.claim === check.claim && c.name === check.name && !c.blocked,
  );
  const retries = evidence.project.checks.find(({ name }) => name === check.name)?.retries ?? 0;
  return tries.length <= retries && !failsAsBefore(evidence, check);
}

function isDueRetry(run: Run, claim: Claim, check: Check): boolean {
  const isLatest = attemptOfClaim(run, claim).standing === claim;
  return isLatest && mayBeFlaky(run, check) && isRequired(run, claim, check);
}

/** A check that runs tests, once it is met, is also run on the base with the claim's new tests. */
function isDueTrial(run: Run, check: Check): boolean {
  const isTried = run.checks.some(
    ({ kind, claim, name }) => kind === "new-tests" && claim === check.claim && name === check.name,
  );
  return check.kind === "check" && isMet(run, check) && runsTests(run.project, check) && !isTried;
}
