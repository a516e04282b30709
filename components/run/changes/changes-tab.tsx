// The review of a run, a task or a worktree: its files, their diffs, and the owner's comments.
import { FileDiff as FileDiffIcon } from "lucide-react";
import { useMemo } from "react";
import { pushView, usePageQuery } from "@/components/client/page-query";
import { useDiff } from "@/components/client/queries";
import { useRunUrl } from "@/components/client/use-run-url";
import { Empty } from "@/components/ui/empty";
import { Select } from "@/components/ui/field";
import { Notice } from "@/components/ui/notice";
import { Ticked } from "@/components/ui/text";
import { filesInPatch, type PatchFile } from "@/server/core/diff";
import type { Run } from "@/server/core/model/run";
import { wordedFindings } from "@/server/core/proof/finding-text";
import { headClaim } from "@/server/core/proof/head";
import { plural, short } from "@/server/core/text";
import { FileTree } from "../code/file-tree";
import { Unloaded } from "../unloaded";
import { draftKey, useReview } from "./drafts";
import { CommentCount, FindingCount, LineCounts } from "./file-diff";
import { FileList } from "./file-list";
import { SendReview } from "./send-review";
import { type Source, sourcesOf } from "./sources";

type Props = { run: Run; worktree: string | undefined; task: string | undefined };

export function ChangesTab({ run, worktree, task }: Props) {
  const runUrl = useRunUrl(run.id);
  const picked = usePageQuery().get("path");
  const sources = sourcesOf(run);
  const source = sources.find((each) => (worktree ? each.worktree === worktree : each.task === task)) ?? sources[0];
  const diff = useDiff(run.id, source);
  const patch = diff.data?.patch;
  const files = useMemo(() => filesInPatch(patch ?? ""), [patch]);
  const claim = source.task
    ? run.claims.findLast(({ task, scope }) => task === source.task && scope === "task")
    : headClaim(run);
  const findings = useMemo(
    () => (claim && !source.worktree ? wordedFindings(run, claim) : []),
    [run, claim, source.worktree],
  );
  const draft = draftKey(run.id, source.task);
  const { comments } = useReview(draft);

  const urlOf = ({ task, worktree }: Source, path?: string) =>
    runUrl({ tab: "changes", ...(worktree ? { worktree } : { task }), path });
  const sum = (key: "additions" | "deletions") => files.reduce((total, file) => total + file[key], 0);
  const leaves = files.map((file) => ({
    path: file.path,
    href: urlOf(source, file.path),
    current: file.path === picked,
    aside: (
      <>
        <CommentCount count={comments.filter(({ path }) => path === file.path).length} />
        <FindingCount findings={findings.filter(({ path }) => path === file.path)} />
        <ChangeMark file={file} />
      </>
    ),
  }));

  return (
    <>
      <div className="flex min-h-9 shrink-0 flex-wrap items-center gap-x-3 gap-y-1 border-b px-2.5 py-1">
        <Select
          small
          aria-label="Source of the diff"
          className="max-w-56"
          value={urlOf(source)}
          onChange={(event) => pushView(event.target.value)}
        >
          {sources.map((each) => (
            <option key={urlOf(each)} value={urlOf(each)}>
              {each.label}
            </option>
          ))}
        </Select>
        <p className="mr-auto flex gap-2 text-muted text-xs">
          {files.length > 0 && (
            <>
              {plural(files.length, "file")} <LineCounts additions={sum("additions")} deletions={sum("deletions")} />
            </>
          )}
        </p>
        {diff.data && (files.length > 0 || comments.length > 0) && (
          <SendReview run={run} task={source.task} at={diff.data.at} files={files} />
        )}
      </div>
      <Unloaded query={diff} what="the diff" />
      {diff.data && files.length === 0 && (
        <Empty icon={FileDiffIcon} title="No changes">
          {source.worktree
            ? `The worktree of ${source.worktree} matches the base. Edits appear here as they are made.`
            : `${source.task ? "The task's latest claim" : "The head commit"} changes nothing.`}
        </Empty>
      )}
      {diff.data && files.length > 0 && (
        <FileTree key={urlOf(source)} leaves={leaves}>
          <div className="relative min-h-0 flex-1 overflow-y-auto">
            <div className="flex flex-col gap-3 p-3">
              {diff.data.truncated && (
                <Notice tone="warn">
                  <Ticked
                    text={`This diff is too large to show whole. For all of the run's work, use \`git diff ${short(run.base)} ${short(diff.data.at)}\` in the repository.`}
                  />
                </Notice>
              )}
              <FileList files={files} draft={draft} comments={comments} findings={findings} picked={picked} />
            </div>
          </div>
        </FileTree>
      )}
    </>
  );
}

function ChangeMark({ file: { change } }: { file: PatchFile }) {
  const [letter, colour] =
    change === "added" ? ["A", "text-good"] : change === "deleted" ? ["D", "text-bad"] : ["M", "text-muted"];
  return (
    <span aria-hidden className={`w-2.5 shrink-0 text-center font-mono text-[11px] ${colour}`}>
      {change?.startsWith("renamed") ? "R" : letter}
    </span>
  );
}
