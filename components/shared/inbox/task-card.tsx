// A task that waits for the owner: a decision, a blocked task, or one with no round of rework left.

import { OctagonPause, Repeat, Signpost } from "lucide-react";
import { useState } from "react";
import { useCommand, useRun } from "@/components/client/queries";
import { runUrl } from "@/components/client/urls";
import { AppLink } from "@/components/ui/app-link";
import { Button } from "@/components/ui/button";
import { Dialog } from "@/components/ui/dialog";
import { Form, Input, Select } from "@/components/ui/field";
import { Hotkey, KeyHint } from "@/components/ui/keys";
import { Failure } from "@/components/ui/notice";
import { Bullets, Prose } from "@/components/ui/text";
import { useDraft, whenSent } from "@/components/ui/use-draft";
import type { RetryTaskInput } from "@/server/core/api/inputs";
import type { Task } from "@/server/core/model/task";
import { changesWork } from "@/server/core/model/team";
import { isGoal } from "@/server/core/workflow/graph";
import { NoteForm } from "../decisions/note-form";
import { StopButton } from "../decisions/stop";
import { Card, type CardProps } from "./card";

const KINDS = {
  decision: { icon: Signpost, tone: "warn", words: "is yours to decide" },
  blocked: { icon: OctagonPause, tone: "bad", words: "is blocked" },
  rounds: { icon: Repeat, tone: "warn", words: "has used up its rounds of rework" },
} as const;

export function TaskCard({ need: { runId, at, task, why, detail } }: CardProps<"task">) {
  const { icon, tone, words } = KINDS[why];
  const planned = !isGoal(task);
  const link = planned && (
    <AppLink
      href={runUrl(runId, { tab: "tasks", task: task.id })}
      aria-keyshortcuts="v"
      className="link flex items-center gap-1.5 text-xs"
    >
      Open the task <KeyHint hotkey="v" />
    </AppLink>
  );
  return (
    <Card icon={icon} tone={tone} title={`${planned ? task.id : "The task"} ${words}`} at={at} marks={link}>
      <Prose text={task.title} className={why === "decision" ? "font-medium" : "text-muted"} />
      {why === "decision" ? (
        <>
          {task.context && <Prose text={task.context} />}
          {task.expected.length > 0 && <Bullets items={task.expected} />}
          <Hotkey value="a">
            <NoteForm
              runId={runId}
              path={["tasks", task.id, "decision"]}
              field="answer"
              label="Your decision"
              placeholder="Your decision. The tasks that depend on it receive these words."
              action="Decide"
              look="primary"
            />
          </Hotkey>
        </>
      ) : (
        <>
          <Prose text={detail} className="font-medium" />
          <Retry runId={runId} task={task} />
        </>
      )}
    </Card>
  );
}

function Retry({ runId, task }: { runId: string; task: Task }) {
  const retry = useCommand<RetryTaskInput>(runId, "tasks", task.id, "retry");
  const drop = useCommand(runId, "tasks", task.id, "drop");
  const [note, setNote, clear] = useDraft(`${runId}/retry/${task.id}`, "");
  const [dropping, setDropping] = useState(false);
  const [agent, setAgent] = useState("");
  const planned = !isGoal(task);
  const others = Object.entries(useRun(runId).data?.run.team.agents ?? {}).filter(
    ([name, { mode }]) => name !== task.agent && (task.type === "write" ? changesWork(mode) : mode !== "oracle"),
  );
  const busy = retry.isPending || drop.isPending;
  return (
    <div className="flex flex-wrap gap-2">
      <Form
        className="flex min-w-0 grow basis-88 flex-wrap gap-2"
        onSubmit={() =>
          whenSent(retry.mutateAsync({ note: note.trim() || undefined, agent: agent || undefined }), clear)
        }
      >
        <Input
          aria-label="Note to the agent"
          placeholder="What should it know, or do differently?"
          className="flex-1 basis-56"
          value={note}
          onChange={({ target }) => setNote(target.value)}
        />
        {planned && others.length > 0 && (
          <Select aria-label="Agent" value={agent} onChange={({ target }) => setAgent(target.value)}>
            <option value="">Keep {task.agent}</option>
            {others.map(([name]) => (
              <option key={name} value={name}>
                Give to {name}
              </option>
            ))}
          </Select>
        )}
        <Button hotkey="a" type="submit" look="primary" disabled={busy}>
          Try again
        </Button>
      </Form>
      {planned ? (
        <Button hotkey="d" look="danger" disabled={busy} onClick={() => setDropping(true)}>
          Drop task
        </Button>
      ) : (
        <Hotkey value="x">
          <StopButton runId={runId} />
        </Hotkey>
      )}
      <Failure error={retry.error} />
      {dropping && (
        <Dialog
          title={`Drop ${task.id}?`}
          confirm={{ label: "Drop it", look: "danger", disabled: busy }}
          error={drop.error}
          onConfirm={() => drop.mutate({}, { onSuccess: () => setDropping(false) })}
          onClose={() => setDropping(false)}
        >
          <p className="text-muted">
            Tasks that depend on it go on without it. Its work so far is saved under a ref, and is not merged.
          </p>
        </Dialog>
      )}
    </div>
  );
}
