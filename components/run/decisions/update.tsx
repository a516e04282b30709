// How far a run is behind its target branch, and merging that branch in.

import { GitCompareArrows } from "lucide-react";
import { useCommand } from "@/components/client/queries";
import { useTarget } from "@/components/client/review-queries";
import { Button } from "@/components/ui/button";
import { targetName } from "@/components/ui/format";
import { Failure } from "@/components/ui/notice";
import type { Run } from "@/server/core/model/run";
import { headCommit } from "@/server/core/proof/head";
import { plural } from "@/server/core/text";
import { claimToUpdate, isResolving } from "@/server/core/workflow/updating";

export function Behind({ run }: { run: Run }) {
  const { data, error } = useTarget(run);
  const update = useCommand<{ commit: string; ifBehind: true }>(run.id, "update");
  if (error && !data) return <p className="text-muted text-xs">Whether the target branch has moved is unknown.</p>;
  if (!data?.target) return null;
  const ready = claimToUpdate(run);
  const target = targetName(data.target);
  const button = (label: string) => (
    <Button
      small
      disabled={update.isPending}
      onClick={() => update.mutate({ commit: headCommit(run), ifBehind: true })}
    >
      {update.isPending ? "Updating…" : label}
    </Button>
  );
  if (data.behind === 0 && !data.dropped) {
    if (!ready || !data.remote || !run.endedAt) return null;
    return (
      <>
        <p className="wrap-anywhere flex flex-wrap items-center gap-x-2 gap-y-1 text-muted text-xs">
          <span className="flex items-center gap-1.5">
            <GitCompareArrows aria-hidden className="size-3 shrink-0" /> Up to date with {target}, as{" "}
            {update.isSuccess ? `fetched at ${new Date(update.submittedAt).toLocaleTimeString()}` : "last fetched"}.
          </span>
          {button("Fetch and update")}
        </p>
        <Failure error={update.error} />
      </>
    );
  }
  const gap = data.dropped
    ? `${target} was rewritten, and has lost ${plural(data.dropped, "commit")} of this run's base.`
    : `${plural(data.behind, "commit")} behind ${target}.`;
  const waiting = !isResolving(run)
    ? "You can update once the work is claimed."
    : run.endedAt
      ? "The update's conflicts are not resolved. A follow-up takes them up again."
      : "The team is resolving the update's conflicts.";
  return (
    <>
      <p className="wrap-anywhere flex flex-wrap items-center gap-x-2 gap-y-1 text-muted text-xs">
        <span className="flex items-center gap-1.5 font-medium text-warn">
          <GitCompareArrows aria-hidden className="size-3 shrink-0" /> {gap}
        </span>
        {ready ? "Updating merges that in and proves the result." : waiting}
        {ready && button("Update")}
      </p>
      <Failure error={update.error} />
    </>
  );
}
