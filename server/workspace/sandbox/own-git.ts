// A stash, linked worktrees and fetched refs of the seat's own, on Linux. Folders of the seat's are mounted where git keeps those,
// with all else that is there put back read-only, so git's own commands work and the owner's stash is out of reach.
import { cpSync, existsSync, lstatSync, mkdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { entriesOf, type PathAccess } from "./bounds";

const FOLDERS = ["refs", "logs/refs", "worktrees"];
/** What a fetch writes below refs/. */
const FETCHED = ["remotes", "tags"];
const FETCHED_MARK = "fetched";

/** `own` is a folder that no agent can write, and `common` is the repository's. These bounds go after git's usual ones. */
export function ownGitBounds(own: string, common: string, fetches: boolean): PathAccess[] {
  const hasFetched = fetches || existsSync(join(own, FETCHED_MARK));
  if (hasFetched) copyNewerRefs(own, common);
  const isOwn = (name: string): boolean => /^stash(\.lock)?$/.test(name) || (hasFetched && FETCHED.includes(name));
  const folders = FOLDERS.flatMap((name): PathAccess[] => {
    const [from, path] = [join(own, name), join(common, name)];
    for (const folder of [from, path]) mkdirSync(folder, { recursive: true });
    const kept = entriesOf(path).filter((entry) => name === "worktrees" || !isOwn(basename(entry)));
    return [{ path, from, may: "write" }, ...kept.map((entry): PathAccess => ({ path: entry, may: "read" }))];
  });
  return [...folders, ...ownersStash(own, common)];
}

/** A command that may change what the owner shares must still mean by `origin/main` what its seat has fetched. */
export function fetchedBounds(own: string, common: string): PathAccess[] {
  if (!existsSync(join(own, FETCHED_MARK))) return [];
  return ["refs/remotes", "logs/refs/remotes"].map((name): PathAccess => {
    const [from, path] = [join(own, name), join(common, name)];
    for (const folder of [from, path]) mkdirSync(folder, { recursive: true });
    return { path, from, may: "write" };
  });
}

/** From its first fetch on, a seat has copies of these refs. Each is the seat's or the owner's, whichever was written last. */
function copyNewerRefs(own: string, common: string): void {
  mkdirSync(join(own, "refs"), { recursive: true });
  writeFileSync(join(own, FETCHED_MARK), "");
  // The seat can write there, and a link of its making would lead the copy elsewhere.
  const isDue = (from: string, to: string): boolean => {
    const [theirs, ours] = [statSync(from), lstatSync(to, { throwIfNoEntry: false })];
    if (theirs.isDirectory()) return ours?.isDirectory() ?? true;
    return !from.endsWith(".lock") && (!ours || (ours.isFile() && theirs.mtimeMs > ours.mtimeMs));
  };
  for (const name of FETCHED.filter((each) => existsSync(join(common, "refs", each))))
    cpSync(join(common, "refs", name), join(own, "refs", name), { recursive: true, filter: isDue });
}

const CREDENTIAL = /(?<=https?:\/\/)[^\s/@]+@|^\s*extraheader\s*=.*$/gim;

export function withoutCredentials(settings: string): string {
  return settings.replace(CREDENTIAL, "");
}

/** A token in a remote's address is left out of the settings that a command reads. `copy` is where to keep those. */
export function settingsWithoutCredentials(copy: string, common: string): PathAccess[] {
  const settings = readFileSync(join(common, "config"), "utf8");
  const harmless = withoutCredentials(settings);
  if (harmless === settings) return [];
  mkdirSync(dirname(copy), { recursive: true });
  if (!existsSync(copy) || readFileSync(copy, "utf8") !== harmless) writeFileSync(copy, harmless);
  return [{ path: join(common, "config"), from: copy, may: "read" }];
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
