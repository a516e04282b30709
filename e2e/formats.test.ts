import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import Database from "better-sqlite3";
import { expect } from "vitest";
import { store } from "./support/stored";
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

test("data from a newer Muster is refused untouched", async ({ world }) => {
  const file = store(world, 999);
  const before = readFileSync(file);
  expect(await world.muster(["--no-open"])).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining("newer Muster"),
  });
  expect([readFileSync(file).equals(before), readdirSync(join(world.state, "private"))]).toEqual([true, ["muster.db"]]);
});
