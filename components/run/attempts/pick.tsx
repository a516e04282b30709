// Going on with one attempt, after a confirmation.

import { useState } from "react";
import { useCommand } from "@/components/client/queries";
import { Button } from "@/components/ui/button";
import { Dialog } from "@/components/ui/dialog";
import type { Run } from "@/server/core/model/run";
import { outcome } from "@/server/core/proof/outcome";
import type { AttemptRow } from "@/server/core/workflow/attempt-text";

export function PickButton({ run, row }: { run: Run; row: AttemptRow }) {
  const [open, setOpen] = useState(false);
  const pick = useCommand<{ attempt: number }>(run.id, "pick");
  const close = () => setOpen(false);
  const { attempt, chosen } = row;
  // Picking the one that leads only serves to stop waiting for the others.
  const isPointless = chosen && (run.attempts?.picked || run.attempts?.review || outcome(run) === "ship");
  if (run.landed || run.archived || (isPointless && !open)) return null;
  return (
    <>
      <Button small className="ml-auto" aria-label={`Pick attempt ${attempt}`} onClick={() => setOpen(true)}>
        Pick
      </Button>
      {open && (
        <Dialog
          title={`Go on with attempt ${attempt}?`}
          confirm={{ label: "Pick this attempt", disabled: pick.isPending }}
          error={pick.error}
          onConfirm={() => pick.mutate({ attempt }, { onSuccess: close })}
          onClose={close}
        >
          <p className="text-muted">
            {whatFollows(row)} The other attempts stop and keep their work, so you can pick again until one lands.
          </p>
        </Dialog>
      )}
    </>
  );
}

function whatFollows({ seat, commit, verdict, state }: AttemptRow): string {
  if (state.tone === "good") return `It has its ${verdict} already, so the oracle is not asked again.`;
  if (!commit) return `${seat} goes on with its work, which is then checked and reviewed.`;
  return `It ships only with its own checks and verdict, and what fails goes back to ${seat}.`;
}
