// What /tmp is to a sandboxed seat. On Linux it is the seat's temp folder, in which some of the real entries show.
// macOS cannot give one path two meanings, so there a seat gets those names in the real /tmp that nobody has yet.
import { lstatSync, type Stats } from "node:fs";
import { join } from "node:path";
import { isWithin } from "../system/paths";
import type { Effect, SeatPlace } from "./effect";

const ENTRY = /^(?:\/private)?\/tmp\/([^/]+)/;
/** A name that the sandbox can be told before the command runs. */
const PLAIN_NAME = /^\w[\w .+@=-]*$/;

function tmpNameOf(path: string): string | undefined {
  return ENTRY.exec(path)?.[1];
}

function entryAt(path: string): Stats | undefined {
  try {
    return lstatSync(path, { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}

/** An empty mount point, on which an entry of the real /tmp was shown. */
export function isPlaceholder({ mtimeMs, size, nlink }: Stats): boolean {
  return mtimeMs === 0 && (size === 0 || nlink === 2);
}

export function hasOwnEntry(temp: string, name: string): boolean {
  const entry = entryAt(join(temp, name));
  return entry !== undefined && !isPlaceholder(entry);
}

function holdsPlace(name: string, { worktree, temp, home, musterHome, repo, factory }: SeatPlace): boolean {
  return [worktree, temp, home, musterHome, repo, factory ?? ""].some((path) => isWithin(path, `/tmp/${name}`));
}

/** On Linux: whether /tmp/NAME is in the seat's temp folder. If not, it is the real one. */
export function isPrivateName(name: string, place: SeatPlace): boolean {
  if (place.sandbox !== "bubblewrap" || holdsPlace(name, place)) return false;
  return !entryAt(`/tmp/${name}`) || Boolean(place.tmpNames?.includes(name)) || hasOwnEntry(place.temp, name);
}

/** On macOS: whether the path is under a name in /tmp that the seat has, or could take. */
export function isUnderOwnName(path: string, place: SeatPlace): boolean {
  const name = place.sandbox === "seatbelt" ? tmpNameOf(path) : undefined;
  if (name === undefined || !PLAIN_NAME.test(name)) return false;
  return Boolean(place.tmpNames?.includes(name)) || !entryAt(`/tmp/${name}`);
}

/**
 * The names in the real /tmp that a call takes for itself. On Linux it takes a name by making, replacing or deleting
 * it, which leaves the real one alone; a write inside a real folder means that folder, and asks.
 */
export function takenNames(effects: Effect[], place: SeatPlace): string[] {
  const names = effects.flatMap((effect) => {
    if (effect.kind !== "write" && effect.kind !== "delete") return [];
    const name = tmpNameOf(effect.path);
    if (!name || holdsPlace(name, place)) return [];
    const makesIt = effect.path === `/tmp/${name}` || effect.commands.at(-1)?.[0] === "mkdir";
    return (place.sandbox === "bubblewrap" ? makesIt : isUnderOwnName(effect.path, place)) ? [name] : [];
  });
  return [...new Set(names)];
}
