// What one attempt changes: its latest claim or, until it has one, its worktree.
import { useMemo } from "react";
import { useDiff } from "@/components/client/queries";
import { Notice } from "@/components/ui/notice";
import { filesInPatch } from "@/server/core/diff";
import type { Claim } from "@/server/core/model/evidence";
import type { Run } from "@/server/core/model/run";
import { wordedFindings } from "@/server/core/proof/finding-text";
import type { AttemptRow } from "@/server/core/workflow/attempt-text";
import { FileList } from "../changes/file-list";
import { Unloaded } from "../unloaded";

type Props = { run: Run; row: AttemptRow; claim: Claim | undefined };

export function AttemptDiff(props: Props) {
  const { run, row, claim } = props;
  const hasWorktree = !run.landed && !run.archived && run.seats.some(({ id, commit }) => id === row.seat && commit);
  return claim || hasWorktree ? <Files {...props} /> : <p className="text-muted">It has claimed nothing.</p>;
}

function Files({ run, row, claim }: Props) {
  const diff = useDiff(
    run.id,
    claim ? { attempt: row.attempt, version: claim.id } : { worktree: `${row.seat}`, version: "" },
  );
  const patch = diff.data?.patch;
  const files = useMemo(() => filesInPatch(patch ?? ""), [patch]);
  const findings = useMemo(() => (claim ? wordedFindings(run, claim) : []), [run, claim]);
  return (
    <>
      <Unloaded query={diff} what="the diff" />
      {diff.data && !claim && (
        <p className="text-muted">
          {files.length > 0 ? "Not claimed. Its worktree has:" : "Its worktree matches the base."}
        </p>
      )}
      {diff.data?.truncated && <Notice tone="warn">This diff is too large to show whole.</Notice>}
      <FileList files={files} draft={null} findings={findings} />
    </>
  );
}
