import { useCommand } from "@/components/client/queries";
import { AttachingTextArea } from "@/components/shared/attachments/attaching-text-area";
import { Button } from "@/components/ui/button";
import { Form } from "@/components/ui/field";
import { Failure } from "@/components/ui/notice";
import { useDraft, whenSent } from "@/components/ui/use-draft";
import type { Run, Seat } from "@/server/core/model/run";

const FRAME = "shrink-0 border-t bg-page p-2";

export function SteerBox({ run, seat }: { run: Run; seat: Seat }) {
  const isOver = run.endedAt !== null;
  const send = useCommand<Record<string, string>>(run.id, isOver ? "follow-up" : "messages");
  // One draft serves both, so that what is being typed when the run ends is still there.
  const [text, setText, clear] = useDraft(`${run.id}/steer/${seat.id}`, "");
  if (seat.retired && !isOver)
    return <p className={`${FRAME} px-3 text-muted text-xs`}>{seat.id} has finished, and reads no more messages.</p>;
  if (isOver && run.private && (run.landed || run.archived)) return null;
  return (
    <Form
      aria-label="Steering"
      className={`${FRAME} flex flex-wrap items-start gap-2`}
      onSubmit={() => whenSent(send.mutateAsync(isOver ? { text } : { to: seat.id, context: text }), clear)}
    >
      <AttachingTextArea
        aria-label={isOver ? "Follow-up" : `Steer ${seat.id}`}
        placeholder={isOver ? "Ask the team for more" : `Write to ${seat.id}`}
        rows={1}
        className="field-sizing-content max-h-40 flex-1 resize-none py-[5px]!"
        value={text}
        onChange={setText}
      />
      <Button type="submit" look="primary" title="Ctrl+Enter" disabled={!text.trim() || send.isPending}>
        {isOver ? "Follow up" : "Send"}
      </Button>
      <Failure error={send.error} />
    </Form>
  );
}
