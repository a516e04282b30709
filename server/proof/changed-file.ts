// A file that a commit changed, with its text on both sides.

import { sha256 } from "../system/hash";

export type FileChange = { status: "added" | "modified" | "deleted" | "renamed"; path: string; oldPath: string };

/** Null for a file that is not there. */
export type Read = (side: "base" | "head", path: string) => Promise<string | null>;

export type ChangedFile = FileChange & { base: string; head: string };

/** A commit and its base, as far as git shows them. */
export type Sides = {
  changes: FileChange[];
  read: Read;
  /** The paths of all files. */
  list(side: "base" | "head"): Promise<string[]>;
  /** The text files that hold these characters. */
  search(side: "base" | "head", text: string): Promise<string[]>;
};

/** Reads each file once. */
export function cachedReader(read: Read): Read {
  const texts = new Map<string, Promise<string | null>>();
  return (side, path) => {
    const key = `${side}:${path}`;
    const text = texts.get(key) ?? read(side, path);
    texts.set(key, text);
    return text;
  };
}

export async function load(change: FileChange, read: Read): Promise<ChangedFile> {
  const base = change.status === "added" ? null : await read("base", change.oldPath);
  const head = change.status === "deleted" ? null : await read("head", change.path);
  return { ...change, base: base ?? "", head: head ?? "" };
}

export function digest(text: string): string {
  return sha256(text).slice(0, 16);
}

/** The items that are left when each of `others` has cancelled one that it equals. */
export function without<T>(items: T[], others: T[], key: (item: T) => string): T[] {
  const counts = new Map<string, number>();
  for (const other of others) counts.set(key(other), (counts.get(key(other)) ?? 0) + 1);
  return items.filter((item) => {
    const left = counts.get(key(item)) ?? 0;
    counts.set(key(item), left - 1);
    return left <= 0;
  });
}

/** Tools find their files by name, so a renamed one is gone, and another has appeared. */
export function splitRename(change: FileChange): FileChange[] {
  if (change.status !== "renamed") return [change];
  return [
    { status: "deleted", path: change.oldPath, oldPath: change.oldPath },
    { status: "added", path: change.path, oldPath: change.path },
  ];
}
