// Runs in the database: writing a change with its event, and reading every run back.

import type { Change, RunEvent } from "../core/change";
import { type Run, RunFacts, RunLists } from "../core/run";
import { callRow } from "./calls";
import type { Store } from "./database";
import { grantRow } from "./grants";

/** Writes `change` and its event in one transaction. `run` is the run with the change applied. */
export function saveChange(store: Store, run: Run, change: Change, command: string | null): Promise<RunEvent> {
  const { calls = [], ...lists } = change.put ?? {};
  const runId = run.id;
  return store((db) =>
    db.$transaction(async (tx) => {
      if (change.facts) {
        const data = JSON.stringify(RunFacts.parse(run));
        await tx.run.upsert({ where: { id: runId }, create: { id: runId, data }, update: { data } });
      }
      for (const [list, items] of Object.entries(lists)) {
        for (const item of items) {
          const key = { runId, list, id: item.id };
          const data = JSON.stringify(item);
          await tx.item.upsert({ where: { runId_list_id: key }, create: { ...key, data }, update: { data } });
        }
      }
      for (const call of calls) {
        const key = { runId, id: call.id };
        const row = callRow(call);
        await tx.call.upsert({ where: { runId_id: key }, create: { ...key, ...row }, update: row });
      }
      const event = { ...change.event, runId, at: new Date().toISOString() };
      if (change.grant) await tx.grant.create({ data: grantRow(change.grant) });
      for (const id of change.used ?? []) {
        await tx.grant.update({ where: { id }, data: { uses: { increment: 1 }, usedAt: event.at } });
      }
      const { seq } = await tx.event.create({ data: { ...event, command } });
      return { ...event, seq };
    }),
  );
}

export async function loadRuns(store: Store): Promise<Run[]> {
  const rows = await store((db) =>
    db.run.findMany({
      include: { items: { orderBy: { seq: "asc" } }, calls: { where: { state: "waiting" }, orderBy: { seq: "asc" } } },
    }),
  );
  return rows.map(({ data, items, calls }) => {
    const lists = Object.keys(RunLists.shape).map((list) => {
      const stored = list === "calls" ? calls : items.filter((item) => item.list === list);
      return [list, stored.map((row) => JSON.parse(row.data))];
    });
    return { ...RunFacts.parse(JSON.parse(data)), ...RunLists.parse(Object.fromEntries(lists)) };
  });
}
