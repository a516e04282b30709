// Listing and reading a folder that someone else filled, without ever leaving it.

import { readdir, realpath, stat } from "node:fs/promises";
import { join } from "node:path";
import type { Unread } from "../../core/api/intake";
import { Problem } from "../../core/errors";
import { isWithin } from "../../system/paths";
import { readText } from "../yaml-file";

/** No prompt is this long, and a few such files would overfill a team's file. */
const MAX_BYTES = 256_000;
const MAX_DEPTH = 8;
const MAX_ENTRIES = 100_000;
const PASSED = /(^|\/)(node_modules|\.git|\.muster|\.next|\.?venv|__pycache__)$|\.claude\/(worktrees|plugins)$/;
const BUILT = /^(vendor|dist|build|target|third_party|coverage)$/;

export type IntakeFiles = { files: string[]; unread: Unread[] };

/** `root` is a real path. Links are taken last, so that a file is listed once and under its own name. */
export async function listFolder(root: string): Promise<IntakeFiles> {
  const listing: IntakeFiles = { files: [], unread: [] };
  const skip = (path: string, why: string) => listing.unread.push({ path, why });
  const entered = new Set<string>();
  const [folders, links]: [string[], string[]] = [[""], []];
  let entries = 0;

  async function enter(folder: string): Promise<void> {
    if (PASSED.test(folder) || BUILT.test(folder) || folder.split("/").length > MAX_DEPTH) return;
    const found = await readdir(join(root, folder), { withFileTypes: true }).catch(() => null);
    if (!found) return void skip(folder || ".", "The folder cannot be opened.");
    entries += found.length;
    for (const entry of found.sort((a, b) => (a.name < b.name ? -1 : 1))) {
      const path = join(folder, entry.name);
      if (entry.isSymbolicLink()) links.push(path);
      else if (entry.isDirectory()) folders.push(path);
      else if (entry.isFile()) listing.files.push(path);
      else skip(path, "It is not a plain file.");
    }
  }

  async function follow(path: string): Promise<void> {
    const real = await realpath(join(root, path)).catch(() => null);
    if (!real) return void skip(path, "It is a link that leads nowhere.");
    if (!isWithin(real, root)) return void skip(path, "It is a link that leads outside the folder.");
    if (!(await stat(real)).isDirectory()) return void listing.files.push(path);
    if (entered.has(real) || isWithin(join(root, path), real)) return;
    entered.add(real);
    folders.push(path);
  }

  while (folders.length + links.length > 0 && entries <= MAX_ENTRIES) {
    const folder = folders.shift();
    await (folder === undefined ? follow(links.shift() ?? "") : enter(folder));
  }
  if (folders.length > 0) skip(".", `It has more than ${MAX_ENTRIES} entries, and the deepest were not looked at.`);
  return listing;
}

/** The error's message says why the file cannot be read, and holds none of it. */
export async function readPlain(file: string): Promise<string> {
  if ((await stat(file)).size > MAX_BYTES) throw new Error(`It is larger than ${MAX_BYTES / 1000} kB.`);
  const text = await readText(file).catch((error: unknown) => {
    throw new Error(error instanceof Problem ? "It is binary." : "It cannot be opened.");
  });
  if (!text.trim()) throw new Error("It is empty.");
  return text;
}
