// A state folder that already holds what an older Muster stored in e2e/formats.
import { mkdirSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import Database from "better-sqlite3";
import { ROOT } from "./world";

export const STORED_RUN = "add-a-cd5bff";

const fixture = (world, path) => readFileSync(join(ROOT, "e2e/formats", path), "utf8").replaceAll("WORLD", world.dir);

function oldDatabase(world, dump, version) {
  mkdirSync(join(world.state, "private"), { recursive: true });
  const db = new Database(join(world.state, "private/muster.db"));
  db.pragma("journal_mode = WAL");
  db.pragma("foreign_keys = OFF");
  db.exec(readFileSync(join(ROOT, "prisma/migrations/001_init/migration.sql"), "utf8"));
  db.exec(`BEGIN; ${fixture(world, dump)} COMMIT;`);
  db.pragma(`user_version = ${version}`);
  return db;
}

/** The database and the files of format 2. Gives the files' texts by their paths. The runs' repository does not exist. */
export function storeRelease(world) {
  oldDatabase(world, "2.sql", 2).close();
  const folder = join(ROOT, "e2e/formats/2");
  const paths = readdirSync(folder, { recursive: true }).filter((path) => statSync(join(folder, path)).isFile());
  const files = Object.fromEntries(paths.map((path) => [path, fixture(world, `2/${path}`)]));
  world.write(world.state, files);
  return files;
}

/** The one run of format 1. Gives the database's file. Its copies are `copy-1` and so on, changed by `facts(number)`. */
export function store(world, version, copies = 0, facts = (_copy: number) => ({})) {
  const db = oldDatabase(world, "1.sql", version);
  const run = db.prepare(
    `INSERT INTO "Run" SELECT @id, json_patch(replace(data, @from, @id), @facts) FROM "Run" WHERE id = @from`,
  );
  const items = db.prepare(
    `INSERT INTO "Item" (runId, list, id, data) SELECT @id, list, id, data FROM "Item" WHERE runId = @from ORDER BY seq`,
  );
  db.transaction(() => {
    for (let copy = 1; copy <= copies; copy++)
      for (const insert of [run, items])
        insert.run({ id: `copy-${copy}`, from: STORED_RUN, facts: JSON.stringify(facts(copy)) });
  })();
  db.close();
  return db.name;
}

/** The facts that make a copy a landed run, which needs nothing. Each starts a minute after the one before. */
export function landedCopy(copy) {
  const at = new Date(Date.UTC(2026, 11, 26, 0, copy)).toISOString();
  const landed = { branch: "main", commit: "0".repeat(40), at };
  return { goal: `Goal number ${copy}`, startedAt: at, endedAt: at, landed };
}
