// The examiner's part in the workflow: who may see the exam, what should happen to it, and when it needs the owner.

import type { Claim } from "../model/evidence";
import type { Run, Seat } from "../model/run";
import { awaitsExam, examStage, examsOf, isExamSettled, workOf } from "../proof/exam";
import { headClaim, headCommit } from "../proof/head";
import { attemptOfSeat } from "./attempts";
import { contendersAt, isContested } from "./contenders";
import { goalTask } from "./graph";

export type ExamStep =
  | { type: "return-exam" }
  /** Lay the exam's files over a claim, and check the result. `id` is the claim's. */
  | { type: "examine-claim"; id: string };

export function isExaminer({ team }: Run, seat: Seat): boolean {
  return seat.agent === team.examiner && !seat.job;
}

/** Only the examiner, the oracles and their specialists may see the exam. */
export function isKeptFromExam(run: Run, seat: Seat): boolean {
  if (!run.team.examiner || isExaminer(run, seat) || seat.mode === "oracle") return false;
  const delegator = run.seats.find(({ id }) => id === run.jobs.find((job) => job.id === seat.job)?.by);
  return !delegator || isKeptFromExam(run, delegator);
}

/** Where a seat's worktree starts, unless its work says otherwise. */
export function headFor(run: Run, seat: Seat): string {
  if (isExaminer(run, seat)) return examsOf(run).at(-1)?.commit ?? run.base;
  // An attempt that starts late must not start from another's claim, and an adviser answers them all.
  const attempt = run.attempts && attemptOfSeat(run, seat);
  const own = attempt?.claims.at(-1);
  if (attempt || isContested(run)) return own ? workOf(own) : run.base;
  const claim = headClaim(run);
  return claim && isKeptFromExam(run, seat) ? workOf(claim) : headCommit(run);
}

/** Since the owner or a dispute last sent the exam back. */
export function examRoundsUsed(run: Run): number {
  const exams = examsOf(run);
  const fresh = exams.findLastIndex(({ returnedBy }) => returnedBy === "owner" || returnedBy === "dispute") + 1;
  return exams.slice(fresh).filter(({ returnedBy }) => returnedBy).length;
}

export function isExamSpent(run: Run): boolean {
  return examStage(run) === "refused" && examRoundsUsed(run) >= run.team.limits.rounds;
}

export function examSteps(run: Run): ExamStep[] {
  if (examStage(run) === "refused") return isExamSpent(run) ? [] : [{ type: "return-exam" }];
  const claims = run.team.examiner && isExamSettled(run) ? standingClaims(run) : [];
  return claims.filter((claim) => awaitsExam(run, claim)).map(({ id }) => ({ type: "examine-claim", id }));
}

/** Of each attempt at the goal. */
export function standingClaims(run: Run): Claim[] {
  return contendersAt(run, goalTask(run)).flatMap(({ standing }) => standing ?? []);
}
