// What each day's runs have cost.
import type { Tables } from "./database";

/** Call it within a transaction. */
export function addSpending({ sql }: Tables, day: string, cost: number): void {
  sql('INSERT INTO "Spending" VALUES (?, ?) ON CONFLICT (day) DO UPDATE SET cost = cost + excluded.cost').run(
    day,
    cost,
  );
}

export function spentOn({ sql }: Tables, day: string): number {
  return sql<{ cost: number }>('SELECT cost FROM "Spending" WHERE day = ?').get(day)?.cost ?? 0;
}
