// Giving a seat to another program or model by hand.
import { ArrowLeftRight } from "lucide-react";
import { useState } from "react";
import { useAccess } from "@/components/client/access";
import { useCommand, useRun, useRuntimes } from "@/components/client/queries";
import { Button, type Look } from "@/components/ui/button";
import { Dialog } from "@/components/ui/dialog";
import { StatusLine } from "@/components/ui/tone";
import type { SwitchInput } from "@/server/core/api/inputs";
import type { Run, Seat } from "@/server/core/model/run";
import type { Program } from "@/server/core/model/team";
import { nextProgram } from "@/server/core/workflow/fallback";
import { describeProgram } from "@/server/core/workflow/shifts";
import { ProgramFields } from "./program-fields";
import { anotherProgram } from "./programs";

export function SwitchButton({ runId, seat, ...look }: { runId: string; seat: string } & Look) {
  const [isOpen, setOpen] = useState(false);
  if (useAccess().isLimited) return null;
  return (
    <>
      <Button {...look} aria-label={`Switch the program of ${seat}`} onClick={() => setOpen(true)}>
        <ArrowLeftRight aria-hidden /> Switch program
      </Button>
      {isOpen && <Opened runId={runId} id={seat} onClose={() => setOpen(false)} />}
    </>
  );
}

function Opened({ runId, id, onClose }: { runId: string; id: string; onClose(): void }) {
  const run = useRun(runId).data?.run;
  const seat = run?.seats.find((each) => each.id === id);
  return run && seat ? <SwitchDialog {...{ run, seat, onClose }} /> : null;
}

function SwitchDialog({ run, seat, onClose }: { run: Run; seat: Seat; onClose(): void }) {
  const runtimes = useRuntimes();
  const send = useCommand<SwitchInput>(run.id, "seats", seat.id, "switch");
  const [chosen, setChosen] = useState<Program>();
  const programs = { all: runtimes.data ?? [], rehearsing: run.rehearsal !== null };
  const program = chosen ?? nextProgram(run, seat, Date.now()) ?? anotherProgram([seat], programs);
  return (
    <Dialog
      title={`Switch the program of ${seat.id}`}
      confirm={{ label: "Switch", disabled: runtimes.isPending || send.isPending }}
      error={send.error ?? runtimes.error}
      onConfirm={() => send.mutate(program, { onSuccess: onClose })}
      onClose={onClose}
    >
      <p className="text-muted">
        {describeProgram(seat)} is ended {run.pausedAt ? "when you resume" : "now"}, with its commands. The next program
        works in the same worktree, and is handed the goal, what you have said, the task, claims, findings and open
        messages
        {run.private ? "." : ", and the end of the conversation."}
      </p>
      {runtimes.isPending ? (
        <StatusLine tone="busy" text="Looking for agent programs…" />
      ) : (
        <div className="grid items-start gap-2 sm:grid-cols-[11rem_1fr]">
          <ProgramFields name="the next program" value={program} programs={programs} onChange={setChosen} />
        </div>
      )}
    </Dialog>
  );
}
