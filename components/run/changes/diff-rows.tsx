// A stretch of a file's diff: coloured lines with their numbers, and the comments on them.
import clsx from "clsx";
import { Plus } from "lucide-react";
import { type KeyboardEvent, memo, useMemo, useRef, useState } from "react";
import { LineFinding } from "@/components/shared/evidence/findings";
import type { PatchFile, Row } from "@/server/core/diff";
import type { WordedFinding } from "@/server/core/model/finding";
import { CodeLine } from "../code/code-line";
import { highlight, type Piece } from "../code/highlight";
import { PAGE_LINES } from "../code/more";
import { type Comment, type Place, placeId, setComment } from "./drafts";
import { LineComment } from "./line-comment";

const TINTS: Partial<Record<Row["kind"], string>> = { add: "bg-good/8", del: "bg-bad/8" };
const SIGNS: Partial<Record<Row["kind"], string>> = { add: "+", del: "−" };
/** How much of a line is quoted to its author. */
const QUOTED_CHARACTERS = 200;

export function placeOf(path: string, { before, after, text }: Row): Place {
  return { path, side: after ? "new" : "old", line: after ?? before ?? 0, code: text.slice(0, QUOTED_CHARACTERS) };
}

/** Without a `draft`, no line takes a comment. */
type Props = {
  file: PatchFile;
  page: number;
  draft: string | null;
  comments: Comment[];
  findings: Map<Row, WordedFinding[]>;
};

export function DiffRows({ file, page, draft, comments, findings }: Props) {
  const lines = useMemo(() => {
    const rows = file.rows.slice(page * PAGE_LINES, (page + 1) * PAGE_LINES);
    const pieces = coloured(rows, file.path);
    return rows.map((row, index) => {
      const place = placeOf(file.path, row);
      return { id: place.line ? placeId(place) : `${index}`, row, place, pieces: pieces.get(row) };
    });
  }, [file, page]);
  const texts = new Map(comments.map((comment) => [placeId(comment), comment.text]));
  const first = lines.find(({ place }) => place.line)?.id;
  return lines.flatMap(({ id, ...line }) => [
    line.place.line && draft === null ? (
      <div key={id} className={clsx("flex", TINTS[line.row.kind])}>
        <span className="min-w-7 shrink-0 select-none text-right text-muted">{line.place.line}</span>
        <span className="w-4 shrink-0 select-none text-center text-muted">{SIGNS[line.row.kind]}</span>
        <div className="written min-w-0 flex-1 pr-2">
          <CodeLine text={line.row.text} pieces={line.pieces} />
        </div>
      </div>
    ) : line.place.line && draft !== null ? (
      <Line key={id} {...line} draft={draft} comment={texts.get(id) ?? ""} tabStop={id === first} />
    ) : (
      <div key={id} className={clsx("truncate px-3 py-0.5 text-muted", line.row.kind === "hunk" && "bg-sunken")}>
        <CodeLine text={line.row.text} pieces={undefined} />
      </div>
    ),
    ...(findings.get(line.row) ?? []).map((finding) => <LineFinding key={finding.id} finding={finding} />),
  ]);
}

/** Each side of each hunk is read alone, so that a string which one leaves open colours no other. */
function coloured(rows: Row[], path: string): Map<Row, Piece[] | undefined> {
  const hunks: Row[][] = [[]];
  for (const row of rows) row.kind === "hunk" ? hunks.push([]) : hunks.at(-1)?.push(row);
  const sides = hunks.flatMap((hunk) => [hunk.filter(({ before }) => before), hunk.filter(({ after }) => after)]);
  return new Map(
    sides.flatMap((side) => {
      const pieces = highlight(
        side.map(({ text }) => text),
        path,
      );
      return side.map((row, index) => [row, pieces[index]] as const);
    }),
  );
}

type LineProps = {
  row: Row;
  place: Place;
  pieces: Piece[] | undefined;
  draft: string;
  comment: string;
  tabStop: boolean;
};

const Line = memo(function Line({ row, place, pieces, draft, comment, tabStop }: LineProps) {
  const [editing, setEditing] = useState(false);
  const gutter = useRef<HTMLButtonElement>(null);
  const edit = (on: boolean) => {
    setEditing(on);
    if (!on) gutter.current?.focus();
  };
  return (
    <>
      <div className={clsx("group flex has-[>:focus-visible]:bg-accent/10", TINTS[row.kind])}>
        <button
          ref={gutter}
          type="button"
          data-line
          tabIndex={tabStop ? 0 : -1}
          aria-label={`Comment on ${place.side === "old" ? "removed " : ""}line ${place.line}`}
          onClick={() => edit(true)}
          onKeyDown={moveFocus}
          className="-outline-offset-2 flex shrink-0 scroll-mt-10 select-none items-start text-right text-muted"
        >
          <span className="min-w-9 max-sm:hidden">{row.before}</span>
          <span className="min-w-7 sm:min-w-9">{row.after ?? <span className="sm:hidden">{row.before}</span>}</span>
          <span className="relative w-5 text-center sm:w-6">
            {SIGNS[row.kind]}
            <Plus
              aria-hidden
              className="absolute top-px left-1 hidden size-4 rounded bg-accent-fill p-0.5 text-white group-hover:block in-focus-visible:block"
            />
          </span>
        </button>
        <div className="written min-w-0 flex-1 pr-2">
          <CodeLine text={row.text} pieces={pieces} />
        </div>
      </div>
      {(editing || comment) && (
        <LineComment
          line={place.line}
          text={comment}
          editing={editing}
          onEdit={edit}
          onChange={(text) => setComment(draft, { ...place, text })}
        />
      )}
    </>
  );
});

const STEPS: Record<string, number> = { ArrowDown: 1, ArrowUp: -1, PageDown: 20, PageUp: -20 };

/** Tab stops once in a file, and the arrows walk its lines and on into the next. */
function moveFocus(event: KeyboardEvent<HTMLElement>): void {
  const step = STEPS[event.key];
  if (!step) return;
  event.preventDefault();
  const lines = [...document.querySelectorAll<HTMLElement>("[data-line]")];
  lines[Math.max(0, Math.min(lines.length - 1, lines.indexOf(event.currentTarget) + step))]?.focus();
}
