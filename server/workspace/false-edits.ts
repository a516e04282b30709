// Files that git calls modified though nobody touched them, such as one committed with CRLF before an `eol=lf` rule.
import { existsSync } from "node:fs";
import { rm } from "node:fs/promises";
import { join } from "node:path";
import { fields, git, orNull, type Worktree } from "./git";

type Place = string | Worktree;

/** Those of these tracked files whose bytes and mode are exactly what the index holds. */
export async function falseEdits(where: Place, paths: string[]): Promise<string[]> {
  if (paths.length === 0) return [];
  const wanted = new Set(paths);
  const words = fields(await git(where, ["diff-files", "-z", "--raw", "--ignore-submodules"])).values();
  const found: string[] = [];
  for (const line of words) {
    const [before, after, id, , status] = line.slice(1).split(" ");
    const path = words.next().value ?? "";
    if (!wanted.has(path) || status !== "M" || before !== after || !before?.startsWith("100")) continue;
    if ((await git(where, ["hash-object", "--no-filters", "--", path])) === id) found.push(path);
  }
  return found;
}

/** git will not merge over such a file, but does over a missing one. Those that `merge` does not write are put back. */
export async function withoutFiles<Result>(
  where: Place,
  paths: string[],
  merge: () => Promise<Result>,
): Promise<Result> {
  const root = typeof where === "string" ? where : where.path;
  try {
    for (const path of paths) await rm(join(root, path));
    return await merge();
  } finally {
    for (const path of paths.filter((each) => !existsSync(join(root, each))))
      await git(where, ["checkout-index", "--quiet", "--", path]).catch(orNull);
  }
}
