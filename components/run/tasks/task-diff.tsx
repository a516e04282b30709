// What a task's latest claim changes, against the work that it builds on.
import { useMemo } from "react";
import { useDiff } from "@/components/client/queries";
import { useRunUrl } from "@/components/client/use-run-url";
import { ButtonLink } from "@/components/ui/button";
import { Fold } from "@/components/ui/fold";
import { Notice } from "@/components/ui/notice";
import { filesInPatch } from "@/server/core/diff";
import type { Run } from "@/server/core/model/run";
import { plural } from "@/server/core/text";
import { draftKey, useReview } from "../changes/drafts";
import { FileList } from "../changes/file-list";
import { SendReview } from "../changes/send-review";
import { Unloaded } from "../unloaded";

/** `claim` is the task's latest, with which its diff changes. */
export function TaskDiff({ run, task, claim }: { run: Run; task: string; claim: string }) {
  const runUrl = useRunUrl(run.id);
  const diff = useDiff(run.id, { task, version: claim });
  const { data } = diff;
  const files = useMemo(() => filesInPatch(data?.patch ?? ""), [data]);
  const draft = draftKey(run.id, task);
  const { comments } = useReview(draft);
  return (
    <Fold open title="Changes" aside={data && plural(files.length, "file")}>
      <Unloaded query={diff} what="the diff" />
      {data?.truncated && <Notice tone="warn">This diff is too large to show whole.</Notice>}
      {data && files.length === 0 && <p className="text-muted">Its latest claim changes nothing.</p>}
      {data && files.length > 0 && (
        <div className="flex justify-end gap-2">
          <ButtonLink small look="quiet" href={runUrl({ tab: "changes", task })}>
            Open with the file tree
          </ButtonLink>
          <SendReview run={run} task={task} at={data.at} files={files} />
        </div>
      )}
      <FileList files={files} draft={draft} comments={comments} />
    </Fold>
  );
}
