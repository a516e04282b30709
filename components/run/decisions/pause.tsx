// Pausing a run, and resuming it. If its files have changed meanwhile, the owner chooses which to use.
import { useMutation } from "@tanstack/react-query";
import { Pause, Play } from "lucide-react";
import { useState } from "react";
import { get, isConflict, runPath } from "@/components/client/http";
import { useCommand } from "@/components/client/queries";
import { Button } from "@/components/ui/button";
import { Dialog } from "@/components/ui/dialog";
import { Failure, Notice } from "@/components/ui/notice";
import { Exact, Ticked } from "@/components/ui/text";
import type { ResumeInput } from "@/server/core/api/inputs";
import type { DefinitionDrift } from "@/server/core/api/views";
import type { Run } from "@/server/core/model/run";

export function PauseButton({ run }: { run: Run }) {
  const pause = useCommand(run.id, "pause");
  const resume = useCommand<ResumeInput>(run.id, "resume");
  const [drift, setDrift] = useState<DefinitionDrift | null>(null);
  const look = useMutation({
    mutationFn: () => get<DefinitionDrift>(runPath(run.id, "drift")),
    onSuccess: (found) => (found.obstacle || found.changes.length > 0 ? setDrift(found) : resume.mutate({})),
  });
  const busy = pause.isPending || look.isPending || resume.isPending;
  const toggle = () => {
    for (const earlier of [pause, look, resume]) earlier.reset();
    if (run.pausedAt) look.mutate();
    else pause.mutate({});
  };
  // It may have been resumed from elsewhere.
  if (drift && !run.pausedAt) setDrift(null);
  return (
    <>
      <Button look={run.pausedAt ? "primary" : "plain"} disabled={busy} onClick={toggle}>
        {run.pausedAt ? <Play aria-hidden /> : <Pause aria-hidden />} {run.pausedAt ? "Resume" : "Pause"}
      </Button>
      <div className="order-last w-full empty:hidden">
        <Failure error={pause.error ?? look.error ?? resume.error} />
      </div>
      {drift && <DriftDialog runId={run.id} drift={drift} onDrift={setDrift} />}
    </>
  );
}

const CHOICES = [
  ["frozen", "As it was launched", "The changes apply to later runs only."],
  [
    "current",
    "With the current files",
    "Changed agents restart and keep their conversations. Changed checks run again.",
  ],
] as const;

type DriftProps = { runId: string; drift: DefinitionDrift; onDrift: (drift: DefinitionDrift | null) => void };

function DriftDialog({ runId, drift, onDrift }: DriftProps) {
  const resume = useCommand<ResumeInput>(runId, "resume");
  const [chosen, setChosen] = useState<ResumeInput["use"]>("frozen");
  const use = drift.obstacle ? "frozen" : chosen;
  const onClose = () => onDrift(null);
  // The files changed again while this was open: with the old hash, every further try would be refused too.
  const again = useMutation({ mutationFn: () => get<DefinitionDrift>(runPath(runId, "drift")) });
  const onError = (error: Error) => isConflict(error) && again.mutate(undefined, { onSuccess: onDrift });
  const outdated = isConflict(resume.error) && resume.variables?.hash !== drift.hash;
  return (
    <Dialog
      title="The run's files have changed"
      confirm={{ label: "Resume run", disabled: resume.isPending || again.isPending }}
      error={outdated || again.isPending ? null : resume.error}
      onConfirm={() => resume.mutate({ use, hash: drift.hash }, { onSuccess: onClose, onError })}
      onClose={onClose}
    >
      {outdated && <Notice tone="warn">The files changed again just now. This is how they stand.</Notice>}
      <ul aria-label="Changed fields" className="divide-y rounded-md border font-mono text-xs empty:hidden">
        {drift.changes.map(({ field, was, now }) => (
          <li key={field} className="written px-3 py-2">
            <p className="font-semibold">{field}</p>
            {was !== null && (
              <del className="block text-bad no-underline">
                − <Exact text={was} />
              </del>
            )}
            {now !== null && (
              <ins className="block text-good no-underline">
                + <Exact text={now} />
              </ins>
            )}
          </li>
        ))}
      </ul>
      {drift.obstacle && (
        <Notice tone="warn">
          <Ticked text={drift.obstacle} /> It can resume only as it was launched.
        </Notice>
      )}
      <fieldset aria-label="Which to use" className="flex flex-col gap-2">
        {CHOICES.map(([value, label, hint]) => (
          <label key={value} className="flex gap-2 has-disabled:opacity-50">
            <input
              type="radio"
              name="use"
              className="mt-[3px] size-3.5 shrink-0 accent-accent-fill"
              checked={use === value}
              disabled={value === "current" && drift.obstacle !== null}
              onChange={() => setChosen(value)}
            />
            <span>
              <span className="font-medium">{label}</span> <span className="block text-muted text-xs">{hint}</span>
            </span>
          </label>
        ))}
      </fieldset>
    </Dialog>
  );
}
