// Which entries of the real /tmp show through a private one on Linux.
import { type Dirent, lstatSync, readdirSync } from "node:fs";
import { basename, join } from "node:path";
import { hasOwnEntry } from "../../policy/tmp";
import { makePlaceholder, removeUnused } from "./entries";

/** Each costs a mount, so in a crowded /tmp only the newest are shown. */
const MAX_ENTRIES = 100;
const PRIVATE = /^(ssh-|tmux-|screen|\.X11-unix|\.ICE-unix|vscode-|claude-|muster-[0-9a-f]{12}$)/;

function entries(): Dirent[] {
  return readdirSync("/tmp", { withFileTypes: true }).filter(
    (entry) => !entry.isSymbolicLink() && !PRIVATE.test(entry.name),
  );
}

/** The names in /tmp under which these paths lie. */
function namesOf(paths: string[]): Set<string> {
  return new Set(paths.flatMap((path) => /^\/tmp\/([^/]+)/.exec(path)?.[1] ?? []));
}

/** For a set-up or a check, whose scripts may name anything. `needed` are paths that must show. */
export function shownToCheck(needed: string[]): string[] {
  const paths = entries().map(({ name }) => `/tmp/${name}`);
  if (paths.length <= MAX_ENTRIES) return paths;
  const first = namesOf(needed);
  const rankOf = (path: string): number =>
    first.has(basename(path)) ? Number.MAX_VALUE : (lstatSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0);
  return paths
    .map((path) => ({ path, rank: rankOf(path) }))
    .sort((a, b) => b.rank - a.rank)
    .slice(0, MAX_ENTRIES)
    .map(({ path }) => path);
}

/** Of these entries, those that are `needed`, and those for which `isWanted` holds. */
export function onlyShown(shown: string[], needed: string[], isWanted: (entry: string) => boolean): string[] {
  const names = namesOf(needed);
  return shown.filter((entry) => names.has(basename(entry)) || isWanted(entry));
}

export type SeatTmp = {
  temp: string;
  needed: string[];
  /** Paths that the command names, and the names that it takes for files of its own. */
  named: string[];
  taken: string[];
};

/** A seat sees what it needs to run, the sockets of local servers, and what its command names and it has none of. */
export function shownToSeat({ temp, needed, named, taken }: SeatTmp): string[] {
  const [kept, wanted] = [namesOf(needed), namesOf(named)];
  const shown = entries().filter(
    (entry) =>
      kept.has(entry.name) ||
      ((entry.isSocket() || wanted.has(entry.name)) && !taken.includes(entry.name) && !hasOwnEntry(temp, entry.name)),
  );
  // bubblewrap would make a mount point too, but that could not be told from a file of the seat's.
  for (const entry of shown) makePlaceholder(join(temp, entry.name), entry.isDirectory());
  return shown.map(({ name }) => `/tmp/${name}`);
}

export function releaseNames(temp: string, names: string[]): void {
  removeUnused(names.map((name) => join(temp, name)));
}
