// Changing the limits of a run, or of one agent, while it runs.
import { useState } from "react";
import { useCommand } from "@/components/client/queries";
import { type BudgetDraft, BudgetFields, readBudget } from "@/components/shared/limits/budget-fields";
import { Button, type Look } from "@/components/ui/button";
import { Dialog } from "@/components/ui/dialog";
import { Field, Select } from "@/components/ui/field";
import { useDraft } from "@/components/ui/use-draft";
import type { RaiseInput } from "@/server/core/api/inputs";
import type { Run } from "@/server/core/model/run";
import { Measure } from "@/server/core/model/team";

/** `seat` is whose limits it opens on; null is the run's. */
type Props = { run: Run; seat?: string | null };

export function ChangeLimitsButton({ run, seat = null, look }: Props & Look) {
  const [open, setOpen] = useState(false);
  return (
    <>
      <Button small look={look} onClick={() => setOpen(true)}>
        Change limits
      </Button>
      {open && <LimitsDialog run={run} seat={seat} onClose={() => setOpen(false)} />}
    </>
  );
}

function LimitsDialog({ run, seat: first, onClose }: Required<Props> & { onClose: () => void }) {
  const [seat, setSeat] = useState(first);
  const [edits, setEdits, clear] = useDraft<BudgetDraft>(`${run.id}/limits/${seat ?? ""}`, {});
  const set = useCommand<RaiseInput>(run.id, "limits");
  const { budget } = run.seats.find(({ id }) => id === seat) ?? run;
  const draft = { ...Object.fromEntries(Measure.options.map((name) => [name, `${budget[name] ?? ""}`])), ...edits };
  const wanted = readBudget(draft);
  const changed = Measure.options.filter((measure) => wanted[measure] !== budget[measure]);

  const save = async () => {
    for (const measure of changed) await set.mutateAsync({ seat, measure, limit: wanted[measure] ?? null });
    clear();
  };
  return (
    <Dialog
      title="Change limits"
      confirm={{ label: "Save limits", disabled: changed.length === 0 || set.isPending }}
      error={set.error}
      // A refusal leaves the dialog open, which shows it.
      onConfirm={() => save().then(onClose, () => {})}
      onClose={onClose}
    >
      <Field label="Limits of">
        {(control) => (
          <Select
            {...control}
            className="w-48"
            value={seat ?? ""}
            onChange={({ target }) => setSeat(target.value || null)}
          >
            <option value="">the whole run</option>
            {run.seats.map(({ id }) => (
              <option key={id}>{id}</option>
            ))}
          </Select>
        )}
      </Field>
      <BudgetFields draft={draft} onChange={setEdits} />
      <p className="text-muted text-xs">
        Leave a field empty for no limit. Work that is paused resumes once its limit is raised.
        {seat === null &&
          run.meteredOnly &&
          run.seats.some(({ subscription }) => subscription) &&
          " The default cost limit leaves out what a subscription covers; one that you set counts it."}
      </p>
    </Dialog>
  );
}
