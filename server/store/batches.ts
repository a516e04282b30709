// Batches in the database.
import type { Paging } from "../core/api/inputs";
import { Batch } from "../core/model/batch";
import type { Tables } from "./database";
import { readRow } from "./rows";

/** Call it within a transaction. A batch is `pending` until its rows are in the queue. */
export function putBatch({ sql }: Tables, batch: Batch, pending: boolean): void {
  const put = sql('INSERT OR REPLACE INTO "Batch" (id, at, pending, data) VALUES (?, ?, ?, ?)');
  put.run(batch.id, batch.at, Number(pending), JSON.stringify(batch));
}

export function findBatch(tables: Tables, id: string): Batch | undefined {
  return select(tables, "WHERE id = ?", id)[0];
}

/** The batches that have a run of this factory in this repository. */
export type OfFactory = { repo: string; factory: string };

const OF_FACTORY = 'WHERE id IN (SELECT batch FROM "Run" WHERE repo = @repo AND factory = @factory)';

export function countBatches({ sql }: Tables, of: OfFactory): number {
  return sql<{ count: number }>(`SELECT count(*) AS count FROM "Batch" ${OF_FACTORY}`).get(of)?.count ?? 0;
}

/** Newest first. */
export function readBatches(tables: Tables, { limit = -1, offset = 0 }: Paging = {}, of?: OfFactory): Batch[] {
  const where = of ? OF_FACTORY : "";
  return select(tables, `${where} ORDER BY at DESC LIMIT @limit OFFSET @offset`, { ...of, limit, offset });
}

/** Those that may have a row to queue. The row of a run that cannot be read counts as not launched. */
export function pendingBatches(tables: Tables): Batch[] {
  return select(tables, `WHERE pending = 1 OR id IN (SELECT batch FROM "Run" WHERE state = 'damaged')`);
}

function select(tables: Tables, clauses: string, ...values: unknown[]): Batch[] {
  const rows = tables.sql<{ id: string; data: string }>(`SELECT id, data FROM "Batch" ${clauses}`).all(...values);
  return rows.flatMap(({ id, data }) => readRow(tables, { table: "Batch", id }, Batch, data) ?? []);
}
