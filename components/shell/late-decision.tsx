// Says that a decision came second. It floats above the page, since the call's card has gone by then.
import { useMutationState } from "@tanstack/react-query";
import { Info } from "lucide-react";
import { useState } from "react";
import type { Call } from "@/server/core/model/call";
import { useCalls } from "../client/queries";
import { Button } from "../ui/button";

const HOLDS: Partial<Record<Call["state"], string>> = { allowed: "It was approved.", denied: "It was denied." };

export function LateDecision() {
  const [dismissed, setDismissed] = useState(0);
  const last = useMutationState({
    filters: { mutationKey: ["calls"] },
    select: ({ mutationId, state, options }) => ({ mutationId, late: state.data, meta: options.meta }),
  }).at(-1);
  const shown = typeof last?.late === "string" && last.mutationId !== dismissed;
  return (
    <div role="status" className="pointer-events-none fixed inset-x-4 bottom-6 z-30 flex justify-center">
      {shown && (
        <div className="card pointer-events-auto flex items-center gap-2.5 py-2 pr-2 pl-3 shadow-lg">
          <Info aria-hidden className="size-4 shrink-0 text-muted" />
          <Remark runId={String(last.meta?.runId)} callId={String(last.late)} />
          <Button small look="quiet" onClick={() => setDismissed(last.mutationId)}>
            Dismiss
          </Button>
        </div>
      )}
    </div>
  );
}

function Remark({ runId, callId }: { runId: string; callId: string }) {
  const call = useCalls(runId).data?.find(({ id }) => id === callId);
  return (
    <p>
      <span className="font-medium">That call was already settled.</span>{" "}
      <span className="text-muted">{call && HOLDS[call.state]} Your decision here changed nothing.</span>
    </p>
  );
}
