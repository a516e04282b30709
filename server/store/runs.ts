// Runs in the database: writing a change with its event, and reading a run back.

import { z } from "zod";
import { listingOf, summarize } from "../core/api/summary";
import { messageOf } from "../core/errors";
import { dayOf } from "../core/model/caps";
import type { Change } from "../core/model/change";
import type { RunEvent } from "../core/model/event";
import { NO_ITEMS, type Run, RunFacts, RunLists } from "../core/model/run";
import { needs } from "../core/workflow/needs";
import { isActive, nextSteps } from "../core/workflow/next-steps";
import { callRow, readCall } from "./calls";
import type { Store, Tables } from "./database";
import { grantRow } from "./grants";
import { noteDamage, readRow } from "./rows";
import { addSpending } from "./spending";

const PUT = {
  run: `INSERT INTO "Run" (id, state, repo, folder, factory, batch, startedAt, archived, listing, needs, data, issue, settledAt, neededAt, onForge)
    VALUES (@id, @state, @repo, @folder, @factory, @batch, @startedAt, @archived, @listing, @needs, @data, @issue, @settledAt, @neededAt, @onForge)
    ON CONFLICT (id) DO UPDATE SET state = @state, repo = @repo, folder = @folder, factory = @factory, batch = @batch,
      startedAt = @startedAt, archived = @archived, listing = @listing, needs = @needs, data = @data, settledAt = @settledAt,
      neededAt = @neededAt, onForge = @onForge`,
  item: 'INSERT INTO "Item" (runId, list, id, data) VALUES (?, ?, ?, ?) ON CONFLICT (runId, list, id) DO UPDATE SET data = excluded.data',
  call: `INSERT INTO "Call" (runId, id, state, fingerprint, text, data) VALUES (@runId, @id, @state, @fingerprint, @text, @data)
    ON CONFLICT (runId, id) DO UPDATE SET state = @state, fingerprint = @fingerprint, text = @text, data = @data`,
  grant: 'INSERT INTO "Grant" (id, repo, fingerprint, data) VALUES (@id, @repo, @fingerprint, @data)',
  use: 'UPDATE "Grant" SET uses = uses + 1, usedAt = ? WHERE id = ?',
  event:
    'INSERT INTO "Event" (runId, command, type, text, subject, at) VALUES (@runId, @command, @type, @text, @subject, @at)',
};

/** Writes `change` and its event in one transaction. `run` is the run with the change applied. */
export function saveChange(store: Store, run: Run, change: Change, command: string | null): Promise<RunEvent> {
  const { sql, transact } = store;
  const { calls = [], ...lists } = change.put ?? {};
  const runId = run.id;
  return transact(() => {
    const event = { ...change.event, runId, at: new Date().toISOString() };
    if (change.facts || run.closed) putRun(store, run);
    for (const [list, items = []] of Object.entries(lists)) putItems(store, runId, list, items);
    for (const call of calls) sql(PUT.call).run({ runId, id: call.id, ...callRow(call) });
    if (change.grant) sql(PUT.grant).run(grantRow(change.grant));
    for (const id of change.used ?? []) sql(PUT.use).run(event.at, id);
    if (change.spent) addSpending(store, dayOf(event.at), change.spent);
    const { type, text, ...subject } = change.event;
    const row = { runId, command, type, text, subject: JSON.stringify(subject), at: event.at };
    return { ...event, seq: Number(sql(PUT.event).run(row).lastInsertRowid) };
  }, !isRoutine(change));
}

export function putRun({ sql }: Tables, run: Run): void {
  const { id, repo, folder, factory, startedAt } = run;
  const open = isActive(run) ? null : needs(run);
  sql(PUT.run).run({
    ...{ id, repo, folder, startedAt, factory: factory?.name ?? null, batch: factory?.batch?.id ?? null },
    state: !open ? "active" : open.length > 0 ? "waiting" : "done",
    archived: Number(run.archived),
    issue: run.issue?.url ?? null,
    settledAt: [run.endedAt, run.landed?.at, run.pullRequest?.at].filter(Boolean).sort().at(-1) ?? null,
    neededAt:
      open
        ?.map(({ at }) => at)
        .sort()
        .at(-1) ?? null,
    onForge: Number(isOnForge(run)),
    listing: open && JSON.stringify(listingOf(run)),
    needs: open && JSON.stringify(open),
    data: JSON.stringify(RunFacts.parse(run)),
  });
}

function isOnForge({ archived, landed, publishing, pullRequest }: Run): boolean {
  return !archived && !landed && publishing !== undefined && Boolean(publishing.due || pullRequest?.state === "open");
}

export function putItems({ sql }: Tables, runId: string, list: string, items: { id?: unknown }[]): void {
  for (const item of items) sql(PUT.item).run(runId, list, item.id, JSON.stringify(item));
}

/** These come at every turn and hold nobody's words or decision, so they do not wait for the disk. */
function isRoutine({ event }: Change): boolean {
  return event.type === "call.allowed"
    ? event.decider === "policy"
    : event.type === "seat.usage" || event.type === "call.finished";
}

type Row = { runId: string; list: string; id: string; data: string };

/** The runs that Muster has work to do for. One that was damaged is read again, since its row may have been corrected. */
export function loadActiveRuns(store: Store): Run[] {
  const rows = store.sql<{ id: string }>(`SELECT id FROM "Run" WHERE state IN ('active', 'damaged')`).all();
  const runs = rows.flatMap(({ id }) => loadRun(store, id) ?? []);
  return runs.filter(isActive);
}

/** Null if there is no such run, or if it is damaged. Its row then says so, and lists leave it out. */
export function loadRun(store: Store, id: string): Run | null {
  const state = store.sql<{ state: string }>('SELECT state FROM "Run" WHERE id = ?').get(id)?.state;
  if (!state || state === "old") return null;
  const run = readRun(store, id);
  const mark = (): unknown =>
    run ? putRun(store, run) : store.sql(`UPDATE "Run" SET state = 'damaged' WHERE id = ?`).run(id);
  const isMarkWrong = run ? state === "damaged" || (state === "active") !== isActive(run) : state !== "damaged";
  if (isMarkWrong) store.transact(mark, false).catch(console.error);
  return run;
}

/** A run with a damaged row is left out whole: without one failed check or verdict, it might ship. */
export function readRun(tables: Tables, id: string): Run | null {
  const row = tables.sql<Pick<Row, "data">>('SELECT data FROM "Run" WHERE id = ?').get(id);
  const facts = row && readRow(tables, { table: "Run", id, runId: id }, RunFacts, row.data);
  const lists = facts && listsOf(tables, itemRows(tables, id));
  if (!facts || !lists) return null;
  const waiting = tables.sql<Row>(
    `SELECT runId, id, data FROM "Call" WHERE runId = ? AND state = 'waiting' ORDER BY seq`,
  );
  const calls = waiting.all(id).flatMap((call) => readCall(tables, call) ?? []);
  return ifCoherent(tables, { ...facts, id, ...lists, calls });
}

export function itemRows({ sql }: Tables, runId: string): Row[] {
  return sql<Row>('SELECT runId, list, id, data FROM "Item" WHERE runId = ? ORDER BY seq').all(runId);
}

function listsOf(tables: Tables, rows: Row[]): RunLists | null {
  const schemas: Record<string, z.ZodArray<z.ZodType> | undefined> = RunLists.shape;
  const lists: Record<string, unknown[]> = structuredClone(NO_ITEMS);
  for (const { runId, list, id, data } of rows) {
    const schema = schemas[list]?.element ?? z.never();
    const item = readRow(tables, { table: "Item", id: `${list}/${id}`, runId }, schema, data);
    if (item === null) return null;
    lists[list]?.push(item);
  }
  return lists as RunLists;
}

/** Rows that are sound one by one may still name one that is missing, and so fail every page that lists their run. */
function ifCoherent(tables: Tables, run: Run): Run | null {
  try {
    for (const read of [needs, summarize, nextSteps]) read(run);
    return run;
  } catch (error) {
    noteDamage(tables, { table: "Run", id: run.id, runId: run.id, cause: messageOf(error).replace(/\.$/, "") });
    return null;
  }
}
