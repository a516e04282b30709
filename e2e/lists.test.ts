// Lists of many stored runs: whole as they always were, or a page at a time.
import { expect } from "vitest";
import { withDelta } from "../server/core/api/delta";
import { TALLY } from "./support/plans";
import { landedCopy, STORED_RUN, store } from "./support/stored";
import { test } from "./support/test";

const ids = (runs) => runs.map(({ id }) => id);

test("runs, their disk use and `muster status` come in pages, and needs cover every page", async ({ world }) => {
  store(world, 2, 70, (copy) => ({ ...landedCopy(copy), archived: copy > 45 }));
  const server = await world.serve();

  const whole = await server.api("/home");
  expect(Object.keys(whole)).toEqual(["dir", "needs", "runs"]);
  expect(whole.runs).toHaveLength(71);
  expect(await server.api("/home?limit=2&offset=1")).toMatchObject({
    runs: [{ id: "copy-69" }, { id: "copy-68" }],
    total: 71,
    needs: [{ runId: STORED_RUN }],
    needing: [{ id: STORED_RUN }],
  });
  await expect(server.api("/home?limit=-1")).rejects.toThrow("400");
  expect(Object.keys(await server.api("/disk"))).toEqual(ids(whole.runs));
  expect(Object.keys(await server.api("/disk?runs=copy-2,copy-1,none"))).toEqual(["copy-2", "copy-1"]);

  const status = async (...args) => (await world.muster(["status", ...args])).stdout;
  expect(await status()).toMatch(/copy-26 .*\n.*\n.*\n {2}Page 1 of 3, of 46 runs. .*--page 2`$/);
  expect(JSON.parse(await status("--json")).runs).toHaveLength(46);
  expect(ids(JSON.parse(await status("--json", "--page", "3")).runs)).toEqual([
    ...[5, 4, 3, 2, 1].map((copy) => `copy-${copy}`),
    STORED_RUN,
  ]);
  expect(ids(JSON.parse(await status("copy-7", "--json")).runs)).toEqual(["copy-7"]);
});

test("ended runs that need the owner come in pages, and the rest are counted", async ({ world }) => {
  store(world, 2, 249, (copy) => ({ ...landedCopy(copy), landed: undefined }));
  const server = await world.serve();

  const { needs, more } = await server.api("/home?limit=50");
  expect([needs.length, more]).toEqual([20, 230]);
  expect((await server.api("/home")).needs).toHaveLength(250);
  expect((await server.api("/home?limit=1&status=waiting")).total).toBe(250);
  expect(await server.api("/morning")).toMatchObject({ runs: { length: 40 }, more: 210 });
  const status = async (...args) => (await world.muster(["status", ...args])).stdout;
  expect(await status("--page", "2")).toContain("210 older runs also need you: `muster status --page 3`");
  expect(JSON.parse(await status("copy-1", "--json")).needs).toMatchObject([{ runId: "copy-1" }]);
});

test("a page is sent what has changed since the answer that it holds, or else the whole", async ({ world }) => {
  store(world, 2, 30, landedCopy);
  const server = await world.serve();
  const ask = (has) => server.api("/home", undefined, { "muster-tab": "one", "muster-has": has });

  const first = await ask("");
  expect((await ask(first.version)).delta).toBeNull();
  await server.api("/runs/copy-7/archive", {});
  const [whole, { delta }] = [await server.api("/home"), await ask(first.version)];
  expect(withDelta(first.delta.value, delta)).toEqual(whole);
  expect(JSON.stringify(delta).length).toBeLessThan(300);
  expect((await ask("from an earlier start")).delta).toEqual({ value: whole });
});

test("a large file is read in another process, and its fault keeps its line", async ({ world }) => {
  const server = await world.serve();
  const check = (source) => server.api("/teams/check", { repo: world.repo(TALLY), source });
  const long = `name: long\n${"# A remark\n".repeat(5000)}agents:\n  builder: { mode: implement }\n`;

  expect((await check(long)).team.name).toBe("long");
  expect((await check(`${long}name: again`)).fault).toMatchObject({ line: 5004, fix: expect.stringMatching(/rename/) });
});

test("a factory's runs and batches come in pages, and its figures are of all its runs", async ({ world }) => {
  const repo = world.repo({ ...TALLY, ".muster/factories/note/factory.yaml": "name: note\ngoal: Note it\n" });
  const factory = (copy) => ({ name: "note", folder: "", values: {}, kickoffs: {}, batch: { id: `b${copy}`, row: 0 } });
  store(world, 2, 3, (copy) => ({ ...landedCopy(copy), repo, factory: factory(copy) }));
  for (const copy of [1, 2, 3, 4]) {
    const about = { format: 1, id: `b${copy}`, repo, factory: "note", file: "rows.csv", ignored: [], stopped: true };
    const batch = {
      ...about,
      rows: [{ line: 2, values: {}, tries: 1, refusal: null }],
      at: landedCopy(copy).startedAt,
    };
    world.write(world.state, { [`private/batches/b${copy}.json`]: JSON.stringify(batch) });
  }
  const server = await world.serve();
  const query = new URLSearchParams({ repo });

  const history = async (paging) =>
    (await server.api(`/factories?${query}${paging}`)).find(({ name }) => name === "note").history;
  expect(ids((await history("")).runs)).toEqual(["copy-3", "copy-2", "copy-1"]);
  expect(await history("&limit=1&offset=1")).toMatchObject({
    runs: [{ id: "copy-2" }],
    total: 3,
    shipped: 3,
    batches: 3,
  });
  expect(ids(await server.api("/batches"))).toEqual(["b4", "b3", "b2", "b1"]);
  expect(await server.api(`/batches?${query}&factory=note&limit=1&offset=1`)).toMatchObject([
    { id: "b2", state: "shipped" },
  ]);
});

test("start-up takes up a closed run whose landing was under way", async ({ world }) => {
  const repo = world.repo(TALLY);
  const landing = { branch: "main", commit: world.git(repo, "rev-parse", "HEAD") };
  store(world, 2, 1, () => ({ repo, landing }));
  const server = await world.serve();
  const statusOfCopy = async () => (await server.api("/home?prefix=copy")).runs[0].status;
  await expect.poll(statusOfCopy).toBe("landed");
});
