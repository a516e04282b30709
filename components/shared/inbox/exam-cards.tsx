// The owner's decisions on the acceptance tests: an exam that does not count, and a test that the builder disputes.

import { ClipboardX, Scale } from "lucide-react";
import { useCommand } from "@/components/client/queries";
import { Button } from "@/components/ui/button";
import { Input } from "@/components/ui/field";
import { Failure } from "@/components/ui/notice";
import { Prose } from "@/components/ui/text";
import { useDraft, whenSent } from "@/components/ui/use-draft";
import type { DisputeRulingInput, ExamInput } from "@/server/core/api/inputs";
import type { DisputeSide } from "@/server/core/model/exam";
import { ExamFiles } from "../evidence/exam-files";
import { Answer } from "../runs/answer";
import { Actions, Card, type CardProps } from "./card";

export function ExamCard({ need: { runId, at, examiner, detail, summary } }: CardProps<"exam">) {
  const decide = useCommand<ExamInput>(runId, "exam");
  const [note, setNote, clear] = useDraft(`${runId}/exam`, "");
  const sendBack = () => whenSent(decide.mutateAsync({ decision: "send-back", note: note.trim() || undefined }), clear);
  return (
    <Card icon={ClipboardX} tone="warn" title="There are no acceptance tests that count" at={at}>
      <Prose text={detail} className="text-muted" />
      {summary && (
        <>
          <p className="text-muted text-xs">{examiner} says:</p>
          <Answer text={summary} />
        </>
      )}
      <Input
        aria-label={`Note to ${examiner}`}
        placeholder="What should the examiner do differently?"
        value={note}
        onChange={(event) => setNote(event.target.value)}
      />
      <Actions>
        <Button hotkey="d" look="primary" disabled={decide.isPending} onClick={sendBack}>
          Send back
        </Button>
        <Button hotkey="a" disabled={decide.isPending} onClick={() => decide.mutate({ decision: "waive" })}>
          Go on without an exam
        </Button>
      </Actions>
      <Failure error={decide.error} />
    </Card>
  );
}

export function DisputeCard({ need: { runId, at, claim, dispute, earlier, files } }: CardProps<"dispute">) {
  const rule = useCommand<DisputeRulingInput>(runId, "dispute");
  const [note, setNote, clear] = useDraft(`${runId}/dispute`, "");
  const sideWith = (sidesWith: DisputeSide) => () =>
    whenSent(rule.mutateAsync({ claim, sidesWith, note: note.trim() || undefined }), clear);
  return (
    <Card icon={Scale} tone="warn" title="The builder disputes an acceptance test" at={at}>
      <Prose text={dispute.test} className="font-medium" />
      <Answer text={dispute.reason} />
      {earlier.map((ruling) => (
        <Prose key={ruling} text={ruling} className="text-muted text-xs" />
      ))}
      <ExamFiles files={files} open={files.length === 1} />
      <Input
        aria-label="Your reason"
        placeholder="Your reason, which the losing side reads"
        value={note}
        onChange={(event) => setNote(event.target.value)}
      />
      <Actions>
        <Button hotkey="d" disabled={rule.isPending} onClick={sideWith("test")}>
          The test stands
        </Button>
        <Button hotkey="a" disabled={rule.isPending} onClick={sideWith("builder")}>
          The builder is right
        </Button>
      </Actions>
      <Failure error={rule.error} />
    </Card>
  );
}
