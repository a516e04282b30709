// The calls that the owner decided, and those that an unattended run refused. A decision is final, so each is read once.

import { setImmediate } from "node:timers/promises";
import type { PastAsk } from "../policy/suggested-grants";
import { readCall } from "./calls";
import type { Store } from "./database";

/** Calls searched in one go: about 10 ms, after which terminals and the gate get their turn. */
const SLICE = 2000;

/** `last` is the `seq` up to which calls were read, and `waiting` are those of them that were undecided. */
type Read = { last: number; waiting: number[]; asks: Map<string, PastAsk[]> };
type Row = { seq: number; runId: string; id: string; state: string; data: string };
type RunRow = { repo: string | null; isPublic: number | null };

const reads = new WeakMap<Store, Read>();

/** By repository. */
export async function readPastAsks(store: Store): Promise<ReadonlyMap<string, PastAsk[]>> {
  const read: Read = reads.get(store) ?? { last: 0, waiting: [], asks: new Map() };
  reads.set(store, read);
  const newest = store.sql<{ seq: number | null }>('SELECT max(seq) AS seq FROM "Call"').get()?.seq ?? 0;
  while (read.last < newest) {
    const [from, to] = [read.last, Math.min(read.last + SLICE, newest)];
    take(store, read, rowsIn(store, "seq > ? AND seq <= ?", from, to));
    read.last = to;
    await setImmediate();
  }
  take(store, read, rowsIn(store, "seq IN (SELECT value FROM json_each(?))", JSON.stringify(read.waiting.splice(0))));
  return read.asks;
}

/** `text` has a call's state and decider side by side, and searching it spares parsing the JSON of all the others. */
function rowsIn(store: Store, range: string, ...values: unknown[]): Row[] {
  const wanted = "state = 'waiting' OR instr(text, 'ed owner ') OR instr(text, ' denied unattended ')";
  return store.sql<Row>(`SELECT seq, runId, id, state, data FROM "Call" WHERE ${range} AND (${wanted})`).all(...values);
}

function take(store: Store, { waiting, asks }: Read, rows: Row[]): void {
  const runOf = store.sql<RunRow>(
    `SELECT repo, CASE WHEN json_valid(data) THEN NOT data ->> 'private' END AS isPublic FROM "Run" WHERE id = ?`,
  );
  const runs = new Map([...new Set(rows.map(({ runId }) => runId))].map((id) => [id, runOf.get(id)]));
  for (const row of rows) {
    if (row.state === "waiting") waiting.push(row.seq);
    const [run, call] = [runs.get(row.runId), readCall(store, row)];
    if (!run?.repo || (call?.decider !== "owner" && call?.decider !== "unattended")) continue;
    const ofRepo = asks.get(run.repo) ?? [];
    asks.set(run.repo, ofRepo);
    ofRepo.push({ ...call, runId: row.runId, isPrivate: !run.isPublic });
  }
}
