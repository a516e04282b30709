// Reading the numbered events.
import type { RunEvent } from "../core/model/change";
import type { Store } from "./database";

type EventQuery = { runId?: string; after?: number; limit?: number };

export function readEvents(store: Store, { runId, after = 0, limit }: EventQuery): Promise<RunEvent[]> {
  return store((db) =>
    db.event.findMany({
      where: { runId, seq: { gt: after } },
      omit: { command: true, subject: true },
      orderBy: { seq: "asc" },
      take: limit,
    }),
  );
}

/** The run that a command changed, if it has been carried out. */
export function runOfCommand(store: Store, command: string): string | undefined {
  return store.sql<{ runId: string }>('SELECT runId FROM "Event" WHERE command = ?').get(command)?.runId;
}
