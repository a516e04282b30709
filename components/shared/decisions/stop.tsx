// Stopping a run, after a confirmation.
import { useState } from "react";
import { useCommand } from "@/components/client/queries";
import { Button } from "@/components/ui/button";
import { Dialog } from "@/components/ui/dialog";

export function StopButton({ runId }: { runId: string }) {
  const [open, setOpen] = useState(false);
  const stop = useCommand(runId, "stop");
  const close = () => setOpen(false);
  return (
    <>
      <Button onClick={() => setOpen(true)}>Stop</Button>
      {open && (
        <Dialog
          title="Stop this run?"
          confirm={{ label: "Stop run", look: "danger", disabled: stop.isPending }}
          error={stop.error}
          onConfirm={() => stop.mutate({}, { onSuccess: close })}
          onClose={close}
        >
          <p className="text-muted">
            Its agents and checks end, with every process that they started. The branch, the worktrees and the report
            stay. To hold it for a while, pause it instead.
          </p>
        </Dialog>
      )}
    </>
  );
}
