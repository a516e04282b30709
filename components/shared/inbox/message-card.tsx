// An ASK to the owner or a BLOCKER, answered in place.
import { MessageCircleQuestionMark, OctagonPause } from "lucide-react";
import { Hotkey } from "@/components/ui/keys";
import { OWNER } from "@/server/core/model/team";
import { MessageBody, UrgencyBadge } from "../messages/message-body";
import { ReplyForm } from "../messages/reply-form";
import { Card, type CardProps } from "./card";

export function MessageCard({ need: { runId, at, message, ended } }: CardProps<"message">) {
  const blocked = message.blocker !== null;
  const told = message.to === OWNER ? "" : `, and told ${message.to}`;
  return (
    <Card
      icon={blocked ? OctagonPause : MessageCircleQuestionMark}
      tone={blocked ? "bad" : "warn"}
      title={blocked ? `${message.from} is blocked${told}` : `${message.from} asks you`}
      at={at}
      marks={<UrgencyBadge urgency={message.urgency} />}
    >
      <MessageBody runId={runId} message={message} />
      {ended && (
        <p className="text-muted">
          The run has ended. Your reply closes this blocker, so that it no longer keeps the work from shipping. To have
          something changed, follow the run up instead.
        </p>
      )}
      <Hotkey value="r">
        <ReplyForm runId={runId} to={message.from} replyTo={message.id} />
      </Hotkey>
    </Card>
  );
}
