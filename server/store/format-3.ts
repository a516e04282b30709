// Taking over what formats 1 and 2 stored: each run's rows, and the JSON files that are now tables.
import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { basename, join } from "node:path";
import { z } from "zod";
import { messageOf } from "../core/errors";
import { Batch } from "../core/model/batch";
import { Settings } from "../core/model/settings";
import { keepAsBackup, readStored, setAside } from "../system/damage";
import type { Home } from "../system/home";
import { putBatch } from "./batches";
import type { Store, Tables } from "./database";
import { hasDocument, OWNER_SETTINGS, putDocument } from "./documents";
import { type RawRun, upgradeRun } from "./format-3-runs";
import { noteDamage, readRow } from "./rows";
import { itemRows, putItems, putRun, readRun } from "./runs";

const Fields = z.record(z.string(), z.unknown());

/** A run that cannot be read keeps its rows as they are, and is tried again at each start. */
export function upgradeRuns(tables: Tables, home: Home): void {
  for (const { id } of tables.sql<{ id: string }>(`SELECT id FROM "Run" WHERE state = 'old'`).all()) {
    tables.sql("SAVEPOINT run").run();
    if (upgradeRows(tables, id, home.report(id))) importBriefings(tables, id, join(home.report(id), "context"));
    else tables.sql("ROLLBACK TO run").run();
    tables.sql("RELEASE run").run();
  }
}

function upgradeRows(tables: Tables, id: string, report: string): boolean {
  const before = rawRun(tables, id);
  const after = before && reshaped(tables, id, structuredClone(before), jsonIn(join(report, "status.json")));
  if (!before || !after) return false;
  tables.sql('UPDATE "Run" SET data = ? WHERE id = ?').run(JSON.stringify(after.facts), id);
  for (const list of Object.keys({ ...before.lists, ...after.lists })) {
    if (JSON.stringify(before.lists[list]) === JSON.stringify(after.lists[list])) continue;
    tables.sql('DELETE FROM "Item" WHERE runId = ? AND list = ?').run(id, list);
    putItems(tables, id, list, after.lists[list] ?? []);
  }
  const run = readRun(tables, id);
  if (run) putRun(tables, run);
  return run !== null;
}

function rawRun(tables: Tables, runId: string): RawRun | null {
  const row = tables.sql<{ data: string }>('SELECT data FROM "Run" WHERE id = ?').get(runId);
  const facts = row && readRow(tables, { table: "Run", id: runId, runId }, Fields, row.data);
  const lists: RawRun["lists"] = {};
  for (const { list, id, data } of itemRows(tables, runId)) {
    const item = readRow(tables, { table: "Item", id: `${list}/${id}`, runId }, Fields, data);
    if (!item) return null;
    lists[list] ??= [];
    lists[list].push(item);
  }
  return facts ? { facts, lists } : null;
}

function reshaped(tables: Tables, id: string, run: RawRun, reportStatus: unknown): RawRun | null {
  try {
    return upgradeRun(run, reportStatus);
  } catch (error) {
    noteDamage(tables, { table: "Run", id, runId: id, cause: messageOf(error).replace(/\.$/, "") });
    return null;
  }
}

/** These files stay where they are, even a damaged one: they belong to the report, whose manifest has their hashes. */
function importBriefings(tables: Tables, runId: string, folder: string): void {
  for (const file of jsonFilesIn(folder)) {
    const briefing = jsonIn(file);
    if (briefing) putDocument(tables, "Briefing", `${runId}/${basename(file, ".json")}`, briefing);
  }
}

/** The files move aside only after their rows are written. After a kill between the two, the rows hold. */
export async function importFiles(store: Store, { formerFiles }: Home): Promise<void> {
  const { settings, batches, orders } = formerFiles;
  for (const folder of [batches, orders])
    if (statSync(folder, { throwIfNoEntry: false })?.isFile()) setAside(folder, "It is not a folder.");
  const found = {
    settings: readStored(settings, (text) => Settings.parse(JSON.parse(text))),
    batches: jsonFilesIn(batches).flatMap((file) => readStored(file, (text) => Batch.parse(JSON.parse(text))) ?? []),
    orders: jsonFilesIn(orders).flatMap((file) => readStored(file, (text) => Order.parse(JSON.parse(text))) ?? []),
  };
  await store.transact(() => {
    if (found.settings && !hasDocument(store, "Settings", OWNER_SETTINGS))
      putDocument(store, "Settings", OWNER_SETTINGS, found.settings);
    for (const batch of found.batches) if (!hasDocument(store, "Batch", batch.id)) putBatch(store, batch, true);
    for (const order of found.orders)
      if (!hasDocument(store, "Order", order.run)) putDocument(store, "Order", order.run, order);
  }, true);
  for (const file of [settings, ...[batches, orders].flatMap(jsonFilesIn)].filter(existsSync))
    keepAsBackup(file, `${file}.format-2`);
}

const Order = z.looseObject({ run: z.string() });

function jsonFilesIn(folder: string): string[] {
  const names = existsSync(folder) && statSync(folder).isDirectory() ? readdirSync(folder) : [];
  return names.filter((name) => name.endsWith(".json")).map((name) => join(folder, name));
}

/** A report is the owner's to move, edit or delete. */
function jsonIn(file: string): unknown {
  try {
    return JSON.parse(readFileSync(file, "utf8"));
  } catch {
    return undefined;
  }
}
