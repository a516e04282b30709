import { readdirSync, readFileSync, statSync, truncateSync } from "node:fs";
import { join } from "node:path";
import Database from "better-sqlite3";
import { expect } from "vitest";
import { STORED_RUN, store } from "./support/stored";
import { test } from "./support/test";

const status = async (world, ...flags) => JSON.parse((await world.muster(["status", "--json", ...flags])).stdout);

const batch = (world, id) =>
  JSON.stringify({
    ...{ format: 1, id, repo: world.dir, factory: "notes", file: "rows.csv", ignored: [], stopped: false },
    ...{ rows: [{ line: 2, values: {}, tries: 1, refusal: null }], at: "2026-01-01T00:00:00.000Z" },
  });

test("with many runs and damage of every kind, Muster starts, names each, and keeps it", async ({ world }) => {
  const db = new Database(store(world, 2, 110));
  db.exec(`
    UPDATE "Run" SET data = substr(data, 1, 90) WHERE id = 'copy-1';
    UPDATE "Item" SET data = '{"id":7}' WHERE runId = 'copy-2' AND list = 'verdicts';
    UPDATE "Call" SET data = '' WHERE seq = (SELECT min(seq) FROM "Call");
    UPDATE "Grant" SET data = 'null'`);
  const files = {
    "settings.json": '{"webhook":"http://127.0.0.1:9/ho',
    "server.lock": "not a database, though it is long enough to have been the header of one".repeat(3),
    "orders/cut.json": '{"id":"1',
    token: "\0\0\0",
    "batches/cut.json": batch(world, "cut").slice(0, 50),
  };
  const folder = join(world.state, "private");
  world.write(folder, files);
  const server = await world.serve();

  const { runs } = await server.api("/home");
  expect(runs).toHaveLength(109);
  expect((await server.api("/audit")).entries).toHaveLength(3);
  expect(await server.api("/grants")).toEqual([]);
  await server.api("/settings", { webhook: null });
  const told = (await server.api("/faults")).map(({ error, fix }) => `${error} ${fix}`);
  for (const name of [...Object.keys(files), "run copy-1 ", "run copy-2 ", `call of the run ${STORED_RUN}`, "Grant"])
    expect(told).toContainEqual(expect.stringContaining(name));

  for (const { damage } of await server.api("/faults")) await server.api("/faults/dismiss", { damage });
  expect(await server.api("/faults")).toEqual([]);
  const kept = readdirSync(join(folder, "damaged")).map((name) => readFileSync(join(folder, "damaged", name), "utf8"));
  expect(kept).toEqual(expect.arrayContaining(Object.values(files)));
  expect(db.prepare(`SELECT length(data) FROM "Run" WHERE id = 'copy-1'`).pluck().get()).toBe(90);
  db.close();
  server.child.kill();
  await server.child;
});

test("an empty database is named and kept with its log, and no batch starts over", async ({ world }) => {
  const folder = join(world.state, "private");
  world.write(folder, { "muster.db": "", "muster.db-wal": "the last changes", "batches/b.json": batch(world, "b") });
  const { faults, runs } = await status(world, "--dismiss");
  expect(runs).toEqual([]);
  expect(faults).toMatchObject([{ error: expect.stringContaining("muster.db was damaged") }]);
  expect(readFileSync(join(folder, "damaged", `${faults[0].damage}-wal`), "utf8")).toBe("the last changes");
  const server = await world.serve();
  expect(await server.api("/batches")).toMatchObject([{ id: "b", state: "stopped" }]);
  expect(await server.api("/faults")).toEqual([]);
});

test("a folder in place of the database, and a file in place of the batches, are named", async ({ world }) => {
  world.write(join(world.state, "private"), { "muster.db/notes": "mine", batches: "mine" });
  const told = (await status(world)).faults.map(({ error }) => error);
  for (const name of ["muster.db", "batches"])
    expect(told).toContainEqual(expect.stringContaining(`${name} was damaged`));
});

test("of a database that is cut short, the runs that are whole remain", async ({ world }) => {
  const file = store(world, 2, 8);
  truncateSync(file, statSync(file).size - 6000);
  const before = readFileSync(file);
  const server = await world.serve();
  const [fault] = await server.api("/faults");
  expect(readFileSync(join(world.state, "private", fault.damage)).equals(before)).toBe(true);
  const { runs } = await server.api("/home");
  expect(runs.map(({ id }) => id)).toContain(STORED_RUN);
  expect(runs.length).toBeLessThan(9);
  expect(new Set(runs.map(({ status }) => status))).toEqual(new Set(["ship"]));
  expect((await server.api("/audit")).entries).toHaveLength(4);
});

/** Lets Muster migrate the stored runs, and then changes its rows. */
async function edit(world, sql) {
  await status(world);
  const db = new Database(join(world.state, "private/muster.db"));
  db.exec(sql);
  return db;
}

test("an ended run's damaged row is named once the run is opened, and the run is back when it is corrected", async ({
  world,
}) => {
  store(world, 2, 2);
  const where = "WHERE runId = 'copy-1' AND list = 'verdicts'";
  const db = await edit(
    world,
    `UPDATE "Item" SET data = '!' || data ${where}; UPDATE "Run" SET listing = '', needs = '' WHERE id = 'copy-2'`,
  );
  expect((await world.muster(["status", "copy-1"])).stderr).toContain('There is no run "copy-1"');
  const { faults, runs, needs } = await status(world);
  expect(faults).toMatchObject([{ fix: expect.stringContaining("The run copy-1 is left out") }]);
  expect(runs.map(({ id }) => id).sort()).toEqual([STORED_RUN, "copy-2"]);
  expect(needs).toHaveLength(2);

  db.exec(`UPDATE "Item" SET data = substr(data, 2) ${where}`).close();
  expect(await status(world)).toMatchObject({ faults: [], runs: { length: 3 }, needs: { length: 3 } });
});

test("a run that was damaged when the format changed is upgraded once it is corrected", async ({ world }) => {
  const db = new Database(store(world, 2));
  db.exec(`UPDATE "Run" SET data = '!' || data`);
  expect(await status(world)).toMatchObject({ faults: { length: 1 }, runs: [] });
  db.exec(`UPDATE "Run" SET data = substr(data, 2)`).close();
  expect(await status(world)).toMatchObject({ faults: [], runs: [{ status: "ship" }] });
});

test("damaged rows of the settings and of a batch are named, and new settings do not overwrite them", async ({
  world,
}) => {
  const db = await edit(
    world,
    `INSERT INTO "Settings" VALUES ('owner', '{"webh'); INSERT INTO "Batch" VALUES ('b', '', 1, '{}')`,
  );
  const server = await world.serve();
  for (const table of ["Settings", "Batch"])
    expect(await server.api("/faults")).toContainEqual(
      expect.objectContaining({ error: expect.stringContaining(`table ${table}`) }),
    );
  await server.api("/settings/suggestions", { suggestByModel: true });
  expect(await server.api("/settings")).toMatchObject({ suggestByModel: true });
  expect(db.prepare('SELECT data FROM "Settings"').pluck().all()).toContain('{"webh');
  db.close();
});

test("a database that is damaged after an orderly stop is found, and its settings are saved", async ({ world }) => {
  const file = store(world, 2, 8);
  world.write(join(world.state, "private"), { "settings.json": '{"webhook":null,"afterSeconds":7}' });
  const db = await edit(world, `INSERT INTO "Order" VALUES ('last', zeroblob(100000))`);
  db.close();
  const first = await world.serve();
  first.child.kill();
  await first.child;
  truncateSync(file, statSync(file).size - 6000);
  const server = await world.serve();
  expect(await server.api("/faults")).toMatchObject([{ error: expect.stringContaining("muster.db was damaged") }]);
  expect((await server.api("/home")).runs).toHaveLength(9);
  expect(await server.api("/settings")).toMatchObject({ afterSeconds: 7 });
});
