// Reading the database without a server, and without changing it.

import { existsSync, realpathSync } from "node:fs";
import { join } from "node:path";
import Database from "better-sqlite3";
import { Grant, isInForce } from "../core/model/grant";
import { now } from "../core/model/items";
import { RunFacts } from "../core/model/run";

function peek(musterHome: string, sql: string, ...values: string[]): unknown[] {
  const file = join(musterHome, "private/muster.db");
  if (!existsSync(file)) return [];
  const db = new Database(file, { readonly: true });
  try {
    return db
      .prepare<string[], { data: string }>(sql)
      .all(...values)
      .map(({ data }) => JSON.parse(data));
  } catch {
    // Damage counts as nothing found here. The server names it.
    return [];
  } finally {
    db.close();
  }
}

export function peekAccepted(musterHome: string, repo: string, fingerprint: string): boolean {
  const sql = 'SELECT data FROM "Grant" WHERE repo = ? AND fingerprint = ?';
  return peek(musterHome, sql, realpathSync(repo), fingerprint).some((row) => {
    const grant = Grant.safeParse(row).data;
    return grant !== undefined && isInForce(grant, now());
  });
}

export function peekRepo(musterHome: string, runId: string): string | undefined {
  const [facts] = peek(musterHome, 'SELECT data FROM "Run" WHERE id = ?', runId);
  return RunFacts.pick({ repo: true }).safeParse(facts).data?.repo;
}
