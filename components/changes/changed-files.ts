// A patch as a list of files, each with what happened to it.
import parseDiff from "parse-diff";

export type ChangedFile = Pick<parseDiff.File, "chunks" | "additions" | "deletions"> & {
  path: string;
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
      const lines = file.chunks.reduce((total, { changes }) => total + changes.length, 0);
      const unfolded = lines <= Math.min(UNFOLDED_LINES.perFile, budget);
      if (unfolded) budget -= lines;
      const binary = lines === 0 && /^(Binary files |GIT binary patch)/m.test(section);
      const path = (file.deleted ? file.from : file.to) ?? section.split("\n", 1)[0] ?? "";
      return { ...file, path, change: describeChange(file), binary, unfolded };
    }),
  );
}

function describeChange(file: parseDiff.File): string | null {
  if (file.new) return "added";
  if (file.deleted) return "deleted";
  if (file.from !== file.to) return `renamed from ${file.from}`;
  return file.oldMode === file.newMode ? null : `mode ${file.oldMode} → ${file.newMode}`;
}
