// One file's diff, with old and new line numbers.
import clsx from "clsx";
import { ChevronRight } from "lucide-react";
import type { Change, Chunk } from "parse-diff";
import { memo, useState } from "react";
import { Exact } from "../ui/text";
import type { ChangedFile } from "./changed-files";

const TINTS = { add: "bg-good/10", del: "bg-bad/10", normal: "" };
const GUTTER = "select-none pr-2 text-right align-top text-muted";

export const FileDiff = memo(function FileDiff({ file }: { file: ChangedFile }) {
  const [open, setOpen] = useState(file.unfolded);
  return (
    <section aria-label={file.path} className="shrink-0 overflow-hidden rounded-md border">
      <button
        type="button"
        aria-expanded={open}
        onClick={() => setOpen(!open)}
        className="-outline-offset-2 flex min-h-8 w-full items-center gap-2 bg-page px-2.5 text-left text-xs"
      >
        <ChevronRight aria-hidden className={clsx("size-3 shrink-0 text-muted", open && "rotate-90")} />
        <code className="wrap-anywhere font-medium">
          <Exact text={file.path} />
        </code>
        <span className="mr-auto truncate text-muted">{file.change}</span>
        {!file.binary && <LineCounts additions={file.additions} deletions={file.deletions} />}
      </button>
      {open && file.chunks.length === 0 && (
        <p className="border-t px-3 py-2 text-muted text-xs">
          {file.binary ? "A binary file, not shown." : "No lines changed."}
        </p>
      )}
      {open && file.chunks.length > 0 && (
        <table className="w-full table-fixed border-t font-mono text-xs [tab-size:4]">
          <colgroup>
            <col className="w-11" />
            <col className="w-11" />
            <col className="w-4" />
            <col />
          </colgroup>
          {file.chunks.map((chunk) => (
            <Hunk key={chunk.content} chunk={chunk} />
          ))}
        </table>
      )}
    </section>
  );
});

function Hunk({ chunk }: { chunk: Chunk }) {
  return (
    <tbody>
      <tr>
        <td colSpan={4} className="truncate bg-sunken px-3 py-0.5 text-muted">
          {chunk.content}
        </td>
      </tr>
      {chunk.changes.map((change) => (
        <Line key={`${lineNumbers(change)}/${change.content[0]}`} change={change} />
      ))}
    </tbody>
  );
}

function Line({ change }: { change: Change }) {
  // "\ No newline at end of file" is a remark on the line before it.
  const remark = change.content.startsWith("\\");
  const [before, after] = remark ? [] : lineNumbers(change);
  return (
    <tr className={remark ? "text-muted" : TINTS[change.type]}>
      <td className={GUTTER}>{before}</td>
      <td className={GUTTER}>{after}</td>
      <td className={GUTTER}>{change.content[0]}</td>
      <td className="written pr-2">
        <Exact text={change.content.slice(1).replace(/\r$/, "")} />
      </td>
    </tr>
  );
}

function lineNumbers(change: Change): [before: number | null, after: number | null] {
  if (change.type === "normal") return [change.ln1, change.ln2];
  return change.type === "del" ? [change.ln, null] : [null, change.ln];
}

export function LineCounts({ additions, deletions }: { additions: number; deletions: number }) {
  return (
    <span className="whitespace-nowrap tabular-nums">
      <span className="text-good">+{additions}</span> <span className="text-bad">−{deletions}</span>
    </span>
  );
}
