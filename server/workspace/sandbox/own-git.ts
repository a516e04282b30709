// A stash and linked worktrees of the seat's own, on Linux. Folders of the seat's are mounted where git keeps those,
// with all else that is there put back read-only, so git's own commands work and the owner's stash is out of reach.
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { entriesOf, type PathAccess } from "./bounds";

const FOLDERS = ["refs", "logs/refs", "worktrees"];

/** `own` is a folder that no agent can write, and `common` is the repository's. These bounds go after git's usual ones. */
export function ownGitBounds(own: string, common: string): PathAccess[] {
  const folders = FOLDERS.flatMap((name): PathAccess[] => {
    const [from, path] = [join(own, name), join(common, name)];
    for (const folder of [from, path]) mkdirSync(folder, { recursive: true });
    const kept = entriesOf(path).filter((entry) => name === "worktrees" || !/^stash(\.lock)?$/.test(basename(entry)));
    return [{ path, from, may: "write" }, ...kept.map((entry): PathAccess => ({ path: entry, may: "read" }))];
  });
  return [...folders, ...ownersStash(own, common)];
}

/** It goes under another name, where it still keeps its objects from being pruned. */
function ownersStash(own: string, common: string): PathAccess[] {
  const [log, packed] = [join(common, "logs/refs/stash"), join(common, "packed-refs")];
  const top = existsSync(log) ? readFileSync(log, "utf8").trimEnd().split("\n").at(-1)?.split(" ")[1] : undefined;
  if (!top) return [];
  const written = (name: string, text: string): PathAccess => {
    const from = join(own, basename(name));
    if (!existsSync(from) || readFileSync(from, "utf8") !== text) writeFileSync(from, text);
    return { path: join(common, name), from, may: "read" };
  };
  return [
    written("refs/owner-stash", `${top}\n`),
    { path: join(common, "logs/refs/owner-stash"), from: log, may: "read" },
    ...(existsSync(packed)
      ? [written("packed-refs", readFileSync(packed, "utf8").replace(/^\w+ refs\/stash\n/m, ""))]
      : []),
  ];
}
