// A sandbox can open a single entry of a folder only if it is there, so a missing one is made before its command starts.
import { closeSync, lstatSync, lutimesSync, mkdirSync, openSync, rmdirSync, rmSync } from "node:fs";
import { isPlaceholder } from "../../policy/tmp";

/** Gives those that it made. One that ends with a slash is a folder. */
export function makeEntries(paths: string[]): string[] {
  return paths.filter((path) => makePlaceholder(path, path.endsWith("/")));
}

/** It is empty, and has a time by which it can be told from anything that a command has written. */
export function makePlaceholder(path: string, isFolder: boolean): boolean {
  try {
    if (isFolder) mkdirSync(path);
    else closeSync(openSync(path, "wx"));
    lutimesSync(path, 0, 0);
    return true;
  } catch {
    // It is there already, or the command will fail to write it too.
    return false;
  }
}

export function removeUnused(paths: string[]): void {
  for (const path of paths) {
    try {
      const stat = lstatSync(path);
      if (isPlaceholder(stat)) (stat.isDirectory() ? rmdirSync : rmSync)(path);
    } catch {
      // The command has removed it, or put something else there.
    }
  }
}
