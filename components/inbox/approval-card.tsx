// A call that waits for the owner: who, what and why.
import { ShieldQuestionMark } from "lucide-react";
import { useId, useState } from "react";
import type { DecisionInput } from "@/server/core/api";
import type { Action } from "@/server/core/call";
import { CallDetail, RiskBadge } from "../calls/call-detail";
import { useCommand } from "../client/queries";
import { Button } from "../ui/button";
import { Form, Input } from "../ui/field";
import { Failure } from "../ui/notice";
import { Exact } from "../ui/text";
import { Actions, Card, type CardProps } from "./card";

const WANTS: Record<Action["kind"], string> = {
  shell: "run a command",
  read: "read a path",
  write: "write a file",
  team: "use a tool",
  other: "use a tool",
};

export function ApprovalCard({ need: { runId, at, call } }: CardProps<"approval">) {
  const decide = useCommand<DecisionInput>(runId, "calls", call.id, "decision");
  const [note, setNote] = useState("");
  const scope = useId();
  return (
    <Card
      icon={ShieldQuestionMark}
      tone="warn"
      title={`${call.seat} wants to ${WANTS[call.action.kind]}`}
      at={at}
      marks={<RiskBadge risk={call.judgement.risk} />}
    >
      <CallDetail call={call} />
      <p className="written">
        <Exact text={call.judgement.reason} />
      </p>
      <Actions>
        <Button look="primary" disabled={decide.isPending} onClick={() => decide.mutate({ decision: "once" })}>
          Approve once
        </Button>
        <Button
          aria-describedby={scope}
          disabled={decide.isPending}
          onClick={() => decide.mutate({ decision: "remember" })}
        >
          Approve and remember
        </Button>
        <p id={scope} className="px-1 text-muted text-xs">
          Remembers only this exact call, in this repository.
        </p>
        <Form
          className="flex min-w-64 flex-1 justify-end gap-2"
          onSubmit={() => decide.mutate({ decision: "deny", note: note.trim() || undefined })}
        >
          <Input
            aria-label="Note to the agent"
            placeholder={`Note for ${call.seat}, sent if you deny`}
            className="flex-1 sm:max-w-96"
            value={note}
            onChange={(event) => setNote(event.target.value)}
          />
          <Button type="submit" look="danger" disabled={decide.isPending}>
            Deny
          </Button>
        </Form>
      </Actions>
      <Failure error={decide.error} />
    </Card>
  );
}
