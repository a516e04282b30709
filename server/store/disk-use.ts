// What a run that is over takes on the disk, as it was last counted.
import { z } from "zod";
import type { Store, Tables } from "./database";

/** `state` stands for all that changes the figures. */
const Counted = z.object({ state: z.string(), work: z.number(), kept: z.number() });
export type Counted = z.infer<typeof Counted>;

/** Null if it has not been counted, or its record cannot be read. */
export function recordedUse({ sql }: Tables, runId: string): Counted | null {
  const query = 'SELECT disk FROM "Run" WHERE id = ? AND json_valid(disk)';
  const row = sql<{ disk: string }>(query).get(runId);
  return (row && Counted.safeParse(JSON.parse(row.disk)).data) ?? null;
}

export function recordUse({ sql, transact }: Store, counts: Map<string, Counted>): Promise<void> {
  return transact(() => {
    for (const [id, use] of counts) sql('UPDATE "Run" SET disk = ? WHERE id = ?').run(JSON.stringify(use), id);
  }, false);
}

/** Read without loading the run. */
export function seatIdsOf({ sql }: Tables, runId: string): string[] {
  return sql<{ id: string }>(`SELECT id FROM "Item" WHERE runId = ? AND list = 'seats'`)
    .all(runId)
    .map(({ id }) => id);
}
