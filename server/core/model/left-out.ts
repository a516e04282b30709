// What a worktree holds beyond its claim, and what Muster saved of it. These schemas are the stored format.
import { z } from "zod";
import { LIMITS } from "../limits";
import { formatBytes, shellQuote } from "../text";

/** A difference between a worktree and its starting point that no commit holds. A folder's path ends with a slash. */
export const LeftOut = z.object({
  path: z.string(),
  why: z.enum(["ignored", "copied", "encrypted", "submodule", "repository", "empty", "stash"]),
});
export type LeftOut = z.infer<typeof LeftOut>;

const WHY: Record<LeftOut["why"], string> = {
  ignored: "git ignores it",
  copied: "the project copies it into each worktree, and never commits it",
  encrypted: "a git filter encrypts it, and Muster would commit it in clear",
  submodule: "it is inside a submodule",
  repository: "the history of a nested repository, whose files are committed as plain files",
  empty: "git keeps no empty folder",
  stash: "it was stashed and not taken back",
};

export function describeLeftOut({ path, why }: LeftOut): string {
  return `${path}: ${WHY[why]}`;
}

export const LargeFile = z.object({ path: z.string(), bytes: z.number() });
export type LargeFile = z.infer<typeof LargeFile>;

export function describeLarge({ path, bytes }: LargeFile): string {
  return `${path}: ${formatBytes(bytes)}`;
}

/** What the owner should know of a claim's files, a line for each. */
export function fileRemarks({ leftOut, large }: { leftOut: LeftOut[]; large: LargeFile[] }): string[] {
  return [
    ...leftOut.map((left) => `Not in the commit: ${describeLeftOut(left)}`),
    ...large.map((file) => `A large file: ${describeLarge(file)}`),
  ];
}

/** What a seat's worktree holds that no claim does: `files` that differ from the commit `from`, and what is `leftOut`. */
export const Unclaimed = z.object({
  seat: z.string(),
  from: z.string(),
  files: z.array(z.string()),
  leftOut: z.array(LeftOut),
});
export type Unclaimed = z.infer<typeof Unclaimed>;

export function unclaimedLines({ files, leftOut }: Unclaimed): string[] {
  const isCut = Math.max(files.length, leftOut.length) >= LIMITS.list;
  const lines = [...files.map((path) => `${path}: changed, and in no claim`), ...leftOut.map(describeLeftOut)];
  return isCut ? [...lines, "There may be more."] : lines;
}

/** Unclaimed work that Muster saved before it removed or reset the worktree. */
export const Saved = Unclaimed.extend({
  /** Holds `files`. */
  ref: z.string().nullable(),
  /** Holds what is `leftOut`, but for the stashes, which have refs. */
  folder: z.string().nullable(),
  stashes: z.array(z.string()),
  /** It is `due` to be put back if the seat gets a worktree again. */
  state: z.enum(["due", "restored", "kept"]),
  at: z.iso.datetime(),
});
export type Saved = z.infer<typeof Saved>;

/** Where each part of it is, and the command that shows it. */
export function placesOf({ from, ref, folder, stashes }: Saved): { what: string; command: string }[] {
  return [
    ...(ref ? [{ what: "The changed files", command: `git diff ${from.slice(0, 12)} ${ref}` }] : []),
    ...(folder ? [{ what: "What git does not hold", command: `ls -RA ${shellQuote(folder)}` }] : []),
    ...stashes.map((stash) => ({ what: "A stash", command: `git stash show -p ${stash}` })),
  ];
}

export function savedLines(saved: Saved): string[] {
  return [
    `Unclaimed work of ${saved.seat} is saved:`,
    ...unclaimedLines(saved).map((line) => `  ${line}`),
    ...placesOf(saved).map(({ what, command }) => `  ${what}: ${command}`),
  ];
}
