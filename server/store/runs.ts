// Runs in the database: writing a change with its event, and reading every run back.

import type { Change, RunEvent } from "../core/change";
import { type Run, RunFacts, RunLists } from "../core/run";
import { callRow } from "./calls";
import type { Store } from "./database";
import { grantRow } from "./grants";

const PUT = {
  run: 'INSERT INTO "Run" (id, data) VALUES (?, ?) ON CONFLICT (id) DO UPDATE SET data = excluded.data',
  item: 'INSERT INTO "Item" (runId, list, id, data) VALUES (?, ?, ?, ?) ON CONFLICT (runId, list, id) DO UPDATE SET data = excluded.data',
  call: `INSERT INTO "Call" (runId, id, state, fingerprint, text, data) VALUES (@runId, @id, @state, @fingerprint, @text, @data)
    ON CONFLICT (runId, id) DO UPDATE SET state = @state, fingerprint = @fingerprint, text = @text, data = @data`,
  grant: 'INSERT INTO "Grant" (id, repo, fingerprint, data) VALUES (@id, @repo, @fingerprint, @data)',
  use: 'UPDATE "Grant" SET uses = uses + 1, usedAt = ? WHERE id = ?',
  event: 'INSERT INTO "Event" (runId, command, type, text, at) VALUES (@runId, @command, @type, @text, @at)',
};

/** Writes `change` and its event in one transaction. `run` is the run with the change applied. */
export function saveChange(
  { sql, transact }: Store,
  run: Run,
  change: Change,
  command: string | null,
): Promise<RunEvent> {
  const { calls = [], ...lists } = change.put ?? {};
  const runId = run.id;
  return transact(() => {
    const event = { ...change.event, runId, at: new Date().toISOString() };
    if (change.facts) sql(PUT.run).run(runId, JSON.stringify(RunFacts.parse(run)));
    for (const [list, items = []] of Object.entries(lists))
      for (const item of items) sql(PUT.item).run(runId, list, item.id, JSON.stringify(item));
    for (const call of calls) sql(PUT.call).run({ runId, id: call.id, ...callRow(call) });
    if (change.grant) sql(PUT.grant).run(grantRow(change.grant));
    for (const id of change.used ?? []) sql(PUT.use).run(event.at, id);
    return { ...event, seq: Number(sql(PUT.event).run({ ...event, command }).lastInsertRowid) };
  }, !isRoutine(change));
}

/** These come at every turn and hold nobody's words or decision, so they do not wait for the disk. */
function isRoutine({ event: { type }, put }: Change): boolean {
  return (
    type === "seat.usage" ||
    type === "call.finished" ||
    (type === "call.allowed" && put?.calls?.[0]?.decider === "policy")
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
