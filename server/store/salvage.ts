// A database file that is damaged: it is set aside, and a new one gets all that can still be read of it.
import { existsSync, renameSync, rmSync, statSync } from "node:fs";
import Database from "better-sqlite3";
import { COMPANIONS, setAside } from "../system/damage";
import { FORMAT, migrate, openDatabase } from "./migrate";

/** True if the file was damaged, and has been replaced. */
export function replaceIfDamaged(file: string): boolean {
  const cause = damageIn(file);
  if (!cause) return false;
  const fresh = `${file}.salvage`;
  for (const end of ["", ...COMPANIONS]) rmSync(fresh + end, { force: true });
  const to = openDatabase(fresh);
  if (sizeOf(file) > 0) salvage(file, to);
  else migrate(to, FORMAT);
  to.close();
  setAside(file, cause);
  renameSync(fresh, file);
  return true;
}

function sizeOf(file: string): number {
  const found = statSync(file, { throwIfNoEntry: false });
  return found?.isFile() ? found.size : 0;
}

function damageIn(file: string): string | null {
  // SQLite takes an empty file for a new database, and deletes its log.
  if (sizeOf(file) === 0) return existsSync(file) ? "It is empty, or not a file." : null;
  const db = new Database(file, { readonly: true });
  try {
    const found = String(db.pragma("quick_check(1)", { simple: true }));
    return found === "ok" ? null : found;
  } catch (error) {
    if (isCorruption(error)) return error.message;
    throw error;
  } finally {
    db.close();
  }
}

function isCorruption(error: unknown): error is Error {
  return (
    error instanceof Database.SqliteError &&
    /^SQLITE_(CORRUPT|NOTADB|CONSTRAINT|ERROR|IOERR_SHORT_READ)/.test(error.code)
  );
}

/**
 * A run is taken only with all of its items, since without one verdict it might ship. Its history may have gaps.
 * The new file has the format of the damaged one, and is then migrated like any other.
 */
function salvage(file: string, to: Database.Database): void {
  const from = new Database(file, { readonly: true });
  const copy = (table: string, where = "true", ...values: string[]): void => {
    let insert: Database.Statement | undefined;
    for (const row of from
      .prepare<string[], unknown[]>(`SELECT * FROM "${table}" WHERE ${where}`)
      .raw()
      .iterate(...values)) {
      insert ??= to.prepare(`INSERT INTO "${table}" VALUES (${row.map(() => "?").join()})`);
      insert.run(row);
    }
  };
  const ids: string[] = [];
  try {
    // Otherwise SQLite reads nothing of a file that is shorter than its header says.
    asFarAsItGoes(() => from.unsafeMode().pragma("writable_schema = ON"));
    let format = FORMAT;
    asFarAsItGoes(() => {
      format = Math.min(Number(from.pragma("user_version", { simple: true })) || FORMAT, FORMAT);
    });
    migrate(to, format);
    for (const source of ['"Run"', '"Run" NOT INDEXED'])
      asFarAsItGoes(() => {
        for (const id of from.prepare<[], string>(`SELECT id FROM ${source}`).pluck().iterate()) ids.push(id);
      });
    to.exec("BEGIN");
    for (const id of new Set(ids)) {
      const whole = to.transaction(() => {
        copy("Run", "id = ?", id);
        copy("Item", "runId = ?", id);
      });
      if (asFarAsItGoes(whole))
        for (const table of ["Call", "Event"]) asFarAsItGoes(() => copy(table, "runId = ?", id));
    }
    for (const table of ["Grant", "Settings", "Batch", "Order", "Briefing", "Entry", "Schedule", "Spending"])
      asFarAsItGoes(() => copy(table));
    to.exec("COMMIT");
  } finally {
    from.close();
  }
}

/** False if the work met damage. */
function asFarAsItGoes(work: () => unknown): boolean {
  try {
    work();
    return true;
  } catch (error) {
    if (isCorruption(error)) return false;
    throw error;
  }
}
