// Starting, retrying and stopping batches. The queue launches their rows.

import { basename } from "node:path";
import type { z } from "zod";
import { findFactory } from "../../config/factory/factory-file";
import { fillFactory } from "../../config/factory/filling";
import { loadRows } from "../../config/factory/rows";
import type { Paging } from "../../core/api/inputs";
import { hasShipped } from "../../core/api/summary";
import { Problem } from "../../core/errors";
import { type Batch, BatchChoices, type BatchInput, type BatchView } from "../../core/model/batch";
import { carriedOver } from "../../core/model/factory";
import { newId, now } from "../../core/model/items";
import { findBatch, type OfFactory, pendingBatches, readBatches } from "../../store/batches";
import { rootOf } from "../../workspace/repository";
import { type Engine, runOf } from "../engine";
import { hashOfJson } from "../runs/definition";
import { freeDisk } from "../runs/disk";
import { draftRun } from "../runs/drafting";
import { stopRun } from "../runs/ending";
import { assertQueueHasRoom } from "./adding";
import { launchDue } from "./launching";
import { inputOfRow, queueRows, viewOf } from "./rows";
import { lineOf } from "./standing";

function batchOf(engine: Engine, id: string): Batch {
  const batch = findBatch(engine.store, id);
  if (batch) return batch;
  throw new Problem(
    `There is no batch "${id}".`,
    "Choose one from its factory's page, or from `muster factory list`.",
    "not-found",
  );
}

/** Newest first. */
export function batchViews(engine: Engine, paging?: Paging, of?: OfFactory): BatchView[] {
  return readBatches(engine.store, paging, of).map((batch) => viewOf(engine, batch));
}

/** A row whose stage has come says what it waits for in the queue. */
export function batchView(engine: Engine, id: string): BatchView {
  const view = viewOf(engine, batchOf(engine, id));
  for (const { entry, held } of lineOf(engine)) {
    const row = entry.batch?.id === id && held?.hold !== "batch" && view.rows[entry.batch.row];
    if (row) row.detail ||= held?.detail ?? "";
  }
  return view;
}

/** Stores what `change` gives, and launches the rows that have a place. */
async function save(engine: Engine, id: string, change: () => Batch): Promise<BatchView> {
  await engine.store.transact(() => queueRows(engine, change()), true);
  engine.events.emit("queue");
  await launchDue(engine);
  return batchView(engine, id);
}

/** Every row is checked before the first is launched. */
export async function startBatch(
  engine: Engine,
  input: z.output<typeof BatchInput>,
  command?: string,
): Promise<BatchView> {
  const id = command ? hashOfJson(command).slice(0, 12) : newId();
  const { inputs } = await findFactory(await rootOf(input.repo), input.factory);
  const { rows, ignored } = await loadRows(input.file, input.table, inputs);
  const batch: Batch = {
    ...BatchChoices.parse(input),
    ...{ format: 1, id, file: basename(input.file), ignored, stopped: false, at: now() },
    rows: rows.map((row) => ({ ...row, tries: 1, refusal: null })),
  };
  assertQueueHasRoom(engine, rows.length);
  await draftRun(engine, inputOfRow(batch, 0));
  return save(engine, id, () => findBatch(engine.store, id) ?? batch);
}

/** After runs were lost, their rows look as if they had never been launched. The owner decides whether they run again. */
export async function holdBatches(engine: Engine): Promise<void> {
  for (const batch of readBatches(engine.store))
    if (viewOf(engine, batch).state === "running")
      await engine.store.transact(() => queueRows(engine, { ...batch, stopped: true }), true);
}

/** Runs the failed rows again, or the one on `line`, which may get other values. A stopped batch goes on. */
export async function retryBatch(
  engine: Engine,
  id: string,
  { line, values }: { line?: number | undefined; values?: Record<string, unknown> | undefined },
): Promise<BatchView> {
  const { repo, factory: name } = batchOf(engine, id);
  const factory = await findFactory(await rootOf(repo), name);
  return save(engine, id, () => {
    const batch = batchOf(engine, id);
    const view = viewOf(engine, batch);
    const failed = batch.rows.filter(
      (row, index) => view.rows[index]?.state === "failed" && (line ?? row.line) === row.line,
    );
    if (failed.length === 0 && (line !== undefined || !batch.stopped))
      throw new Problem(
        line ? `Row ${line} has not failed.` : "No row has failed.",
        "Look at the batch again.",
        "conflict",
      );
    if (values && line === undefined) throw new Problem("Other values are for one row.", "Name that row.");
    for (const [index, row] of batch.rows.entries())
      if (view.rows[index]?.state === "waiting") row.values = carriedOver(factory.inputs, row.values);
    for (const row of failed)
      Object.assign(row, {
        values: fillFactory(factory, { ...values, ...carriedOver(factory.inputs, row.values), ...values }).values,
        tries: row.tries + (row.refusal ? 0 : 1),
        refusal: null,
      });
    return { ...batch, stopped: false, fault: undefined };
  });
}

export async function stopBatch(engine: Engine, id: string): Promise<BatchView> {
  const { rows } = await save(engine, id, () => ({ ...batchOf(engine, id), stopped: true }));
  await Promise.all(rows.map(({ state, run }) => state === "running" && run && stopRun(engine, { runId: run })));
  return batchView(engine, id);
}

/** Queues the rows that an earlier format left. From then on, a row that ships gives up its worktrees, or a long batch would fill the disk. */
export async function resumeBatches(engine: Engine): Promise<void> {
  engine.events.on("event", ({ type, runId }) => {
    const run = type === "run.closed" ? runOf(engine, runId) : undefined;
    if (run?.factory?.batch && hasShipped(run)) freeDisk(engine, runId).catch(console.error);
  });
  for (const batch of pendingBatches(engine.store)) await engine.store.transact(() => queueRows(engine, batch), true);
}
