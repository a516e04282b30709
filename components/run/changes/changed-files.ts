// A patch as a list of files, each with what happened to it.
import parseDiff from "parse-diff";
import { unquoted } from "@/server/core/text";

/** A `remark` is "No newline at end of file". `before` and `after` are line numbers. */
export type Row = { kind: "hunk" | "remark" | "add" | "del" | "normal"; text: string; before?: number; after?: number };

export type ChangedFile = Pick<parseDiff.File, "additions" | "deletions"> & {
  path: string;
  rows: Row[];
  change: string | null;
  binary: boolean;
  /** Whether it is drawn before a click asks for it. */
  unfolded: boolean;
};

/** Lines drawn unasked; beyond these, the page would be slow and the reader lost. */
const UNFOLDED_LINES = { perFile: 400, inAll: 3000 };

export function changedFiles(patch: string): ChangedFile[] {
  let budget = UNFOLDED_LINES.inAll;
  // Each file is parsed alone, since the parser drops the line that marks one as binary.
  return patch.split(/(?<=\n)(?=diff --git )/).flatMap((section) =>
    parseDiff(section).map((file) => {
      const rows = file.chunks.flatMap<Row>(({ content, changes }) => [
        { kind: "hunk", text: content },
        ...changes.map(rowOf),
      ]);
      const lines = rows.length;
      const unfolded = lines <= Math.min(UNFOLDED_LINES.perFile, budget);
      if (unfolded) budget -= lines;
      const binary = lines === 0 && /^(Binary files |GIT binary patch)/m.test(section);
      const path = unquoted((file.deleted ? file.from : file.to) ?? section.split("\n", 1)[0] ?? "");
      const { additions, deletions } = file;
      return { path, rows, additions, deletions, change: describeChange(file), binary, unfolded };
    }),
  );
}

function rowOf(change: parseDiff.Change): Row {
  const text = change.content.slice(1).replace(/\r$/, "");
  if (change.content.startsWith("\\")) return { kind: "remark", text: text.trim() };
  if (change.type === "normal") return { kind: "normal", text, before: change.ln1, after: change.ln2 };
  return change.type === "del" ? { kind: "del", text, before: change.ln } : { kind: "add", text, after: change.ln };
}

function describeChange(file: parseDiff.File): string | null {
  if (file.new) return "added";
  if (file.deleted) return "deleted";
  if (file.from !== file.to) return `renamed from ${unquoted(file.from ?? "")}`;
  return file.oldMode === file.newMode ? null : `mode ${file.oldMode} → ${file.newMode}`;
}
