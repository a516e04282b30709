// Landing a run on the owner's branch, with a commit message that can be edited first.

import { GitMerge } from "lucide-react";
import { useState } from "react";
import { useCommand, useLanding, useRun } from "@/components/client/queries";
import { Button, type Look } from "@/components/ui/button";
import { Dialog } from "@/components/ui/dialog";
import { Loading } from "@/components/ui/empty";
import { Field, TextArea } from "@/components/ui/field";
import { targetName } from "@/components/ui/format";
import { CauseAndFix, Failure, Notice } from "@/components/ui/notice";
import { Bullets, Commit } from "@/components/ui/text";
import { useDraft, whenSent } from "@/components/ui/use-draft";
import { describeLarge, unclaimedLines } from "@/server/core/model/left-out";
import { plural } from "@/server/core/text";

export function LandButton({ runId, look = "primary" }: { runId: string } & Pick<Look, "look">) {
  const [open, setOpen] = useState(false);
  return (
    <>
      <Button look={look} onClick={() => setOpen(true)}>
        <GitMerge aria-hidden /> Land
      </Button>
      {open && <LandDialog runId={runId} onClose={() => setOpen(false)} />}
    </>
  );
}

function LandDialog({ runId, onClose }: { runId: string; onClose: () => void }) {
  const landing = useLanding(runId);
  const land = useCommand<{ commit: string; message: string }>(runId, "land");
  // Work that has landed by another way leaves its draft behind, which must not describe a follow-up.
  const earlier = useRun(runId).data?.run.followUps.filter(({ landed }) => landed).length ?? 0;
  const [edited, setEdited, clear] = useDraft<string | null>(`${runId}/land/${earlier}`, null);
  const preview = landing.data;
  const message = edited ?? preview?.message ?? "";
  const target = preview?.target ? targetName(preview.target) : null;
  const disabled = !preview || preview.obstacle !== null || !message.trim() || land.isPending;

  return (
    <Dialog
      title="Land this run"
      confirm={{ label: target ? `Land on ${target}` : "Land", disabled }}
      error={land.error?.message === preview?.obstacle?.error ? null : land.error}
      onConfirm={() => preview && whenSent(land.mutateAsync({ commit: preview.commit, message }), clear, onClose)}
      onClose={onClose}
    >
      <Failure error={landing.error} retry={landing.refetch} />
      {landing.isPending && <Loading what="the commit message" />}
      {preview && (
        <>
          <p className="text-muted">
            The work at <Commit id={preview.commit} /> lands on{" "}
            <span className="font-medium text-ink">{target ?? "your checkout"}</span> as one squashed commit.
            {preview.target === "HEAD" && " No branch moves, so make one afterwards to keep it."} Landing pushes
            nothing, and never overwrites uncommitted work.
          </p>
          <Field
            label="Commit message"
            hint={
              message !== preview.message && (
                <button type="button" className="link" onClick={clear}>
                  Go back to Muster's message
                </button>
              )
            }
          >
            {(control) => (
              <TextArea
                {...control}
                rows={8}
                className="font-mono text-xs"
                value={message}
                onChange={(event) => setEdited(event.target.value)}
              />
            )}
          </Field>
          {preview.dropped && (
            <Notice tone="warn">
              {target} was rewritten, and no longer has {plural(preview.dropped, "commit")} with which this run was
              proved. Only the run's own changes land. Update the run first, or run your checks again after landing.
            </Notice>
          )}
          {preview.behind > 0 && !preview.dropped && (
            <Notice tone="warn">
              This run's checks never saw {plural(preview.behind, "commit")} on {target}. Update the run first, or run
              your checks again after landing.
            </Notice>
          )}
          {preview.unclaimed.length > 0 && (
            <Notice tone="warn">
              <p className="font-medium">This is in the worktrees, and does not land</p>
              <div className="my-1 max-h-40 overflow-y-auto text-xs">
                <Bullets items={preview.unclaimed.flatMap(unclaimedLines)} />
              </div>
              <p className="text-muted">Muster saves it. To land it too, have it claimed in a follow-up first.</p>
            </Notice>
          )}
          {preview.large.length > 0 && (
            <Notice tone="warn">
              <p className="font-medium">Large files stay in the history of every clone</p>
              <Bullets items={preview.large.map(describeLarge)} className="mt-1 text-xs" />
            </Notice>
          )}
          {preview.obstacle && (
            <Notice tone="bad">
              <CauseAndFix cause={preview.obstacle.error} fix={preview.obstacle.fix} />
              <Button small className="mt-2" disabled={landing.isFetching} onClick={() => landing.refetch()}>
                Check again
              </Button>
            </Notice>
          )}
        </>
      )}
    </Dialog>
  );
}
