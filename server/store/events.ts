// Reading the numbered events.
import type { RunEvent } from "../core/model/event";
import type { Store } from "./database";

type EventQuery = { runId?: string; after?: number; limit?: number };

export async function readEvents(store: Store, { runId, after = 0, limit }: EventQuery): Promise<RunEvent[]> {
  const rows = await store((db) =>
    db.event.findMany({
      where: { runId, seq: { gt: after } },
      omit: { command: true },
      orderBy: { seq: "asc" },
      take: limit,
    }),
  );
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
