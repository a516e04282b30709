// The exam in words, for the screen, the report and the ship gate.

import type { Claim } from "../model/evidence";
import type { Dispute, Exam } from "../model/exam";
import type { Run } from "../model/run";
import { OWNER } from "../model/team";
import { plural } from "../text";
import {
  checksFailedBy,
  examFailures,
  examOf,
  examStage,
  examsOf,
  examTrials,
  resultOnBase,
  ruledDisputes,
} from "./exam";
import { isMet, isPending, latestCheck } from "./standing";

/** How an exam did before any work. */
export function describeOnBase(run: Run, exam: Exam): string {
  if (exam.faults.length > 0) return exam.faults.join(" ");
  const result = resultOnBase(run, exam);
  if (result === "checking") return "The acceptance tests are being run on the base.";
  if (result === "accepted")
    return `The acceptance tests fail on the base, in the check "${checksFailedBy(run, exam).join('" and "')}".`;
  const isUnrun = examTrials(run, exam.id).some(
    ({ trial }) => !trial.startedAt || trial.status === "timed-out" || trial.status === "cancelled",
  );
  return isUnrun
    ? "The checks did not run to their end on the base with the acceptance tests."
    : "The acceptance tests add no failure to those of the base: they pass without the work, or the checks do not pick up their files.";
}

/** Why the run has no exam that counts. */
export function describeMissingExam(run: Run): string {
  const exam = examsOf(run).at(-1);
  const examiner = `${run.team.examiner}`;
  if (!exam) return `${examiner} has not handed in the acceptance tests.`;
  if (exam.returnedBy === "dispute") return `${examiner} has yet to correct a disputed acceptance test.`;
  if (exam.returnedBy === "owner") return `${examiner} has yet to hand in the acceptance tests again.`;
  return `${examStage(run) === "checking" ? "" : "The exam is refused. "}${describeOnBase(run, exam)}`;
}

export function describeDispute({ test, reason, ruling }: Dispute): string {
  const said = `The builder disputed "${test}": ${reason}`;
  if (!ruling) return said;
  const by = ruling.by === OWNER ? "The owner" : ruling.by;
  return `${said}\n${by} sided with the ${ruling.sidesWith}${ruling.reason ? `: ${ruling.reason}` : "."}`;
}

/** How a claim did in the exam; null if it holds none, or its checks have not shown that. */
export function describeOnClaim(run: Run, claim: Claim): string | null {
  const exam = examOf(run, claim);
  const failures = examFailures(run, claim);
  if (failures.length > 0) return `These acceptance tests fail: ${failures.join("; ")}.`;
  const checks = exam ? checksFailedBy(run, exam).map((name) => latestCheck(run, claim.id, name)) : [];
  if (checks.length === 0 || checks.some((check) => !check || isPending(check))) return null;
  return checks.every((check) => isMet(run, check))
    ? "The acceptance tests pass."
    : "The work fails the checks without the acceptance tests too.";
}

export function examLinesOn(run: Run, claim: Claim): string[] {
  return [
    describeOnClaim(run, claim) ?? [],
    (claim.exam?.replaced ?? []).map(
      (path) =>
        `The builder also changed ${path}. This commit has the examiner's file, and its parent has the builder's.`,
    ),
    claim.dispute ? describeDispute(claim.dispute) : [],
  ].flat();
}

/** The whole story of the run's exam; empty for a team that has no examiner. */
export function examLines(run: Run): string[] {
  const stage = examStage(run);
  const exam = examsOf(run).at(-1);
  if (stage === "none") return [];
  const history = [
    ...ruledDisputes(run).map(describeDispute),
    ...examsOf(run)
      .filter((each) => resultOnBase(run, each) === "accepted")
      .flatMap(({ seat, dropped }) => dropped.map((test) => `${seat} dropped "${test}" after a dispute.`)),
  ];
  if (stage === "waived") return ["The owner let the work go on without acceptance tests.", ...history];
  if (stage !== "accepted" || !exam) return [describeMissingExam(run), ...history];
  const count = exam.tests.length > 0 ? plural(exam.tests.length, "acceptance test") : "the acceptance tests";
  const paths = exam.files.map(({ path }) => path).join(", ");
  return [`${exam.seat} wrote ${count}, hidden from the builder, in ${paths}.`, describeOnBase(run, exam), ...history];
}
