// Stored files that cannot be read. Each is renamed where it lies, which takes no room on a disk that may be full, and
// its new name is all that reminds the owner of it.

import { existsSync, readdirSync, readFileSync, renameSync } from "node:fs";
import { join } from "node:path";
import { decodeText } from "../core/decoding";
import { messageOf } from "../core/errors";

const SET_ASIDE = /^(.+)\.damaged-\d{8}T\d{9}$/;

/** What SQLite keeps beside a database, under its name. */
export const COMPANIONS = ["-wal", "-shm", "-journal"];

export function damagedName(name: string): string {
  return `${name}.damaged-${new Date().toISOString().replace(/[-:.Z]/g, "")}`;
}

/** The name under which `file` is kept. */
export function asideName(file: string, cause: string): string {
  const aside = damagedName(file);
  console.error(`${file} is damaged, and is kept as ${aside}. ${cause}`);
  return aside;
}

export function setAside(file: string, cause: string): string {
  const aside = asideName(file, cause);
  moveWithCompanions(file, aside);
  return aside;
}

export function moveWithCompanions(from: string, to: string): void {
  for (const end of [...COMPANIONS, ""]) if (existsSync(from + end)) renameSync(from + end, to + end);
}

/** Renames `file` to `NAME.backup` or, so that no backup is overwritten, to `NAME.2.backup` and so on. */
export function keepAsBackup(file: string, name: string): void {
  let backup = `${name}.backup`;
  for (let count = 2; existsSync(backup); count++) backup = `${name}.${count}.backup`;
  renameSync(file, backup);
}

/** The failures that say nothing about the file. */
const PASSING = new Set(["EMFILE", "ENFILE", "ENOMEM", "EAGAIN"]);

/** Null if there is no such file, or if it is damaged, for which it is set aside. */
export function readStored<Value>(file: string, parse: (text: string) => Value): Value | null {
  if (!existsSync(file)) return null;
  try {
    return parse(decodeText(readFileSync(file)));
  } catch (error) {
    if (PASSING.has(Object(error).code)) throw error;
    setAside(file, messageOf(error));
    return null;
  }
}

/** What has been set aside in a folder: where each lies, and the path that it had. */
export function damagedIn(folder: string): { path: string; was: string }[] {
  return (existsSync(folder) ? readdirSync(folder) : []).flatMap((name) => {
    const was = SET_ASIDE.exec(name)?.[1];
    return was ? [{ path: join(folder, name), was: join(folder, was) }] : [];
  });
}
