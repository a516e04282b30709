// What a task's latest claim changes, against the work that it builds on.
import { useMemo } from "react";
import { plural } from "@/server/core/text";
import { changedFiles } from "../changes/changed-files";
import { FileDiff } from "../changes/file-diff";
import { useTaskDiff } from "../client/queries";
import { Loading } from "../ui/empty";
import { Fold } from "../ui/fold";
import { Failure, Notice } from "../ui/notice";

export function TaskDiff({ runId, task, claim }: { runId: string; task: string; claim: string | undefined }) {
  const { data, error, isPending, refetch } = useTaskDiff(runId, task, claim);
  const files = useMemo(() => changedFiles(data?.patch ?? ""), [data]);
  return (
    <Fold open title="Changes" aside={data && plural(files.length, "file")}>
      <Failure error={error} retry={refetch} />
      {isPending && <Loading what="the diff" />}
      {data?.truncated && <Notice tone="warn">This diff is too large to show whole.</Notice>}
      {data && files.length === 0 && <p className="text-muted">Its latest claim changes nothing.</p>}
      {files.map((file) => (
        <FileDiff key={`${file.change}/${file.path}`} file={file} />
      ))}
    </Fold>
  );
}
