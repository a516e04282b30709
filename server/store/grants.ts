// Grants in the database.

import type { GrantView } from "../core/api/views";
import { Grant } from "../core/model/grant";
import type { Store } from "./database";
import { readRow } from "./rows";

/** Newest first, whether in force or not. */
export async function readGrants(store: Store, where: { id?: string } = {}): Promise<GrantView[]> {
  const rows = await store((db) => db.grant.findMany({ where }));
  const grants = rows.flatMap((row) =>
    readGrant(store, row).map((grant) => ({ ...grant, uses: row.uses, usedAt: row.usedAt })),
  );
  return grants.sort((a, b) => b.at.localeCompare(a.at));
}

export function grantsOfRepo(store: Store, repo: string): Grant[] {
  const rows = store.sql<{ id: string; data: string }>('SELECT id, data FROM "Grant" WHERE repo = ?').all(repo);
  return rows.flatMap((row) => readGrant(store, row)).sort((a, b) => b.at.localeCompare(a.at));
}

/** One that is damaged allows nothing. */
function readGrant(store: Store, { id, data }: { id: string; data: string }): Grant[] {
  const grant = readRow(store, { table: "Grant", id }, Grant, data);
  return grant ? [grant] : [];
}

export function grantRow(grant: Grant): { id: string; repo: string; fingerprint: string; data: string } {
  return { id: grant.id, repo: grant.repo, fingerprint: grant.fingerprint, data: JSON.stringify(Grant.parse(grant)) };
}

export async function saveGrant(store: Store, grant: Grant): Promise<void> {
  const row = grantRow(grant);
  await store((db) => db.grant.upsert({ where: { id: grant.id }, create: row, update: row }));
}
