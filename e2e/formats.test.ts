import { readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { open } from "node:fs/promises";
import { join } from "node:path";
import Database from "better-sqlite3";
import { execa } from "execa";
import { expect } from "vitest";
import { store, storeRelease } from "./support/stored";
import { test } from "./support/test";

test("data of format 1 is backed up and opens whole, and a second server uses the first", async ({ world }) => {
  const old = new Database(store(world, 1));
  const events = old.prepare('SELECT * FROM "Event"').all();
  old.close();
  const server = await world.serve();

  const { runs, needs } = await server.api("/home");
  expect([runs, needs]).toMatchObject([[{ goal: "Add a", status: "ship" }], [{ kind: "finished" }]]);
  expect((await server.api(`/runs/${runs[0].id}`)).run).toMatchObject({
    seats: [{ agent: "builder" }, { agent: "oracle" }],
    messages: [{ context: "It is there" }],
    verdicts: [{ result: "PASS" }],
  });
  expect([(await server.api("/audit")).entries.length, (await server.api("/grants")).length]).toEqual([4, 1]);
  const kept = new Database(join(world.state, "private/muster.db.format-1.backup"), { readonly: true });
  expect([kept.pragma("user_version", { simple: true }), kept.prepare('SELECT * FROM "Event"').all()]).toEqual([
    1,
    events,
  ]);
  kept.close();

  const { exitCode, stdout } = await world.muster(["--no-open"]);
  expect([exitCode, stdout]).toEqual([0, expect.stringMatching(`already running[^]*${server.origin}`)]);
});

const [ENDED, BATCH] = ["ended-ec6e55", "77de26fe590e"];

/** How the first release itself listed the runs of e2e/formats/2.sql. */
const RELEASED = {
  runs: [
    ...["Note a", "Waiting on pi", "Asking", "Unapproved"].map((goal) => ({ goal, status: "running" })),
    { goal: "Planned", status: "ship" },
    { goal: "Failed", status: "no-ship" },
    { goal: "Ended", status: "ship" },
    { goal: "Landed", status: "landed" },
  ],
  needs: ["plan", "finished", "finished", "finished", "approval", "message", "approval"].map((kind) => ({ kind })),
};

function contentsOf(file) {
  const db = new Database(file, { readonly: true });
  const tables = ["Run", "Item", "Call", "Grant", "Event"].map((table) => db.prepare(`SELECT * FROM "${table}"`).all());
  const format = db.pragma("user_version", { simple: true });
  db.close();
  return { format, tables };
}

async function stop({ child }) {
  child.kill();
  await child;
}

test("the first release's runs, grants, batch, briefings and settings open whole, and its files become backups", async ({
  world,
}) => {
  const files = storeRelease(world);
  const server = await world.serve();

  expect(await server.api("/home")).toMatchObject(RELEASED);
  expect(await server.api("/grants")).toMatchObject([{ label: expect.stringContaining("git push granted") }]);
  expect(await server.api("/batches")).toMatchObject([
    { id: BATCH, rows: [{ state: "running" }, { state: "waiting" }] },
  ]);
  expect(await server.api("/settings")).toMatchObject({ webhook: "http://owner:****@127.0.0.1:9/hook" });
  const briefing = JSON.parse(files[`reports/${ENDED}/context/builder.json`]);
  expect(await server.api(`/runs/${ENDED}/seats/builder/context`)).toMatchObject(briefing);
  expect((await server.api("/faults")).filter(({ damage }) => damage)).toEqual([]);
  const read = (path) => readFileSync(join(world.state, path), "utf8");
  for (const path of ["private/settings.json", `private/batches/${BATCH}.json`])
    expect(read(`${path}.format-2.backup`)).toBe(files[path]);
  // A private run's open question is in the database, which will forget it. A backup never would.
  expect(read("private/muster.db.format-2.backup")).not.toContain("hush-hush");

  await server.api("/settings", { webhook: "http://owner:second-secret@127.0.0.1:9/", afterSeconds: 86_400 });
  await server.api("/settings", { webhook: null });
  for (const path of ["private/muster.db", "private/muster.db-wal"]) {
    expect(read(path)).not.toMatch(/open-sesame|second-secret/);
    expect(statSync(join(world.state, path)).mode & 0o077).toBe(0);
  }
  await stop(server);

  // A file that comes back is not imported over its row, nor moved over its backup.
  world.write(world.state, { "private/settings.json": '{"webhook":"http://127.0.0.1:9/again"}' });
  const again = await world.serve();
  expect(await again.api("/settings")).toMatchObject({ webhook: null });
  expect(read("private/settings.json.format-2.backup")).toBe(files["private/settings.json"]);
  expect(await again.api("/home")).toMatchObject(RELEASED);
  await stop(again);
});

test("a migration that is killed halfway changes nothing, and the next start makes it", async ({ world }) => {
  const files = storeRelease(world);
  const database = join(world.state, "private/muster.db");
  const before = contentsOf(database);
  // The migration reads this file after it has upgraded other runs. As a pipe, it holds the migration there.
  const status = `reports/${ENDED}/status.json`;
  rmSync(join(world.state, status));
  await execa("mkfifo", [join(world.state, status)]);
  const killed = world.muster(["--no-open", "--port", "0"]);
  const pipe = await open(join(world.state, status), "w");
  killed.kill("SIGKILL");
  await killed;
  await pipe.close();
  expect(contentsOf(database)).toEqual(before);

  rmSync(join(world.state, status));
  world.write(world.state, { [status]: files[status] });
  const server = await world.serve();
  expect(await server.api("/home")).toMatchObject(RELEASED);
  expect(readdirSync(join(world.state, "private")).filter((name) => name.startsWith("muster.db.format"))).toEqual([
    "muster.db.format-2.backup",
  ]);
  await stop(server);
});

test("an order that was out with a worker is taken over", async ({ world }) => {
  storeRelease(world);
  const order = { id: "first", run: ENDED, checks: [] };
  world.write(world.state, { [`private/orders/${ENDED}.json`]: JSON.stringify(order) });
  await stop(await world.serve());
  const db = new Database(join(world.state, "private/muster.db"), { readonly: true });
  expect(JSON.parse(db.prepare('SELECT data FROM "Order" WHERE id = ?').pluck().get(ENDED))).toEqual(order);
  db.close();
});

test("data from a newer Muster is refused untouched", async ({ world }) => {
  const file = store(world, 999);
  const before = readFileSync(file);
  expect(await world.muster(["--no-open"])).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining("newer Muster"),
  });
  expect([readFileSync(file).equals(before), readdirSync(join(world.state, "private"))]).toEqual([true, ["muster.db"]]);
});
