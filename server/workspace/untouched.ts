// Files that git takes for changed though nobody touched them, because they were committed before the attribute that
// would now convert them: a CRLF file before `eol=lf`, or a picture before `filter=lfs`.
import type { Raw } from "../system/file-names";
import { fields } from "./git";
import { type Difference, differences, type Index } from "./staging";

/** Of the differences between `from` and `tree`, which the worktree's files have just been staged as. */
export async function untouchedSince(
  index: Index,
  from: string,
  tree: string,
  changes?: Map<Raw, Difference>,
): Promise<[Raw, Difference][]> {
  const files = [...(changes ?? (await differences(index, from, tree)))].filter(
    ([, { before, after }]) => before.startsWith("100") && before.slice(0, 6) === after.slice(0, 6),
  );
  if (files.length === 0) return [];
  const names = files.map(([path]) => `${quoted(path)}\n`).join("");
  const asOnDisk = (await index(["hash-object", "--no-filters", "--stdin-paths"], names)).split("\n");
  const converted = files.flatMap((file, at) =>
    file[1].after.slice(7) === asOnDisk[at] ? [] : { file, id: asOnDisk[at] },
  );
  if (converted.length === 0) return [];
  // A checkout converts too, so a file with mixed line ends is on the disk as no commit has it.
  const counts = await index(["diff-tree", "-r", "-z", "--no-renames", "--numstat", "--ignore-cr-at-eol", from, tree]);
  const edited = new Set(fields(counts).flatMap((entry) => /^(?!0\t0\t)[\d-]+\t[\d-]+\t(.*)$/s.exec(entry)?.[1] ?? []));
  return converted.flatMap(({ file, id }) => (file[1].before.slice(7) === id || !edited.has(file[0]) ? [file] : []));
}

function quoted(path: Raw): Raw {
  return `"${path.replace(/["\\\n\r]/g, (mark) => `\\${mark.charCodeAt(0).toString(8).padStart(3, "0")}`)}"`;
}
