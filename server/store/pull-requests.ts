// Finding the runs that have business on a forge, without loading the others.
import type { Tables } from "./database";

/** Those with an open pull request or a push that is due. */
export function runsOnForges({ sql }: Tables): string[] {
  const query = `SELECT id FROM "Run" WHERE onForge = 1 AND state NOT IN ('old', 'damaged')`;
  return sql<{ id: string }>(query)
    .all()
    .map(({ id }) => id);
}
