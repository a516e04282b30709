// The owner's words to one agent: a reply, if they answer a message.

import { useCommand } from "@/components/client/queries";
import { AttachingTextArea } from "@/components/shared/attachments/attaching-text-area";
import { Button } from "@/components/ui/button";
import { Form } from "@/components/ui/field";
import { Failure } from "@/components/ui/notice";
import { useDraft, whenSent } from "@/components/ui/use-draft";
import type { SendInput } from "@/server/core/model/tools";

type Props = { runId: string; to: string; replyTo?: string; autoFocus?: boolean; onSent?: () => void };

export function replyDraft(runId: string, about: string): string {
  return `${runId}/reply/${about}`;
}

export function ReplyForm({ runId, to, replyTo, autoFocus, onSent }: Props) {
  const send = useCommand<SendInput>(runId, "messages");
  const [text, setText, clear] = useDraft(replyDraft(runId, replyTo ?? to), "");
  const label = `${replyTo ? "Reply" : "Write"} to ${to}`;
  return (
    <Form
      className="flex flex-wrap items-start gap-2"
      onSubmit={() => whenSent(send.mutateAsync({ to, context: text, replyTo }), clear, onSent)}
    >
      <AttachingTextArea
        aria-label={label}
        placeholder={`${label}…`}
        autoFocus={autoFocus}
        rows={1}
        className="field-sizing-content max-h-48 flex-1 resize-none py-[5px]!"
        value={text}
        onChange={setText}
      />
      <Button type="submit" look="primary" disabled={!text.trim() || send.isPending}>
        {replyTo ? "Send reply" : "Send message"}
      </Button>
      <Failure error={send.error} />
    </Form>
  );
}
