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

test("with over a thousand runs and damage of every kind, Muster starts, names each, and keeps it", async ({
  world,
}) => {
  const db = new Database(store(world, 2, 1100));
  db.exec(`
    UPDATE "Run" SET data = substr(data, 1, 90) WHERE id = 'copy-1';
    UPDATE "Item" SET data = '{"id":7}' WHERE runId = 'copy-2' AND list = 'verdicts';
    UPDATE "Call" SET data = '' WHERE seq = (SELECT min(seq) FROM "Call");
    UPDATE "Grant" SET data = 'null'`);
  const files = {
    "settings.json": '{"webhook":"http://127.0.0.1:9/ho',
    "server.lock": "not a database, though it is long enough to have been the header of one".repeat(3),
    token: "\0\0\0",
    "batches/cut.json": batch(world, "cut").slice(0, 50),
  };
  const folder = join(world.state, "private");
  world.write(folder, files);
  const server = await world.serve();

  const { runs } = await server.api("/home");
  expect(runs).toHaveLength(1099);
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
