// Brings the database file up to this version's format, after backing it up. `user_version` counts the migrations applied.
import {
  closeSync,
  existsSync,
  openSync,
  readdirSync,
  readFileSync,
  readSync,
  renameSync,
  rmSync,
  statSync,
} from "node:fs";
import Database from "better-sqlite3";
import { messageOf, Problem } from "../core/errors";
import { installed } from "../system/install";

/** Where SQLite's file header holds it. */
const USER_VERSION_AT = 60;

const migrations = readdirSync(installed("prisma/migrations")).sort();

/** Refuses a newer Muster's data, without writing a byte. */
export function assertReadable(file: string): void {
  if (!statSync(file, { throwIfNoEntry: false })?.isFile()) return;
  const header = Buffer.alloc(USER_VERSION_AT + 4);
  const handle = openSync(file, "r");
  readSync(handle, header);
  closeSync(handle);
  if (header.toString("latin1").startsWith("SQLite format 3")) assertKnown(file, header.readUInt32BE(USER_VERSION_AT));
}

function assertKnown(file: string, version: number): void {
  if (version <= migrations.length) return;
  throw new Problem(
    `${file} was written by a newer Muster: its format is ${version}, and this one reads up to ${migrations.length}.`,
    "Upgrade Muster, or set MUSTER_HOME to another folder.",
  );
}

/** A newer version may so far stand only in the write-ahead log, which closing a writable connection would fold in. */
function versionOf(file: string): number {
  if (!existsSync(file)) return 0;
  const db = new Database(file, { readonly: true });
  try {
    return Number(db.pragma("user_version", { simple: true }));
  } catch (error) {
    throw new Problem(
      `${file} cannot be read: ${messageOf(error)}.`,
      "Put a backup in its place, or set MUSTER_HOME to another folder.",
    );
  } finally {
    db.close();
  }
}

export function migrate(file: string): void {
  const version = versionOf(file);
  assertKnown(file, version);
  const db = new Database(file);
  try {
    if (version > 0 && version < migrations.length) {
      const backup = `${file}.format-${version}.backup`;
      rmSync(`${backup}.part`, { force: true });
      db.prepare("VACUUM INTO ?").run(`${backup}.part`);
      renameSync(`${backup}.part`, backup);
    }
    db.pragma("journal_mode = WAL");
    // This has no effect inside a transaction, and without it a table's rebuild would delete its children.
    db.pragma("foreign_keys = OFF");
    for (const [index, name] of migrations.entries()) {
      if (index < version) continue;
      db.transaction(() => {
        db.exec(readFileSync(installed("prisma/migrations", name, "migration.sql"), "utf8"));
        db.pragma(`user_version = ${index + 1}`);
      })();
    }
  } finally {
    db.close();
  }
}
