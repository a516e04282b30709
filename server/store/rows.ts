// Reading a row's JSON. One that is damaged is left as it is, noted for the owner, and done without.
import { z } from "zod";
import type { DamagedRow, Store } from "./database";

export function readRow<Value>(
  store: Store,
  row: Omit<DamagedRow, "cause">,
  schema: z.ZodType<Value>,
  data: string,
): Value | null {
  try {
    return schema.parse(JSON.parse(data));
  } catch (error) {
    const [issue] = error instanceof z.ZodError ? error.issues : [];
    const cause = issue ? `${issue.path.join(".") || "data"}: ${issue.message}` : "it is not JSON";
    noteDamage(store, { ...row, cause });
    return null;
  }
}

export function noteDamage({ damaged }: Store, row: DamagedRow): void {
  damaged.set([row.table, row.runId, row.id].join("/"), row);
}
