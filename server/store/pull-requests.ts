// Finding the runs that have business on a forge, without loading the others.
import type { Tables } from "./database";

/** Those with an open pull request or a push that is due. The search for the key spares most rows the parsing. */
export function runsOnForges({ sql }: Tables): string[] {
  const query = `SELECT id FROM "Run" WHERE archived = 0 AND state NOT IN ('old', 'damaged') AND
    CASE WHEN instr(data, '"publishing":') AND json_valid(data)
      THEN data ->> '$.landed' IS NULL AND (data ->> '$.publishing.due' OR data ->> '$.pullRequest.state' = 'open') END`;
  return sql<{ id: string }>(query)
    .all()
    .map(({ id }) => id);
}
