// An ASK between agents that nobody answers. The owner answers in the reader's place, or nudges the reader.
import { Hourglass } from "lucide-react";
import { useCommand } from "@/components/client/queries";
import { Button } from "@/components/ui/button";
import { Hotkey } from "@/components/ui/keys";
import { Failure } from "@/components/ui/notice";
import type { SendInput } from "@/server/core/model/tools";
import { MessageBody } from "../messages/message-body";
import { ReplyForm } from "../messages/reply-form";
import { Card, type CardProps } from "./card";

export function UnansweredCard({ need: { runId, at, message, ring } }: CardProps<"unanswered">) {
  const nudge = useCommand<SendInput>(runId, "messages");
  const { id, from, to, ask } = message;
  const title =
    ring.length > 1 ? `${new Intl.ListFormat("en").format(ring)} wait on each other` : `${from} waits on ${to}`;
  const context = `${from} still waits for your answer to message ${id}. Answer it now: ${ask}`;
  return (
    <Card icon={Hourglass} tone="warn" title={title} at={at}>
      <p className="text-muted">
        {to} has not answered {from}, despite reminders. Answer in its place, or nudge it.
      </p>
      <MessageBody runId={runId} message={message} />
      <div className="flex flex-wrap items-start gap-2">
        <div className="min-w-0 grow basis-88">
          <Hotkey value="r">
            <ReplyForm runId={runId} to={from} replyTo={id} />
          </Hotkey>
        </div>
        <Button hotkey="p" disabled={nudge.isPending} onClick={() => nudge.mutate({ to, context })}>
          Nudge {to}
        </Button>
      </div>
      <Failure error={nudge.error} />
    </Card>
  );
}
