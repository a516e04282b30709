// One server for each state folder. SQLite's file lock ends with its process, however that dies.
import { copyFileSync, statSync, truncateSync } from "node:fs";
import Database from "better-sqlite3";
import { Problem } from "../core/errors";
import { asideName, setAside } from "../system/damage";

/** Gives the function that releases the lock, or null if another process holds it. */
export function takeLock(file: string): (() => void) | null {
  if (statSync(file, { throwIfNoEntry: false })?.isFile() === false) setAside(file, "It is not a file.");
  const db = new Database(file, { timeout: 0 });
  try {
    db.exec("BEGIN EXCLUSIVE");
    return () => db.close();
  } catch (error) {
    db.close();
    if (!(error instanceof Database.SqliteError)) throw error;
    if (error.code === "SQLITE_BUSY") return null;
    if (!/^SQLITE_(NOTADB|CORRUPT)/.test(error.code))
      throw new Problem(`${file} cannot be locked: ${error.message}.`, "Make it writable, or delete it.");
    // It is emptied and not replaced, so that two who start at once still lock the same file.
    copyFileSync(file, asideName(file, error.message));
    truncateSync(file);
    return takeLock(file);
  }
}
