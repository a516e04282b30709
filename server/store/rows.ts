// Reading a row's JSON. One that is damaged is left as it is, noted for the owner, and done without.
import { z } from "zod";
import type { DamagedRow, Tables } from "./database";

export function readRow<Value>(
  tables: Tables,
  row: Omit<DamagedRow, "cause">,
  schema: z.ZodType<Value>,
  data: string,
): Value | null {
  try {
    return schema.parse(JSON.parse(data));
  } catch (error) {
    const [issue] = error instanceof z.ZodError ? error.issues : [];
    const cause = issue ? `${issue.path.join(".") || "data"}: ${issue.message}` : "it is not JSON";
    noteDamage(tables, { ...row, cause });
    return null;
  }
}

export function noteDamage({ damaged }: Tables, row: DamagedRow): void {
  damaged.set(keyOf(row), row);
}

export function keyOf({ table, runId, id }: Omit<DamagedRow, "cause">): string {
  return [table, runId, id].join("/");
}
