// The tables whose rows are one JSON value under one id: a seat's briefing, a run's order, a schedule and the owner's settings.
import type { z } from "zod";
import { damagedName } from "../system/damage";
import type { Store, Tables } from "./database";
import { keyOf, readRow } from "./rows";

type Table = "Briefing" | "Order" | "Schedule" | "Settings";

/** The ids of the two rows of settings. */
export const OWNER_SETTINGS = "owner";
export const OWNER_DEVICES = "devices";

export function readDocument<Value>(tables: Tables, table: Table, id: string, schema: z.ZodType<Value>): Value | null {
  const row = tables.sql<{ data: string }>(`SELECT data FROM "${table}" WHERE id = ?`).get(id);
  return row ? readRow(tables, { table, id }, schema, row.data) : null;
}

/** But for the damaged ones. */
export function readDocuments<Value>(tables: Tables, table: Table, schema: z.ZodType<Value>): Value[] {
  const rows = tables.sql<{ id: string; data: string }>(`SELECT id, data FROM "${table}" ORDER BY id`).all();
  return rows.flatMap(({ id, data }) => readRow(tables, { table, id }, schema, data) ?? []);
}

export function hasDocument({ sql }: Tables, table: Table | "Batch", id: string): boolean {
  return sql(`SELECT 1 FROM "${table}" WHERE id = ?`).get(id) !== undefined;
}

/** Call it within a transaction. A row that was found damaged is not overwritten: it is kept under another id. */
export function putDocument({ sql, damaged }: Tables, table: Table, id: string, value: unknown): void {
  const found = damaged.get(keyOf({ table, id }));
  if (found?.id === id) {
    const aside = damagedName(id);
    sql(`UPDATE "${table}" SET id = ? WHERE id = ?`).run(aside, id);
    found.id = aside;
  }
  sql(`INSERT OR REPLACE INTO "${table}" (id, data) VALUES (?, ?)`).run(id, JSON.stringify(value));
}

export async function deleteDocument(store: Store, table: Table, id: string): Promise<void> {
  await store.transact(() => store.sql(`DELETE FROM "${table}" WHERE id = ?`).run(id), true);
}
