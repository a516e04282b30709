// A patch as a list of files, each with what happened to it.
import parseDiff from "parse-diff";
import { unquoted } from "./text";

/** A `remark` is "No newline at end of file". `before` and `after` are line numbers. */
export type Row = { kind: "hunk" | "remark" | "add" | "del" | "normal"; text: string; before?: number; after?: number };

export type PatchFile = Pick<parseDiff.File, "additions" | "deletions"> & {
  path: string;
  rows: Row[];
  change: string | null;
  binary: boolean;
  /** Whether it is drawn before a click asks for it. */
  unfolded: boolean;
};

/** Lines drawn unasked; beyond these, the page would be slow and the reader lost. */
const UNFOLDED_LINES = { perFile: 400, inAll: 3000 };

/** No blob, or the empty one by SHA-1 or SHA-256. Git shows no lines of any other blob only if it is binary. */
const NO_CONTENT = /^(0+$|e69de29|473a0f4)/;

export function filesInPatch(patch: string): PatchFile[] {
  let budget = UNFOLDED_LINES.inAll;
  return parseDiff(patch).map((file) => {
    const rows = file.chunks.flatMap<Row>(({ content, changes }) => [
      { kind: "hunk", text: content },
      ...changes.map(rowOf),
    ]);
    const unfolded = rows.length <= Math.min(UNFOLDED_LINES.perFile, budget);
    if (unfolded) budget -= rows.length;
    const blobs = file.index?.[0]?.split("..") ?? [];
    const binary = rows.length === 0 && blobs.some((blob) => !NO_CONTENT.test(blob));
    const path = unquoted((file.deleted ? file.from : file.to) ?? "");
    const { additions, deletions } = file;
    return { path, rows, additions, deletions, change: describeChange(file), binary, unfolded };
  });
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
