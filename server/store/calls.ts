// Calls in the database, which are the audit.
import type { AuditQuery } from "../core/api/inputs";
import type { AuditEntry } from "../core/api/views";
import { Call, describeAction } from "../core/model/call";
import { mask } from "../policy/secrets";
import type { Store, Tables } from "./database";
import { readRow } from "./rows";

export function callRow(call: Call): { state: string; fingerprint: string; text: string; data: string } {
  const { seat, tool, action, judgement, state, decider, note, result } = call;
  const words = [
    seat,
    tool,
    describeAction(action),
    judgement.reason,
    judgement.risk,
    judgement.fingerprint,
    state,
    decider,
    call.device,
    note && mask(note),
    result,
  ];
  const text = [...words, ...judgement.grants].join(" ").toLowerCase();
  return { state, fingerprint: judgement.fingerprint, text, data: JSON.stringify(call) };
}

export function readCall(store: Tables, { runId, id, data }: { runId: string; id: string; data: string }): Call | null {
  return readRow(store, { table: "Call", id, runId }, Call, data);
}

export function findCall(store: Store, runId: string, id: string): Call | undefined {
  const row = store.sql<{ data: string }>('SELECT data FROM "Call" WHERE runId = ? AND id = ?').get(runId, id);
  return (row && readCall(store, { runId, id, ...row })) ?? undefined;
}

/** Newest first. */
export function readCalls(store: Store, runId: string, limit = -1): Call[] {
  return store
    .sql<{ id: string; data: string }>('SELECT id, data FROM "Call" WHERE runId = ? ORDER BY seq DESC LIMIT ?')
    .all(runId, limit)
    .flatMap((row) => readCall(store, { runId, ...row }) ?? []);
}

/** Newest first. Each word of `q` must occur, as plain text: `contains` would read % and _ as wildcards. */
export async function searchCalls(
  store: Store,
  { q, run, state, before }: AuditQuery,
  limit: number,
): Promise<AuditEntry[]> {
  const words = JSON.stringify(q.toLowerCase().split(/\s+/).filter(Boolean));
  const rows = await store(
    (db) => db.$queryRaw<{ seq: number | bigint; runId: string; id: string; data: string }[]>`
      SELECT seq, runId, id, data FROM "Call"
      WHERE seq < ${before ?? Number.MAX_SAFE_INTEGER} AND ${run ?? ""} IN ('', runId) AND ${state ?? ""} IN ('', state)
        AND NOT EXISTS (SELECT 1 FROM json_each(${words}) WHERE instr("Call".text, value) = 0)
      ORDER BY seq DESC LIMIT ${limit}`,
  );
  return rows.flatMap((row) => {
    const call = readCall(store, row);
    return call ? { seq: Number(row.seq), runId: row.runId, ...call } : [];
  });
}

/** A seat's calls from the number `from` on, oldest first. */
export function readSeatCalls(
  store: Store,
  { runId, seat }: { runId: string; seat: string },
  from: number,
  limit: number,
): { seq: number; call: Call }[] {
  return store
    .sql<{ seq: number; id: string; data: string }>(
      `SELECT seq, id, data FROM "Call" WHERE runId = ? AND seq >= ? AND instr(id, ?) = 1 ORDER BY seq LIMIT ?`,
    )
    .all(runId, from, `${seat}-`, limit)
    .flatMap(({ seq, ...row }) => {
      const call = readCall(store, { runId, ...row });
      return call ? { seq, call } : [];
    });
}
