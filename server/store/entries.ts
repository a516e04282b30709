// The queue's entries in the database. Call what writes within a transaction.
import { Entry, isWaiting } from "../core/model/queue";
import type { Tables } from "./database";
import { readRow } from "./rows";

const PUT = `INSERT INTO "Entry" (id, waiting, place, issue, batch, schedule, run, data)
  VALUES (@id, @waiting, (SELECT coalesce(max(place), 0) + 1 FROM "Entry" WHERE waiting = @waiting), @issue, @batch, @schedule, @run, @data)
  ON CONFLICT (id) DO UPDATE SET place = iif(waiting = @waiting, place, excluded.place), waiting = @waiting, run = @run, data = @data`;

/** An entry goes to the end when it starts to wait, and when it stops. */
export function putEntry({ sql }: Tables, entry: Entry): void {
  const { id, issue, batch, schedule, run } = entry;
  const columns = { id, waiting: Number(isWaiting(entry)), issue: issue?.url, batch: batch?.id, schedule, run };
  sql(PUT).run({ ...columns, data: JSON.stringify(entry) });
}

export function deleteEntry({ sql }: Tables, id: string): void {
  sql('DELETE FROM "Entry" WHERE id = ?').run(id);
}

export function deleteWaitingRows({ sql }: Tables, batch: string): void {
  sql('DELETE FROM "Entry" WHERE waiting = 1 AND batch = ?').run(batch);
}

export function orderEntries({ sql }: Tables, ids: string[]): void {
  for (const [index, id] of ids.entries()) sql('UPDATE "Entry" SET place = ? WHERE id = ?').run(index + 1, id);
}

export function findEntry(tables: Tables, id: string): Entry | undefined {
  return select(tables, "WHERE id = ?", id)[0];
}

/** The first in line comes first. */
export function waitingEntries(tables: Tables): Entry[] {
  return select(tables, "WHERE waiting = 1 ORDER BY place");
}

/** The `latest` that no longer wait, and all whose run is one of `runs`. The oldest comes first. */
export function startedEntries(tables: Tables, runs: string[], latest = -1): Entry[] {
  const isOwn = "run IN (SELECT value FROM json_each(@runs))";
  const others = `SELECT id FROM "Entry" WHERE waiting = 0 AND (run IS NULL OR NOT ${isOwn}) ORDER BY place DESC LIMIT @latest`;
  return select(tables, `WHERE waiting = 0 AND (${isOwn} OR id IN (${others})) ORDER BY place`, {
    runs: JSON.stringify(runs),
    latest,
  });
}

/** Those that ended without a run since then: how many, and the latest, the oldest first. */
export function refusedSince(tables: Tables, since: string, limit: number): { count: number; entries: Entry[] } {
  const where = `WHERE waiting = 0 AND run IS NULL AND iif(json_valid(data), data ->> '$.refusal.at', NULL) >= ?`;
  const count = tables.sql<{ count: number }>(`SELECT count(*) AS count FROM "Entry" ${where}`).get(since)?.count ?? 0;
  return { count, entries: select(tables, `${where} ORDER BY place DESC LIMIT ?`, since, limit).reverse() };
}

export function countEntries({ sql }: Tables, waiting: boolean): number {
  const query = 'SELECT count(*) AS count FROM "Entry" WHERE waiting = ?';
  return sql<{ count: number }>(query).get(Number(waiting))?.count ?? 0;
}

/** Whether the issue at this address waits in the queue, or has a run. */
export function isIssueTaken({ sql }: Tables, url: string): boolean {
  const query = 'SELECT 1 FROM "Entry" WHERE issue = @url AND waiting = 1 UNION SELECT 1 FROM "Run" WHERE issue = @url';
  return sql(query).get({ url }) !== undefined;
}

/** Whether something that the schedule queued still waits, or is one of `runs`. */
export function isScheduleBusy({ sql }: Tables, schedule: string, runs: string[]): boolean {
  const query = 'SELECT 1 FROM "Entry" WHERE schedule = ? AND (waiting = 1 OR run IN (SELECT value FROM json_each(?)))';
  return sql(query).get(schedule, JSON.stringify(runs)) !== undefined;
}

function select(tables: Tables, clauses: string, ...values: unknown[]): Entry[] {
  const rows = tables.sql<{ id: string; data: string }>(`SELECT id, data FROM "Entry" ${clauses}`).all(...values);
  return rows.flatMap(({ id, data }) => readRow(tables, { table: "Entry", id }, Entry, data) ?? []);
}
