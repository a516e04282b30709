// The owner's changes to the queue: moving, pausing, removing and retrying entries.
import type { EntryChange } from "../../core/api/queue";
import { Problem } from "../../core/errors";
import { newId } from "../../core/model/items";
import { type Entry, isWaiting } from "../../core/model/queue";
import { deleteEntry, findEntry, orderEntries, putEntry, waitingEntries } from "../../store/entries";
import type { Engine } from "../engine";
import { writeSettings } from "../settings";
import { hasLostBranch, withBase } from "./base";
import { noteOnRow } from "./rows";
import { goingRuns } from "./standing";

export function entryOf({ store }: Engine, id: string): Entry {
  const entry = findEntry(store, id);
  if (entry) return entry;
  throw new Problem(
    `The queue has no entry "${id}".`,
    "Choose one from the queue, or from `muster queue`.",
    "not-found",
  );
}

/** Runs that have started go on. */
export async function pauseQueue(engine: Engine, queuePaused: boolean): Promise<void> {
  await writeSettings(engine, { queuePaused });
  engine.events.emit("queue");
}

async function edit(engine: Engine, id: string, write: (entry: Entry) => void): Promise<void> {
  await engine.store.transact(() => {
    const entry = entryOf(engine, id);
    if (engine.launching.has(id) || goingRuns(engine).includes(entry.run ?? ""))
      throw new Problem("That goal has started.", "Pause or stop its run instead.", "conflict");
    write(entry);
  }, true);
  engine.events.emit("queue");
}

export function changeEntry(engine: Engine, id: string, { place, ...changes }: EntryChange): Promise<void> {
  const { store } = engine;
  return edit(engine, id, (entry) => {
    if (!isWaiting(entry)) throw new Problem("That goal has ended.", "Queue it again first.", "conflict");
    const { paused = entry.paused, after = entry.after } = changes;
    for (
      let first = changes.after && entryOf(engine, changes.after);
      first;
      first = findEntry(store, first.after ?? "")
    )
      if (first.id === id) throw new Problem("That goal would wait for itself.", "Choose another to wait for.");
    putEntry(store, { ...entry, paused, after });
    if (place === undefined) return;
    const others = waitingEntries(store).flatMap((other) => (other.id === id ? [] : other.id));
    orderEntries(store, others.toSpliced(place - 1, 0, id));
  });
}

/** A run that it has had stays. */
export function removeEntry(engine: Engine, id: string): Promise<void> {
  return edit(engine, id, (entry) => {
    deleteEntry(engine.store, id);
    if (isWaiting(entry)) noteOnRow(engine, entry, { refusal: "The owner removed it from the queue." });
  });
}

/** It goes to the end of the queue, and gets a new run. */
export async function retryEntry(engine: Engine, id: string): Promise<void> {
  const asked = entryOf(engine, id).input;
  const input = (await hasLostBranch(asked)) ? await withBase({ ...asked, base: undefined }) : asked;
  return edit(engine, id, (entry) => {
    if (entry.batch)
      throw new Problem(
        "That is a row of a batch.",
        `Run it again there: muster batch retry ${entry.batch.id}`,
        "conflict",
      );
    if (isWaiting(entry)) return;
    putEntry(engine.store, {
      ...entry,
      input,
      run: null,
      refusal: null,
      fault: null,
      command: `queue/${id}/${newId()}`,
    });
  });
}
