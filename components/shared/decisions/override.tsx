// Letting a commit ship despite the ship gate, for a reason that the report keeps.

import { useState } from "react";
import { useCommand } from "@/components/client/queries";
import { Button, type Look } from "@/components/ui/button";
import { Dialog } from "@/components/ui/dialog";
import { Field, TextArea } from "@/components/ui/field";
import { Commit } from "@/components/ui/text";
import { useDraft, whenSent } from "@/components/ui/use-draft";
import type { Reason } from "@/server/core/model/ending";
import { Reasons } from "./reasons";

type Subject = { runId: string; commit: string; reasons: Reason[] };

export function OverrideButton({ look, ...subject }: Subject & Pick<Look, "look">) {
  // Held from the click on, so that a claim made meanwhile is not overridden unseen.
  const [seen, setSeen] = useState<Subject | null>(null);
  return (
    <>
      <Button look={look} onClick={() => setSeen(subject)}>
        Override
      </Button>
      {seen && <OverrideDialog {...seen} onClose={() => setSeen(null)} />}
    </>
  );
}

function OverrideDialog({ runId, commit, reasons, onClose }: Subject & { onClose: () => void }) {
  const override = useCommand<{ commit: string; reason: string }>(runId, "override");
  const [reason, setReason, clear] = useDraft(`${runId}/override`, "");
  return (
    <Dialog
      title="Override the ship gate"
      confirm={{ label: "Override and ship", disabled: !reason.trim() || override.isPending }}
      error={override.error}
      onConfirm={() => whenSent(override.mutateAsync({ commit, reason }), clear, onClose)}
      onClose={onClose}
    >
      <p className="text-muted">
        This ends the run and lets you land <Commit id={commit} />, although:
      </p>
      <Reasons reasons={reasons} />
      <Field label="Reason" hint="The report shows it beside the evidence.">
        {(control) => (
          <TextArea {...control} rows={3} value={reason} onChange={(event) => setReason(event.target.value)} />
        )}
      </Field>
    </Dialog>
  );
}
