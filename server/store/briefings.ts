// What each seat has been given, in the database.
import { Briefing } from "../core/model/context";
import type { Run } from "../core/model/run";
import type { Store } from "./database";
import { putDocument, readDocument } from "./documents";

export function readBriefing(store: Store, runId: string, seat: string): Briefing | null {
  return readDocument(store, "Briefing", `${runId}/${seat}`, Briefing);
}

/** It does not wait for the disk: after a power cut, a seat is at worst told something twice. */
export function saveBriefing(store: Store, runId: string, seat: string, briefing: Briefing): Promise<void> {
  return store.transact(() => putDocument(store, "Briefing", `${runId}/${seat}`, briefing), false);
}

/** By seat, for the seats that have one. */
export function briefingsOf(store: Store, run: Run): [string, Briefing][] {
  return run.seats.flatMap(({ id }): [string, Briefing][] => {
    const briefing = readBriefing(store, run.id, id);
    return briefing ? [[id, briefing]] : [];
  });
}
