// A call that waits for the owner: who, what and why.
import { ShieldQuestionMark } from "lucide-react";
import { useId, useState } from "react";
import type { Action } from "@/server/core/call";
import { CallDetail, RiskBadge } from "../calls/call-detail";
import { AccessNote, Reasons } from "../calls/judgement";
import { isConflict } from "../client/http";
import { useDecision, useRun } from "../client/queries";
import { Button } from "../ui/button";
import { Form, Input } from "../ui/field";
import { Failure } from "../ui/notice";
import { Actions, Card, type CardProps } from "./card";
import { DEFAULT_REMEMBER, RememberChoice } from "./remember-choice";

const WANTS: Record<Action["kind"], string> = {
  shell: "run a command",
  read: "read a path",
  write: "write a file",
  team: "use a tool",
  other: "use a tool",
};

export function ApprovalCard({ need: { runId, at, call } }: CardProps<"approval">) {
  const decide = useDecision(runId, call.id);
  const [note, setNote] = useState("");
  const [choice, setChoice] = useState(DEFAULT_REMEMBER);
  const { offer } = call.judgement;
  const remember = { ...choice, pattern: choice.pattern && offer !== null };
  const sandbox = useRun(runId).data?.run.sandbox;
  // The warning does not wait for the run to load: the buttons do not either.
  const showsAccess = sandbox ? sandbox.kind !== null : call.judgement.access.unconfined;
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
      <Reasons judgement={call.judgement} />
      {showsAccess && call.action.kind === "shell" && <AccessNote access={call.judgement.access} />}
      <Actions>
        <Button look="primary" disabled={decide.isPending} onClick={() => decide.mutate({ decision: "once" })}>
          Approve once
        </Button>
        <Button
          aria-describedby={scope}
          disabled={decide.isPending}
          onClick={() => decide.mutate({ decision: "remember", ...remember })}
        >
          Approve and remember
        </Button>
        <RememberChoice id={scope} offer={offer} value={remember} onChange={setChoice} />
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
      {!isConflict(decide.error) && <Failure error={decide.error} />}
    </Card>
  );
}
