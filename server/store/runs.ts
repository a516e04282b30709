// Runs in the database: writing a change with its event, and reading every run back.

import { z } from "zod";
import { summarize } from "../core/api/summary";
import { messageOf } from "../core/errors";
import type { Change, RunEvent } from "../core/model/change";
import { NO_ITEMS, type Run, RunFacts, RunLists } from "../core/model/run";
import { needs } from "../core/workflow/needs";
import { nextSteps } from "../core/workflow/next-steps";
import { callRow, readCall } from "./calls";
import type { Store } from "./database";
import { grantRow } from "./grants";
import { noteDamage, readRow } from "./rows";

const PUT = {
  run: 'INSERT INTO "Run" (id, data) VALUES (?, ?) ON CONFLICT (id) DO UPDATE SET data = excluded.data',
  item: 'INSERT INTO "Item" (runId, list, id, data) VALUES (?, ?, ?, ?) ON CONFLICT (runId, list, id) DO UPDATE SET data = excluded.data',
  call: `INSERT INTO "Call" (runId, id, state, fingerprint, text, data) VALUES (@runId, @id, @state, @fingerprint, @text, @data)
    ON CONFLICT (runId, id) DO UPDATE SET state = @state, fingerprint = @fingerprint, text = @text, data = @data`,
  grant: 'INSERT INTO "Grant" (id, repo, fingerprint, data) VALUES (@id, @repo, @fingerprint, @data)',
  use: 'UPDATE "Grant" SET uses = uses + 1, usedAt = ? WHERE id = ?',
  event: 'INSERT INTO "Event" (runId, command, type, text, at) VALUES (@runId, @command, @type, @text, @at)',
};

/** Writes `change` and its event in one transaction. `run` is the run with the change applied. */
export function saveChange(
  { sql, transact }: Store,
  run: Run,
  change: Change,
  command: string | null,
): Promise<RunEvent> {
  const { calls = [], ...lists } = change.put ?? {};
  const runId = run.id;
  return transact(() => {
    const event = { ...change.event, runId, at: new Date().toISOString() };
    if (change.facts) sql(PUT.run).run(runId, JSON.stringify(RunFacts.parse(run)));
    for (const [list, items = []] of Object.entries(lists))
      for (const item of items) sql(PUT.item).run(runId, list, item.id, JSON.stringify(item));
    for (const call of calls) sql(PUT.call).run({ runId, id: call.id, ...callRow(call) });
    if (change.grant) sql(PUT.grant).run(grantRow(change.grant));
    for (const id of change.used ?? []) sql(PUT.use).run(event.at, id);
    return { ...event, seq: Number(sql(PUT.event).run({ ...event, command }).lastInsertRowid) };
  }, !isRoutine(change));
}

/** These come at every turn and hold nobody's words or decision, so they do not wait for the disk. */
function isRoutine({ event: { type }, put }: Change): boolean {
  return (
    type === "seat.usage" ||
    type === "call.finished" ||
    (type === "call.allowed" && put?.calls?.[0]?.decider === "policy")
  );
}

type Row = { runId: string; list: string; id: string; data: string };

/** A run with a damaged row is left out whole: without one failed check or verdict, it might ship. */
export function loadRuns(store: Store): Run[] {
  const items = store.sql<Row>('SELECT runId, list, id, data FROM "Item" WHERE runId = ? ORDER BY seq');
  const waiting = store.sql<Row>(`SELECT runId, id, data FROM "Call" WHERE state = 'waiting' ORDER BY seq`).all();
  const runs = store.sql<Pick<Row, "id" | "data">>('SELECT id, data FROM "Run"').all();
  return runs.flatMap(({ id, data }) => {
    const facts = readRow(store, { table: "Run", id, runId: id }, RunFacts, data);
    const lists = facts && listsOf(store, items.all(id));
    const calls = waiting.flatMap((row) => (row.runId === id && readCall(store, row)) || []);
    return facts && lists ? ifCoherent(store, { ...facts, id, ...lists, calls }) : [];
  });
}

function listsOf(store: Store, rows: Row[]): RunLists | null {
  const schemas: Record<string, z.ZodArray<z.ZodType> | undefined> = RunLists.shape;
  const lists: Record<string, unknown[]> = structuredClone(NO_ITEMS);
  for (const { runId, list, id, data } of rows) {
    const schema = schemas[list]?.element ?? z.never();
    const item = readRow(store, { table: "Item", id: `${list}/${id}`, runId }, schema, data);
    if (item === null) return null;
    lists[list]?.push(item);
  }
  return lists as RunLists;
}

/** Rows that are sound one by one may still name one that is missing, and so fail every page that lists their run. */
function ifCoherent(store: Store, run: Run): Run[] {
  try {
    for (const read of [needs, summarize, nextSteps]) read(run);
    return [run];
  } catch (error) {
    noteDamage(store, { table: "Run", id: run.id, runId: run.id, cause: messageOf(error).replace(/\.$/, "") });
    return [];
  }
}
