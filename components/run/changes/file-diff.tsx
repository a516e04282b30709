// One file's diff, a page of lines at a time.
import clsx from "clsx";
import { ChevronRight, MessageSquare, Scale } from "lucide-react";
import { memo, useEffect, useMemo, useRef, useState } from "react";
import { LineFinding } from "@/components/shared/evidence/findings";
import { Exact } from "@/components/ui/text";
import type { PatchFile } from "@/server/core/diff";
import type { WordedFinding } from "@/server/core/model/finding";
import { findingsByRow } from "@/server/core/proof/finding-places";
import { More, PAGE_LINES } from "../code/more";
import { DiffRows } from "./diff-rows";
import type { Comment } from "./drafts";

/** `draft` is the key of the review that its comments belong to. A `picked` file opens and comes into view. */
type Props = { file: PatchFile; draft: string | null; comments: Comment[]; findings: WordedFinding[]; picked: boolean };

export const FileDiff = memo(function FileDiff({ file, draft, comments, findings, picked }: Props) {
  const placed = useMemo(() => findingsByRow(file.rows, findings), [file, findings]);
  const [open, setOpen] = useState(file.unfolded || comments.length + findings.length > 0);
  const [pages, setPages] = useState(1);
  const section = useRef<HTMLElement>(null);
  useEffect(() => {
    if (!picked) return;
    setOpen(true);
    // Only the list scrolls, and only once the file has its height.
    const frame = requestAnimationFrame(() =>
      section.current?.offsetParent?.scrollTo({ top: section.current.offsetTop - 12 }),
    );
    return () => cancelAnimationFrame(frame);
  }, [picked]);

  return (
    <section
      ref={section}
      aria-label={file.path}
      className={clsx("shrink-0 overflow-clip rounded-md border", picked && "border-accent/60")}
    >
      <button
        type="button"
        aria-expanded={open}
        onClick={() => setOpen(!open)}
        className={clsx(
          "-outline-offset-2 sticky top-0 z-1 flex min-h-8 w-full items-center gap-2 bg-page px-2.5 text-left text-xs",
          open && "border-b",
        )}
      >
        <ChevronRight aria-hidden className={clsx("size-3 shrink-0 text-muted", open && "rotate-90")} />
        <code className="wrap-anywhere font-medium">
          <Exact text={file.path} />
        </code>
        <span className="mr-auto truncate text-muted">
          <Exact text={file.change ?? ""} />
        </span>
        <FindingCount findings={findings} />
        <CommentCount count={comments.length} />
        {!file.binary && <LineCounts additions={file.additions} deletions={file.deletions} />}
      </button>
      {open && file.rows.length === 0 && findings.map((finding) => <LineFinding key={finding.id} finding={finding} />)}
      {open && file.rows.length === 0 && (
        <p className="px-3 py-2 text-muted text-xs">
          {file.binary ? "A binary or very large file, not shown." : "No lines changed."}
        </p>
      )}
      {open && (
        <div className="font-mono text-xs [tab-size:4]">
          {[...Array(pages).keys()].map((page) => (
            <DiffRows key={page} file={file} page={page} draft={draft} comments={comments} findings={placed} />
          ))}
          <More left={file.rows.length - pages * PAGE_LINES} noun="line" onClick={() => setPages(pages + 1)} />
        </div>
      )}
    </section>
  );
});

export function CommentCount({ count }: { count: number }) {
  if (count === 0) return null;
  return (
    <span className="flex shrink-0 items-center gap-0.5 text-accent">
      <MessageSquare role="img" aria-label="Comments:" className="size-3" /> {count}
    </span>
  );
}

export function FindingCount({ findings }: { findings: WordedFinding[] }) {
  if (findings.length === 0) return null;
  const isOpen = findings.some(
    ({ needs, accepted, ruling }) => needs !== "nobody" && !accepted && ruling?.ruling !== "intended",
  );
  return (
    <span className={clsx("flex shrink-0 items-center gap-0.5", isOpen ? "text-warn" : "text-muted")}>
      <Scale role="img" aria-label="Findings:" className="size-3" /> {findings.length}
    </span>
  );
}

export function LineCounts({ additions, deletions }: { additions: number; deletions: number }) {
  return (
    <span className="whitespace-nowrap tabular-nums">
      <span className="text-good">+{additions}</span> <span className="text-bad">−{deletions}</span>
    </span>
  );
}
