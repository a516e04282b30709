// The owner's words to one agent: a reply, if they answer a message.
import { useState } from "react";
import { useCommand } from "@/components/client/queries";
import { Button } from "@/components/ui/button";
import { Form, TextArea } from "@/components/ui/field";
import { Failure } from "@/components/ui/notice";
import type { SendInput } from "@/server/core/model/tools";

type Props = { runId: string; to: string; replyTo?: string; onSent?: () => void };

/** `onSent` is given by a form that was opened by a click, which therefore takes the focus. */
export function ReplyForm({ runId, to, replyTo, onSent }: Props) {
  const send = useCommand<SendInput>(runId, "messages");
  const [text, setText] = useState("");
  const label = `${replyTo ? "Reply" : "Write"} to ${to}`;
  return (
    <Form
      className="flex flex-wrap items-end gap-2"
      onSubmit={() => send.mutate({ to, context: text, replyTo }, { onSuccess: onSent })}
    >
      <TextArea
        aria-label={label}
        placeholder={`${label}…`}
        autoFocus={onSent !== undefined}
        rows={1}
        className="field-sizing-content max-h-48 flex-1 resize-none py-[5px]!"
        value={text}
        onChange={(event) => setText(event.target.value)}
      />
      <Button type="submit" look="primary" disabled={!text.trim() || send.isPending}>
        {replyTo ? "Send reply" : "Send message"}
      </Button>
      <Failure error={send.error} />
    </Form>
  );
}
