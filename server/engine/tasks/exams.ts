// The exam: the examiner's claims, their way back to it, and the owner's decisions on them.

import { examOfFollowUp, examRefused, examSentBack } from "../../context/exam-signals";
import type { ExamInput } from "../../core/api/inputs";
import { Problem } from "../../core/errors";
import type { Change } from "../../core/model/change";
import type { Check } from "../../core/model/evidence";
import type { Exam } from "../../core/model/exam";
import {
  assertRunning,
  cancelledCheck,
  droppedDelivery,
  newId,
  newSignal,
  now,
  queueChecks,
} from "../../core/model/items";
import type { Delivery, Run } from "../../core/model/run";
import { examStage, examsOf, examTrials, isExamSettled, resultOnBase, ruledDisputes } from "../../core/proof/exam";
import { describeMissingExam } from "../../core/proof/exam-text";
import { isPending } from "../../core/proof/standing";
import { headline, short } from "../../core/text";
import { examSteps } from "../../core/workflow/examining";
import { type Correction, readExam } from "../../workspace/checks/read-exam";
import { failureOf } from "../checks/failures";
import { commit, type Engine, runOf, type SeatTarget } from "../engine";

type Part = Pick<Change, "facts" | "put">;

/** An update moves the run's base, but not the examiner's worktree. */
export function examBase(run: Run): string {
  return examsOf(run)[0]?.base ?? run.base;
}

/** `made` is the commit of the examiner's worktree. */
export async function claimExam(
  engine: Engine,
  target: SeatTarget,
  run: Run,
  made: string,
  summary: string,
): Promise<void> {
  const base = examBase(run);
  const read = await readExam(run, base, made, correctionIn(run));
  const exam = { id: newId(), seat: target.seat, base, commit: made, summary, ...read };
  await commit(engine, target, (latest) => examClaimed(latest, { ...exam, returnedBy: null, past: false, at: now() }));
}

export function examReceipt(run: Run): string {
  const faults = examsOf(run).at(-1)?.faults ?? [];
  return faults.length > 0
    ? `This cannot be the exam. ${faults.join(" ")}`
    : "Recorded. Muster now runs the checks on the base with your tests. End your turn: you are woken if they do not fail there.";
}

function correctionIn(run: Run): Correction | undefined {
  const earlier = examsOf(run).findLast((exam) => resultOnBase(run, exam) === "accepted");
  if (!earlier) return undefined;
  const overturned = ruledDisputes(run).flatMap(({ test, ruling }) => (ruling?.sidesWith === "builder" ? test : []));
  // A dispute of a whole check names no test of its own.
  const isOpenToAll = earlier.returnedBy === "dispute" && !earlier.tests.includes(`${overturned.at(-1)}`);
  return { earlier: earlier.commit, mayChange: (test) => isOpenToAll || overturned.includes(test) };
}

export function examClaimed(run: Run, exam: Exam): Change {
  assertRunning(run);
  if (run.examWaived) throw new Problem("The owner lets the work go on without an exam.", "End your turn.");
  const { checks: specs } = run.project;
  const isKnown = (name: string): boolean =>
    run.checks.some((c) => c.kind === "check" && c.claim === null && c.name === name && c.commit === exam.base);
  const trials = [
    ...queueChecks(
      specs.filter(({ name }) => !isKnown(name)),
      exam.base,
      null,
    ),
    ...queueChecks(specs, exam.commit, exam.id).map((check): Check => ({ ...check, kind: "exam" })),
  ];
  const text = `${exam.seat} hands in the acceptance tests as ${short(exam.commit)}: ${headline(exam.summary)}`;
  return {
    event: { type: "exam.claimed", text },
    facts: { exams: [...run.exams, exam] },
    put: {
      checks: [...cancelledTrials(run), ...(exam.faults.length > 0 ? [] : trials)],
      deliveries: withdrawnCalls(run),
    },
  };
}

function cancelledTrials(run: Run): Check[] {
  return run.checks.filter((check) => check.kind === "exam" && isPending(check)).map(cancelledCheck);
}

/** What still waits to call the examiner back to work. */
function withdrawnCalls(run: Run): Delivery[] {
  const isCall = ({ kind, about }: Delivery): boolean =>
    kind === "reminder" || run.exams.some(({ id }) => id === about);
  return run.deliveries
    .filter((delivery) => delivery.seat === run.team.examiner && delivery.state === "queued" && isCall(delivery))
    .map(droppedDelivery);
}

export async function returnExam(engine: Engine, runId: string): Promise<void> {
  const run = runOf(engine, runId);
  const exam = examsOf(run).at(-1);
  if (!exam) return;
  const trials = await Promise.all(
    examTrials(run, exam.id).map(({ trial }) => failureOf(engine, run, exam.seat, trial)),
  );
  await commit(engine, { runId }, (latest) => {
    const isDue = examsOf(latest).at(-1)?.id === exam.id && examSteps(latest)[0]?.type === "return-exam";
    return isDue && !latest.endedAt ? examReturned(latest, "checks", examRefused(latest, exam, trials)) : null;
  });
}

const RETURNED = { checks: "it is refused", owner: "the owner wants more", dispute: "a test contradicts the goal" };

export function examReturned(run: Run, by: NonNullable<Exam["returnedBy"]>, signal: string): Change {
  const last = examsOf(run).at(-1);
  const text = `The exam goes back to ${run.team.examiner}: ${RETURNED[by]}`;
  const delivery = { ...newSignal(`${run.team.examiner}`, text, signal), about: last?.id ?? null, interrupts: false };
  // An exam that a dispute sent back is still to be corrected as that dispute says.
  const returnedBy = last?.returnedBy === "dispute" ? "dispute" : by;
  return {
    event: { type: "exam.returned", text },
    facts: { exams: run.exams.map((exam) => (exam === last ? { ...exam, returnedBy } : exam)) },
    put: { checks: cancelledTrials(run), deliveries: [delivery] },
  };
}

/** The owner's way on when the run has no exam that counts. */
export function examDecided(run: Run, { decision, note }: ExamInput): Change {
  if (isExamSettled(run))
    throw new Problem("This run is not waiting for an exam.", "Look at the run again.", "conflict");
  if (decision === "send-back") return examReturned(run, "owner", examSentBack(note, describeMissingExam(run)));
  return {
    event: { type: "exam.waived", text: "The owner lets the work go on without acceptance tests" },
    facts: { examWaived: true },
    put: { checks: cancelledTrials(run), deliveries: withdrawnCalls(run) },
  };
}

/** Until the work lands, its exam stands. After that the exam is part of the base, and the follow-up gets a new one. */
export function examFollowedUp(run: Run, text: string): Part {
  if (examStage(run) === "none") return {};
  if (!run.landed) return isExamSettled(run) ? {} : examDecided(run, { decision: "send-back", note: text });
  return {
    facts: { exams: run.exams.map((exam) => ({ ...exam, past: true })), examWaived: false },
    put: { deliveries: [newSignal(`${run.team.examiner}`, `Follow-up: ${headline(text)}`, examOfFollowUp(text))] },
  };
}
