// A batch's rows as entries of the queue. Call what writes within a transaction.
import { findFactory } from "../../config/factory/factory-file";
import { fillFactory } from "../../config/factory/filling";
import { LaunchInput } from "../../core/api/inputs";
import { type Batch, type BatchView, viewBatch } from "../../core/model/batch";
import { now } from "../../core/model/items";
import { Entry, isWaiting } from "../../core/model/queue";
import { findBatch, putBatch } from "../../store/batches";
import { deleteWaitingRows, findEntry, putEntry } from "../../store/entries";
import { rootOf } from "../../workspace/repository";
import type { Engine } from "../engine";
import { hashOfJson } from "../runs/definition";
import { listRuns } from "../runs/lists";

export function viewOf(engine: Engine, batch: Batch): BatchView {
  return viewBatch(batch, listRuns(engine, { batch: batch.id }));
}

export function inputOfRow(batch: Batch, row: number): Entry["input"] {
  return LaunchInput.parse({ ...batch, values: batch.rows[row]?.values });
}

/** Stores the batch, with an entry for each row that is yet to start. */
export function queueRows(engine: Engine, batch: Batch): void {
  const { store } = engine;
  putBatch(store, batch, false);
  if (batch.stopped) deleteWaitingRows(store, batch.id);
  for (const [row, { state, line, values }] of viewOf(engine, batch).rows.entries()) {
    if (state !== "waiting" || batch.stopped) continue;
    const command = `batch/${batch.id}/${row}/${batch.rows[row]?.tries}`;
    const id = hashOfJson(command).slice(0, 10);
    const known = findEntry(store, id);
    const given = Object.values(values).map((value) => (typeof value === "string" ? value : JSON.stringify(value)));
    const goal = `${batch.factory}, row ${line}: ${given.join(", ")}`;
    const kept = known && isWaiting(known) ? known : { id, command, batch: { id: batch.id, row }, at: now() };
    putEntry(store, Entry.parse({ ...kept, goal, input: inputOfRow(batch, row) }));
  }
}

/** What is wrong with this one row, if anything. Any other fault is thrown: it would refuse the next row too. */
export async function faultOfRow({ input, batch }: Entry): Promise<unknown> {
  if (!batch || !input.factory) return null;
  const factory = await findFactory(await rootOf(input.repo), input.factory);
  try {
    fillFactory(factory, input.values ?? {});
    return null;
  } catch (error) {
    return error;
  }
}

/** Tells the entry's batch, if it has one, how its launch went. */
export function noteOnRow(
  engine: Engine,
  entry: Entry,
  news: { refusal: string | null; fault?: Batch["fault"] },
): void {
  const batch = entry.batch && findBatch(engine.store, entry.batch.id);
  if (!batch) return;
  const isLost = entry.run !== null && viewOf(engine, batch).rows[entry.batch?.row ?? -1]?.state === "waiting";
  const refusal = isLost
    ? `The record of its run, ${entry.run}, is damaged. Launch the factory with this row's values.`
    : news.refusal;
  const rows = batch.rows.map((row, index) => (index === entry.batch?.row ? { ...row, refusal } : row));
  putBatch(engine.store, { ...batch, rows, fault: batch.fault?.lasts ? batch.fault : news.fault }, false);
}
