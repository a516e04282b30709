// The owner's answer to one message.
import { useState } from "react";
import type { Message } from "@/server/core/run";
import type { SendInput } from "@/server/core/tools";
import { useCommand } from "../client/queries";
import { Button } from "../ui/button";
import { Form, TextArea } from "../ui/field";
import { Failure } from "../ui/notice";

/** `onSent` is given by a form that was opened by a click, which therefore takes the focus. */
export function ReplyForm({ runId, message, onSent }: { runId: string; message: Message; onSent?: () => void }) {
  const send = useCommand<SendInput>(runId, "messages");
  const [text, setText] = useState("");
  return (
    <Form
      className="flex flex-wrap items-end gap-2"
      onSubmit={() => send.mutate({ to: message.from, context: text, replyTo: message.id }, { onSuccess: onSent })}
    >
      <TextArea
        aria-label={`Reply to ${message.from}`}
        placeholder={`Reply to ${message.from}…`}
        autoFocus={onSent !== undefined}
        rows={1}
        className="field-sizing-content max-h-48 flex-1 resize-none py-[5px]!"
        value={text}
        onChange={(event) => setText(event.target.value)}
      />
      <Button type="submit" look="primary" disabled={!text.trim() || send.isPending}>
        Send reply
      </Button>
      <Failure error={send.error} />
    </Form>
  );
}
