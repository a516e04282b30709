// Reading the database without a server, and without changing it.
import { existsSync, realpathSync } from "node:fs";
import { join } from "node:path";
import Database from "better-sqlite3";
import { Grant, isInForce } from "../core/grant";
import { now } from "../core/items";

export function peekAccepted(musterHome: string, repo: string, fingerprint: string): boolean {
  const file = join(musterHome, "private/muster.db");
  if (!existsSync(file)) return false;
  const db = new Database(file, { readonly: true });
  try {
    const query = db.prepare<[string, string], { data: string }>(
      'SELECT data FROM "Grant" WHERE repo = ? AND fingerprint = ?',
    );
    return query
      .all(realpathSync(repo), fingerprint)
      .some(({ data }) => isInForce(Grant.parse(JSON.parse(data)), now()));
  } finally {
    db.close();
  }
}
