// Reading calls and grants.
import { Call } from "../core/call";
import { Grant } from "../core/grant";
import type { Store } from "./database";

export async function findCall(store: Store, runId: string, id: string): Promise<Call | undefined> {
  const row = await store((db) => db.call.findUnique({ where: { runId_id: { runId, id } } }));
  return row ? Call.parse(JSON.parse(row.data)) : undefined;
}

/** Newest first. */
export async function readCalls(store: Store, runId: string, limit?: number): Promise<Call[]> {
  const rows = await store((db) => db.call.findMany({ where: { runId }, orderBy: { seq: "desc" }, take: limit }));
  return rows.map((row) => Call.parse(JSON.parse(row.data)));
}

export async function findGrant(store: Store, repo: string, fingerprint: string): Promise<Grant | undefined> {
  const row = await store((db) => db.grant.findFirst({ where: { repo, fingerprint } }));
  return row ? Grant.parse(JSON.parse(row.data)) : undefined;
}
