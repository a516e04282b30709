// The diff against the base: of the head commit, or of a seat's worktree as it is now.
import { FileDiff as FileDiffIcon } from "lucide-react";
import { useMemo } from "react";
import type { Run } from "@/server/core/run";
import { headClaim, headCommit } from "@/server/core/ship-gate";
import { changesWork } from "@/server/core/team";
import { plural, short } from "@/server/core/text";
import { useDiff } from "../client/queries";
import { runUrl } from "../client/urls";
import { Empty, Loading } from "../ui/empty";
import { Failure, Notice } from "../ui/notice";
import { Segments } from "../ui/segments";
import { Ticked } from "../ui/text";
import { changedFiles } from "./changed-files";
import { FileDiff, LineCounts } from "./file-diff";

export function ChangesTab({ run, worktree }: { run: Run; worktree: string | undefined }) {
  const authors = run.archived
    ? []
    : run.seats.filter(({ mode, commit, retired }) => changesWork(mode) && commit && !retired).map(({ id }) => id);
  // Before the first claim the head commit is the base, so only a worktree has anything to show.
  const claimed = headClaim(run) !== undefined;
  const seat = authors.find((id) => id === worktree) ?? (claimed ? null : (authors[0] ?? null));
  const commit = headCommit(run);
  const diff = useDiff(run.id, commit, seat);
  const patch = diff.data?.patch;
  const files = useMemo(() => changedFiles(patch ?? ""), [patch]);

  const source = (id: string | null, label: string) => ({
    href: runUrl(run.id, { tab: "changes", worktree: id ?? undefined }),
    current: id === seat,
    label,
  });
  const segments = [
    ...(claimed || !seat ? [source(null, `Head commit ${short(commit)}`)] : []),
    ...authors.map((id) => source(id, `Worktree of ${id}`)),
  ];
  const sum = (key: "additions" | "deletions") => files.reduce((total, file) => total + file[key], 0);

  return (
    <>
      <div className="flex min-h-9 shrink-0 flex-wrap items-center justify-between gap-x-2 border-b py-1 pr-4 pl-2.5">
        <Segments label="Source of the diff" segments={segments} />
        {files.length > 0 && (
          <p className="flex gap-2 text-muted text-xs">
            {plural(files.length, "file")} <LineCounts additions={sum("additions")} deletions={sum("deletions")} />
          </p>
        )}
      </div>
      <div className="relative flex min-h-0 flex-1 flex-col gap-3 overflow-y-auto p-3">
        <Failure error={diff.error} retry={diff.refetch} />
        {diff.isPending && <Loading what="the diff" />}
        {diff.data?.truncated && (
          <Notice tone="warn">
            <Ticked
              text={`This diff is too large to show whole. For all of it, run \`git diff ${short(run.base)}${seat ? `\` in the worktree of ${seat}` : ` ${short(commit)}\` in the repository`}.`}
            />
          </Notice>
        )}
        {diff.data && files.length === 0 && (
          <Empty icon={FileDiffIcon} title="No changes">
            {seat
              ? `The worktree of ${seat} matches the base. Edits appear here as they are made.`
              : "The head commit matches the base."}
          </Empty>
        )}
        {files.map((file) => (
          <FileDiff key={`${file.change}/${file.path}`} file={file} />
        ))}
      </div>
    </>
  );
}
