// The goal as the interview has sharpened it, to edit and confirm.

import { Target } from "lucide-react";
import { useRef } from "react";
import { useCommand } from "@/components/client/queries";
import { AttachingTextArea, useIsAttaching } from "@/components/shared/attachments/attaching-text-area";
import { Button } from "@/components/ui/button";
import { Failure } from "@/components/ui/notice";
import { useDraft, whenSent } from "@/components/ui/use-draft";
import { Revise } from "../plan/revise";
import { Actions, Card, type CardProps } from "./card";

export function GoalCard({ need: { id, runId, at, brief } }: CardProps<"goal">) {
  const confirm = useCommand<{ text: string }>(runId, "goal", "confirm");
  const [text, setText, clear] = useDraft(id, brief.text);
  const field = useRef<HTMLTextAreaElement>(null);
  const isAttaching = useIsAttaching();
  return (
    <Card icon={Target} tone="warn" title="Confirm the goal" at={at}>
      <p className="text-muted">Edit it freely. Once confirmed it is frozen, and the work is judged against it.</p>
      <AttachingTextArea
        ref={field}
        aria-label="Proposed goal"
        className="field-sizing-content max-h-96 min-h-20"
        value={text}
        onChange={setText}
      />
      <Actions>
        <Button
          hotkey="a"
          look="primary"
          disabled={!text.trim() || isAttaching || confirm.isPending}
          onClick={() => whenSent(confirm.mutateAsync({ text }), clear)}
        >
          Confirm goal
        </Button>
        <Button look="quiet" hotkey="e" onClick={() => field.current?.focus()}>
          Edit
        </Button>
        <Revise runId={runId} edited={text === brief.text ? null : text} onSent={clear} />
      </Actions>
      <Failure error={confirm.error} />
    </Card>
  );
}
