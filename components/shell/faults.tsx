// What keeps Muster itself from going on, and damage to what it stores, under the bar of every page.
import { useMutation } from "@tanstack/react-query";
import { post } from "../client/http";
import { useFaults } from "../client/queries";
import { runUrl } from "../client/urls";
import { Button, ButtonLink } from "../ui/button";
import { CauseAndFix, Failure } from "../ui/notice";
import { ToneIcon } from "../ui/tone";

export function Faults() {
  const faults = useFaults();
  const dismiss = useMutation({
    mutationFn: (damage: string) => post("/api/faults/dismiss", { damage }),
    onSettled: () => faults.refetch(),
  });
  return (
    <div className="max-h-[40dvh] overflow-y-auto">
      {faults.data?.map(({ runId, error, fix, damage }) => (
        <div key={runId + error} role="alert" className="flex gap-2 border-bad/25 border-t bg-bad/8 px-4 py-2">
          <ToneIcon tone="bad" className="mt-[3px]" />
          <CauseAndFix cause={error} fix={fix} />
          {runId && (
            <ButtonLink small href={runUrl(runId)}>
              Open the run
            </ButtonLink>
          )}
          {damage && (
            <Button small disabled={dismiss.isPending} onClick={() => dismiss.mutate(damage)}>
              Dismiss
            </Button>
          )}
        </div>
      ))}
      <Failure error={dismiss.error} />
    </div>
  );
}
