// Files by their exact names, which need not be UTF-8. A `Raw` path has one character for each byte of the name.
import { lstatSync, realpathSync, type Stats } from "node:fs";
import { copyFile, link, mkdir, readdir, readlink, rm, symlink } from "node:fs/promises";
import { dirname, join } from "node:path";

export type Raw = string;

export function toRaw(path: string): Raw {
  return Buffer.from(path).toString("latin1");
}

export function fromRaw(path: Raw): string {
  return Buffer.from(path, "latin1").toString();
}

function bytesOf(root: string, path: Raw): Buffer {
  return Buffer.from(join(toRaw(root), path).replace(/\/$/, ""), "latin1");
}

/** Null if nothing is there, or if a link leads there. */
export function statIn(root: string, path: Raw): Stats | null {
  try {
    const [stats, folder] = [lstatSync(bytesOf(root, path), { throwIfNoEntry: false }), bytesOf(root, dirname(path))];
    return stats && realpathSync.native(folder).toLowerCase() === folder.toString().toLowerCase() ? stats : null;
  } catch {
    return null;
  }
}

export type FileEntry = { path: Raw; stats: Stats };

/** The files, links and empty folders at or below `path`. It stays out of a folder for which `skips` is true. */
export async function entriesAt(
  root: string,
  path: Raw,
  skips: (path: Raw, names: Raw[]) => boolean = () => false,
): Promise<FileEntry[]> {
  const stats = lstatSync(bytesOf(root, path), { throwIfNoEntry: false });
  if (!stats) return [];
  const names = stats.isDirectory() ? await readdir(bytesOf(root, path), "latin1") : [];
  if (skips(path, names)) return [];
  if (names.length === 0)
    return stats.isFile() || stats.isSymbolicLink() || stats.isDirectory() ? [{ path, stats }] : [];
  const found: FileEntry[][] = [];
  for (const name of names) found.push(await entriesAt(root, join(path, name), skips));
  return found.flat();
}

/** With `mayLink` a file takes no room twice, so the original must be about to go. No link in `to` is followed. */
export async function copyEntries(from: string, to: string, entries: FileEntry[], mayLink: boolean): Promise<void> {
  await mkdir(to, { recursive: true });
  for (const { path, stats } of entries) {
    const [source, target] = [bytesOf(from, path), bytesOf(to, path)];
    const parts = path.split("/");
    for (let depth = 1; depth < parts.length + Number(stats.isDirectory()); depth++) {
      const folder = bytesOf(to, parts.slice(0, depth).join("/"));
      if (lstatSync(folder, { throwIfNoEntry: false })?.isDirectory()) continue;
      await rm(folder, { force: true });
      await mkdir(folder);
    }
    if (stats.isDirectory()) continue;
    await rm(target, { force: true, recursive: true });
    if (stats.isSymbolicLink()) await symlink(await readlink(source, "buffer"), target);
    else if (mayLink) await link(source, target).catch(() => copyFile(source, target));
    else await copyFile(source, target);
  }
}
