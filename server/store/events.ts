// Reading the numbered events.
import type { RunEvent } from "../core/model/event";
import type { Store } from "./database";

type EventQuery = { runId?: string; after?: number; limit?: number };

type Row = { seq: number; runId: string; type: string; text: string; at: string; subject: string | null };

export function readEvents(store: Store, { runId, after = 0, limit = -1 }: EventQuery): RunEvent[] {
  const ofRun = runId === undefined ? "" : "runId = @runId AND";
  const rows = store
    .sql<Row>(
      `SELECT seq, runId, type, text, at, subject FROM "Event" WHERE ${ofRun} seq > @after ORDER BY seq LIMIT @limit`,
    )
    .all({ runId, after, limit });
  return rows.map(({ subject, ...row }) => ({ ...idsIn(subject), ...row }) as RunEvent);
}

/** The event's text stands without them, so damage here hides nothing. */
function idsIn(subject: string | null): object {
  try {
    return JSON.parse(subject ?? "{}");
  } catch {
    return {};
  }
}

/** The run that a command changed, if it has been carried out. */
export function runOfCommand(store: Store, command: string): string | undefined {
  return store.sql<{ runId: string }>('SELECT runId FROM "Event" WHERE command = ?').get(command)?.runId;
}

const UNATTENDED = `type IN ('claim.returned', 'seat.quota', 'seat.leaving', 'seat.crashed', 'call.timed-out', 'limit.reached', 'forge.answered')
  OR type = 'call.denied' AND subject NOT LIKE '%"decider":"owner"%'
  OR type = 'call.allowed' AND subject LIKE '%"decider":"grant"%'`;

/** What was refused, decided or waited out in a run without the owner. */
export function unattendedEvents(store: Store, runId: string): RunEvent[] {
  const query = `SELECT seq, runId, type, text, at FROM "Event" WHERE runId = ? AND (${UNATTENDED}) ORDER BY seq`;
  return store.sql<RunEvent>(query).all(runId);
}
