// One server for each state folder. SQLite's file lock ends with its process, however that dies.
import Database from "better-sqlite3";

/** Gives the function that releases the lock, or null if another process holds it. */
export function takeLock(file: string): (() => void) | null {
  const db = new Database(file, { timeout: 0 });
  try {
    db.exec("BEGIN EXCLUSIVE");
    return () => db.close();
  } catch (error) {
    db.close();
    if (error instanceof Database.SqliteError && error.code === "SQLITE_BUSY") return null;
    throw error;
  }
}
