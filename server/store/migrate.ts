// Brings the database file up to this version's format, after backing it up. `user_version` counts the migrations applied.
import {
  chmodSync,
  closeSync,
  existsSync,
  openSync,
  readdirSync,
  readFileSync,
  readSync,
  rmSync,
  statSync,
} from "node:fs";
import Database from "better-sqlite3";
import { messageOf, Problem } from "../core/errors";
import { UNSTORED } from "../core/workflow/privacy";
import { keepAsBackup } from "../system/damage";
import { installed } from "../system/install";

/** Where SQLite's file header holds it. */
const USER_VERSION_AT = 60;

const migrations = readdirSync(installed("prisma/migrations")).sort();

export const FORMAT = migrations.length;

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
  if (version <= FORMAT) return;
  throw new Problem(
    `${file} was written by a newer Muster: its format is ${version}, and this one reads up to ${FORMAT}.`,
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

export function openDatabase(file: string): Database.Database {
  assertKnown(file, versionOf(file));
  const db = new Database(file);
  // It holds the webhook's password. SQLite gives its log the same mode.
  chmodSync(file, 0o600);
  db.pragma("journal_mode = WAL");
  db.pragma("secure_delete = ON");
  return db;
}

/** The tables change, and `upgrade` runs, in one transaction. A kill leaves the old format whole. */
export function migrate(db: Database.Database, format: number, upgrade: () => void = () => {}): void {
  const version = Number(db.pragma("user_version", { simple: true }));
  const draftOf = (old: number): string => `${db.name}.format-${old}.part`;
  if (version > 0 && version < format) copyTo(db, draftOf(version));
  // This has no effect inside a transaction, and without it a table's rebuild would delete its children.
  db.pragma("foreign_keys = OFF");
  db.pragma("synchronous = FULL");
  db.transaction(() => {
    for (const name of migrations.slice(version, format))
      db.exec(readFileSync(installed("prisma/migrations", name, "migration.sql"), "utf8"));
    if (version < format) db.pragma(`user_version = ${format}`);
    upgrade();
  })();
  db.pragma("foreign_keys = ON");
  if (version < format) db.pragma("wal_checkpoint(TRUNCATE)");
  // A copy becomes a backup only now, so a migration that fails again and again leaves one copy.
  for (let old = 1; old < format; old++)
    if (existsSync(draftOf(old))) keepAsBackup(draftOf(old), `${db.name}.format-${old}`);
}

/** A private run will forget the words that it still has, so a backup does not get them. */
const FORGET_WORDS = `
  WITH private AS (SELECT id FROM "Run" WHERE CASE WHEN json_valid(data) THEN data ->> 'private' END)
  UPDATE "Item" SET data = CASE list
    WHEN 'deliveries' THEN json_set(data, '$.text', @unstored)
    ELSE json_set(data,
      '$.context', iif(data ->> 'context' = '', '', @unstored),
      '$.ask', iif(data ->> 'ask' IS NULL, NULL, @unstored),
      '$.blocker', iif(data ->> 'blocker' IS NULL, NULL, @unstored)) END
  WHERE runId IN private AND CASE WHEN json_valid(data) THEN list = 'messages' OR list = 'deliveries' AND EXISTS (
    SELECT 1 FROM "Item" AS message
    WHERE message.runId = "Item".runId AND message.list = 'messages' AND message.id = "Item".data ->> 'about') END`;

function copyTo(db: Database.Database, file: string): void {
  rmSync(file, { force: true });
  db.prepare("VACUUM INTO ?").run(file);
  const copy = new Database(file);
  copy.pragma("secure_delete = ON");
  copy.prepare(FORGET_WORDS).run({ unstored: UNSTORED });
  copy.close();
}
