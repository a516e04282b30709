// Brings the database file up to this version's format. `user_version` counts the migrations applied.
import { readdirSync, readFileSync } from "node:fs";
import Database from "better-sqlite3";
import { Problem } from "../core/errors";
import { installed } from "../system/install";

export function migrate(file: string): void {
  const migrations = readdirSync(installed("prisma/migrations")).sort();
  const db = new Database(file);
  try {
    const version = Number(db.pragma("user_version", { simple: true }));
    if (version > migrations.length) {
      throw new Problem(
        `${file} was written by a newer Muster.`,
        "Upgrade Muster, or set MUSTER_HOME to another folder.",
      );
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
