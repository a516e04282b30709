// The goal as the interview has sharpened it, to edit and confirm.
import { Target } from "lucide-react";
import { useRef, useState } from "react";
import { useCommand } from "@/components/client/queries";
import { Button } from "@/components/ui/button";
import { TextArea } from "@/components/ui/field";
import { Failure } from "@/components/ui/notice";
import { Revise } from "../plan/revise";
import { Actions, Card, type CardProps } from "./card";

export function GoalCard({ need: { runId, at, brief } }: CardProps<"goal">) {
  const confirm = useCommand<{ text: string }>(runId, "goal", "confirm");
  const [text, setText] = useState(brief.text);
  const field = useRef<HTMLTextAreaElement>(null);
  return (
    <Card icon={Target} tone="warn" title="Confirm the goal" at={at}>
      <p className="text-muted">Edit it freely. Once confirmed it is frozen, and the work is judged against it.</p>
      <TextArea
        ref={field}
        aria-label="Proposed goal"
        className="field-sizing-content max-h-96 min-h-20"
        value={text}
        onChange={({ target }) => setText(target.value)}
      />
      <Actions>
        <Button
          hotkey="a"
          look="primary"
          disabled={!text.trim() || confirm.isPending}
          onClick={() => confirm.mutate({ text })}
        >
          Confirm goal
        </Button>
        <Button look="quiet" hotkey="e" onClick={() => field.current?.focus()}>
          Edit
        </Button>
        <Revise runId={runId} />
      </Actions>
      <Failure error={confirm.error} />
    </Card>
  );
}
