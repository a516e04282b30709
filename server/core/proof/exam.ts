// Where a run's exam stands, and what it says of a claim.

import type { Check, Claim } from "../model/evidence";
import type { Dispute, Exam } from "../model/exam";
import type { Seen } from "../model/finding";
import type { Run } from "../model/run";
import { judgeTrial } from "./new-tests";
import { type Evidence, isMet, isPending, latestCheck } from "./standing";
import { testNamed } from "./test-names";
import { ran, runsTests } from "./test-results";

/** `refused` has not gone back to the examiner yet. */
export type ExamStage = "none" | "writing" | "checking" | "refused" | "accepted" | "waived";

/** Oldest first, without those that have landed. */
export function examsOf(run: Run): Exam[] {
  return run.exams.filter(({ past }) => !past);
}

export function examStage(run: Run): ExamStage {
  if (!run.team.examiner) return "none";
  if (run.examWaived) return "waived";
  const exam = examsOf(run).at(-1);
  return !exam || exam.returnedBy ? "writing" : resultOnBase(run, exam);
}

export function isExamSettled(run: Run): boolean {
  return ["none", "accepted", "waived"].includes(examStage(run));
}

export function acceptedExam(run: Run): Exam | undefined {
  return examStage(run) === "accepted" ? examsOf(run).at(-1) : undefined;
}

/** The latest run of each check on the base with the exam, and on the base alone. */
export function examTrials(run: Evidence, id: string): { trial: Check; base: Check | undefined }[] {
  const own = run.checks.filter(({ kind, claim }) => kind === "exam" && claim === id);
  const at = run.exams?.find((exam) => exam.id === id)?.base;
  return [...new Map(own.map((check) => [check.name, check])).values()].map((trial) => ({
    trial,
    base: run.checks.findLast(
      ({ kind, claim, name, commit }) => kind === "check" && claim === null && name === trial.name && commit === at,
    ),
  }));
}

/** The checks that run tests, and to which the exam adds a failure on the base. */
export function checksFailedBy(run: Run, exam: Exam): string[] {
  return examTrials(run, exam.id).flatMap(({ trial, base }) =>
    runsTests(run.project, trial) && judgeTrial(trial, base)[0] === "failed" ? trial.name : [],
  );
}

export function resultOnBase(run: Run, exam: Exam): "checking" | "refused" | "accepted" {
  if (examTrials(run, exam.id).some(({ trial, base }) => isPending(trial) || (base && isPending(base))))
    return "checking";
  return checksFailedBy(run, exam).length > 0 ? "accepted" : "refused";
}

/** How many more tests this check must run on a claim for holding the exam. */
export function testsAddedByExam(run: Evidence, claim: Claim, check: string): number {
  const { trial, base } = examTrials(run, claim.exam?.id ?? "").find(({ trial }) => trial.name === check) ?? {};
  return trial?.tests && base?.tests ? Math.max(0, ran(trial.tests) - ran(base.tests)) : 0;
}

export function examOf(run: Run, claim: Claim): Exam | undefined {
  return run.exams.find(({ id }) => id === claim.exam?.id);
}

/** The builder's own commit, which holds no acceptance test. */
export function workOf(claim: Claim): string {
  return claim.exam?.work ?? claim.commit;
}

/** Its commit does not hold the exam as that now stands, or there is none to hold yet. */
export function awaitsExam(run: Run, claim: Claim): boolean {
  if (!run.team.examiner || claim.past) return false;
  return !isExamSettled(run) || claim.exam?.id !== (acceptedExam(run)?.id ?? null);
}

/** A check that has failed is run again on the builder's own commit. That tells whose tests fail, and gives output that the builder may read. */
export function checkWithoutExam(run: Run, { claim, name }: Check): Check | undefined {
  return run.checks.findLast((check) => check.kind === "without-exam" && check.claim === claim && check.name === name);
}

/** Stands for the failures of a check whose output names no test, as when the exam does not compile. */
export function unnamedFailure(check: string): string {
  return `the check "${check}"`;
}

/** What fails on a claim only with the exam. A test goes by the name in its source, since a runner adds its inputs. */
export function examFailures(run: Run, claim: Claim): string[] {
  const tests = examOf(run, claim)?.tests.map((test) => ({ test, path: null }));
  const names = run.project.checks.flatMap(({ name }) => {
    const check = latestCheck(run, claim.id, name);
    const own = check && checkWithoutExam(run, check);
    if (!tests || !check || !own || isMet(run, check) || isPending(check) || isPending(own)) return [];
    const failures = check.failures.filter((failure) => !own.failures.includes(failure));
    const named = failures.flatMap((failure) =>
      tests.length > 0 ? (testNamed(failure, tests)?.test ?? []) : bare(failure),
    );
    if (named.length > 0) return named;
    return failures.length > 0 || own.status === "passed" ? unnamedFailure(name) : [];
  });
  return [...new Set(names)];
}

function bare(failure: string): string {
  return failure.replace(/\s*[[(].*/, "") || failure;
}

/**
 * An acceptance test that fails with the base's test side passes only by the builder's changes to that, which no oracle
 * can excuse. The builder is told of the finding, so the test goes by its name without the inputs.
 */
export function weighedForExam(run: Evidence, claim: Claim, seen: Seen): Seen {
  const exam = run.exams?.find(({ id }) => id === claim.exam?.id);
  if (!exam || (seen.kind !== "test-changed" && seen.kind !== "test-eased")) return seen;
  if (claim.testSide?.edits.some(({ test }) => test === seen.test)) return seen;
  const tests = exam.tests.map((test) => ({ test, path: null }));
  const test = testNamed(seen.test, tests)?.test;
  return test ? { ...seen, kind: "test-eased", needs: "owner", test } : seen;
}

/** A dispute is heard only if its test does fail on the claim that brings it. */
export function openDispute(run: Run, claim: Claim): Dispute | undefined {
  const { dispute } = claim;
  if (!dispute || dispute.ruling || claim.returnedBy || awaitsExam(run, claim)) return undefined;
  if (run.checks.some((check) => check.claim === claim.id && !check.seat && isPending(check))) return undefined;
  return examFailures(run, claim).includes(dispute.test) ? dispute : undefined;
}

/** Oldest first, without those of work that has landed. */
export function ruledDisputes(run: Run): Dispute[] {
  return run.claims.flatMap(({ dispute, past }) => (dispute?.ruling && !past ? dispute : []));
}
