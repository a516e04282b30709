// A state folder that already holds runs: the one of e2e/formats/1.sql, and copies of it.
import { mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import Database from "better-sqlite3";
import { ROOT } from "./world";

export const STORED_RUN = "add-a-cd5bff";

/** Gives the database's file. The copies are named `copy-1` and so on. */
export function store(world, version, copies = 0) {
  mkdirSync(join(world.state, "private"), { recursive: true });
  const file = join(world.state, "private/muster.db");
  const db = new Database(file);
  db.pragma("journal_mode = WAL");
  db.pragma("foreign_keys = OFF");
  db.exec(readFileSync(join(ROOT, "prisma/migrations/001_init/migration.sql"), "utf8"));
  db.exec(readFileSync(join(ROOT, "e2e/formats/1.sql"), "utf8").replaceAll("WORLD", world.dir));
  const run = db.prepare(`INSERT INTO "Run" SELECT @id, replace(data, @from, @id) FROM "Run" WHERE id = @from`);
  const items = db.prepare(
    `INSERT INTO "Item" (runId, list, id, data) SELECT @id, list, id, data FROM "Item" WHERE runId = @from ORDER BY seq`,
  );
  db.transaction(() => {
    for (let copy = 1; copy <= copies; copy++)
      for (const insert of [run, items]) insert.run({ id: `copy-${copy}`, from: STORED_RUN });
  })();
  db.pragma(`user_version = ${version}`);
  db.close();
  return file;
}
