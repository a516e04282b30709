// The examiner's claims, newest first, each with how it did on the base.

import { ExamFiles } from "@/components/shared/evidence/exam-files";
import { Bullets, Commit, Prose } from "@/components/ui/text";
import { Badge, type Tone } from "@/components/ui/tone";
import type { Exam } from "@/server/core/model/exam";
import type { Run } from "@/server/core/model/run";
import { examStage, examsOf, examTrials, resultOnBase } from "@/server/core/proof/exam";
import { describeOnBase, examLines } from "@/server/core/proof/exam-text";
import { Checks, Entry, type EvidenceProps, Voice } from "./entry";

export function ExamEntries({ run, shown }: EvidenceProps) {
  const stage = examStage(run);
  if (stage === "none") return null;
  return (
    <>
      {(stage === "waived" || examsOf(run).length === 0) && (
        <Entry title="Exam">
          <Prose text={examLines(run)[0] ?? ""} className="text-muted" />
        </Entry>
      )}
      {run.exams
        .map((exam, at) => <ExamEntry key={exam.id} run={run} shown={shown} exam={exam} title={`Exam ${at + 1}`} />)
        .reverse()}
    </>
  );
}

function standingOf(run: Run, exam: Exam): [Tone, string] {
  if (exam.returnedBy) return ["bad", exam.returnedBy === "dispute" ? "Sent back after a dispute" : "Sent back"];
  if (exam.past) return ["quiet", "Earlier work"];
  if (exam !== run.exams.at(-1) || run.examWaived) return ["quiet", "Not used"];
  const result = resultOnBase(run, exam);
  return result === "accepted"
    ? ["good", "Accepted"]
    : result === "refused"
      ? ["bad", "Refused"]
      : ["busy", "Checking"];
}

function ExamEntry({ run, shown, exam, title }: EvidenceProps & { exam: Exam; title: string }) {
  const [tone, label] = standingOf(run, exam);
  const trials = examTrials(run, exam.id).map(({ trial }) => trial);
  const aside = (
    <>
      <Commit id={exam.commit} />
      <span className="ml-auto flex">
        <Badge tone={tone}>{label}</Badge>
      </span>
    </>
  );
  return (
    <Entry title={title} aside={aside}>
      <Voice name={`${exam.seat} says`}>
        <Prose text={exam.summary} className="border-edge border-l-2 pl-2.5" />
      </Voice>
      {exam.tests.length > 0 && (
        <Voice name="Tests that the builder does not see">
          <Bullets items={exam.tests} />
        </Voice>
      )}
      {exam.dropped.length > 0 && (
        <Voice name="Dropped">
          <Bullets items={exam.dropped} />
        </Voice>
      )}
      <ExamFiles files={exam.files} />
      <Voice name="Muster found">
        {trials.length > 0 && <Checks run={run} shown={shown} checks={trials} />}
        {resultOnBase(run, exam) === "refused" && <Prose text={describeOnBase(run, exam)} className="mt-1" />}
      </Voice>
    </Entry>
  );
}
