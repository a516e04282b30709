// Running batches. Their rows are launched as they fall due, after any run ends and at start-up.

import { basename } from "node:path";
import type { z } from "zod";
import { findFactory } from "../../config/factory/factory-file";
import { fillFactory } from "../../config/factory/filling";
import { readRows } from "../../config/factory/rows";
import { LaunchInput, type Paging } from "../../core/api/inputs";
import { hasShipped } from "../../core/api/summary";
import { messageOf, Problem } from "../../core/errors";
import { type Batch, BatchChoices, type BatchInput, type BatchView, dueRows, viewBatch } from "../../core/model/batch";
import { carriedOver } from "../../core/model/factory";
import { newId, now } from "../../core/model/items";
import type { OfFactory } from "../../store/batches";
import { findBatch, pendingBatches, putBatch, readBatches } from "../../store/batches";
import { rootOf } from "../../workspace/repository";
import { type Engine, exclusively, runOf } from "../engine";
import { hashOfJson } from "../runs/definition";
import { freeDisk } from "../runs/disk";
import { draftRun, type LaunchRequest } from "../runs/drafting";
import { stopRun } from "../runs/ending";
import { launch } from "../runs/launch";
import { listRuns } from "../runs/lists";

/** A launch that fails through no fault of its row is tried `again`, until the owner must see to it. */
const FAULT_MS = { again: 5000, patience: 120_000 };

function batchOf(engine: Engine, id: string): Batch {
  const batch = findBatch(engine.store, id);
  if (batch) return batch;
  throw new Problem(
    `There is no batch "${id}".`,
    "Choose one from its factory's page, or from `muster factory list`.",
    "not-found",
  );
}

function viewOf(engine: Engine, batch: Batch): BatchView {
  return viewBatch(batch, listRuns(engine, { batch: batch.id }));
}

function save(engine: Engine, batch: Batch): Promise<void> {
  const pending = !batch.stopped && viewOf(engine, batch).rows.some(({ state }) => state === "waiting");
  return engine.store.transact(() => putBatch(engine.store, batch, pending), true);
}

/** Newest first. */
export function batchViews(engine: Engine, paging?: Paging, of?: OfFactory): BatchView[] {
  return readBatches(engine.store, paging, of).map((batch) => viewOf(engine, batch));
}

export function batchView(engine: Engine, id: string): BatchView {
  return viewOf(engine, batchOf(engine, id));
}

/** Whether some batch will launch a row without the owner. */
export function isLaunchingRows(engine: Engine): boolean {
  return pendingBatches(engine.store).some((batch) => viewOf(engine, batch).state === "running");
}

function wantedFor(batch: Batch, row: number): LaunchRequest {
  return { ...LaunchInput.parse({ ...batch, values: batch.rows[row]?.values }), batch: { id: batch.id, row } };
}

/** Every row is checked before the first is launched. */
export async function startBatch(
  engine: Engine,
  input: z.output<typeof BatchInput>,
  command?: string,
): Promise<BatchView> {
  const id = command ? hashOfJson(command).slice(0, 12) : newId();
  const { inputs } = await findFactory(await rootOf(input.repo), input.factory);
  const { rows, ignored } = readRows(input.file, input.table, inputs);
  const batch: Batch = {
    ...BatchChoices.parse(input),
    ...{ format: 1, id, file: basename(input.file), ignored, stopped: false, at: now() },
    rows: rows.map((row) => ({ ...row, tries: 1, refusal: null })),
  };
  await draftRun(engine, wantedFor(batch, 0));
  await exclusively(engine, `batch/${id}`, async () => findBatch(engine.store, id) ?? save(engine, batch));
  return advance(engine, id);
}

function advance(
  engine: Engine,
  id: string,
  change: (batch: Batch, view: BatchView) => Promise<void> | void = () => {},
): Promise<BatchView> {
  return exclusively(engine, `batch/${id}`, async () => {
    const batch = batchOf(engine, id);
    const view = (): BatchView => viewOf(engine, batch);
    await change(batch, view());
    await save(engine, batch);
    for (let [index] = dueRows(batch, view().rows); index !== undefined; [index] = dueRows(batch, view().rows)) {
      try {
        const refusal = await launchRow(engine, batch, index);
        Object.assign(batch.rows[index] ?? {}, { refusal });
        batch.fault = undefined;
      } catch (error) {
        awaitRepair(engine, batch, index, error);
        break;
      } finally {
        await save(engine, batch);
      }
    }
    return view();
  });
}

/** Gives what is wrong with this one row, if anything. Any other fault is thrown: it would refuse the next row too. */
async function launchRow(engine: Engine, batch: Batch, index: number): Promise<string | null> {
  const factory = await findFactory(await rootOf(batch.repo), batch.factory);
  try {
    fillFactory(factory, batch.rows[index]?.values ?? {});
  } catch (error) {
    return faultText(error);
  }
  const runId = await launch(engine, wantedFor(batch, index), `batch/${batch.id}/${index}/${batch.rows[index]?.tries}`);
  return viewOf(engine, batch).rows[index]?.state === "waiting"
    ? `The record of its run, ${runId}, is damaged. Launch the factory with this row's values.`
    : null;
}

/** The rows wait. If the fault lasts, only the one that met it fails. A full disk is waited out, as it is by runs. */
function awaitRepair(engine: Engine, batch: Batch, index: number, error: unknown): void {
  const [text, since] = [faultText(error), batch.fault?.since ?? now()];
  const isFull = error instanceof Problem && error.kind === "no-room";
  batch.fault = { text, since, lasts: !isFull && Date.now() - Date.parse(since) > FAULT_MS.patience };
  if (batch.fault.lasts) Object.assign(batch.rows[index] ?? {}, { refusal: text });
  else setTimeout(() => advance(engine, batch.id).catch(console.error), FAULT_MS.again).unref();
}

function faultText(error: unknown): string {
  return error instanceof Problem ? `${error.message} ${error.fix}` : messageOf(error);
}

/** After runs were lost, their rows look as if they had never been launched. The owner decides whether they run again. */
export async function holdBatches(engine: Engine): Promise<void> {
  for (const batch of readBatches(engine.store))
    if (viewOf(engine, batch).state === "running") await save(engine, { ...batch, stopped: true });
}

/** Runs the failed rows again, or the one on `line`, which may get other values. A stopped batch goes on. */
export function retryBatch(
  engine: Engine,
  id: string,
  { line, values }: { line?: number | undefined; values?: Record<string, unknown> | undefined },
): Promise<BatchView> {
  return advance(engine, id, async (batch, view) => {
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
    const factory = await findFactory(await rootOf(batch.repo), batch.factory);
    for (const [index, row] of batch.rows.entries())
      if (view.rows[index]?.state === "waiting") row.values = carriedOver(factory.inputs, row.values);
    for (const row of failed)
      Object.assign(row, {
        values: fillFactory(factory, { ...values, ...carriedOver(factory.inputs, row.values), ...values }).values,
        tries: row.tries + (row.refusal ? 0 : 1),
        refusal: null,
      });
    Object.assign(batch, { stopped: false, fault: undefined });
  });
}

export async function stopBatch(engine: Engine, id: string): Promise<BatchView> {
  const { rows } = await advance(engine, id, (batch) => void Object.assign(batch, { stopped: true }));
  await Promise.all(rows.map(({ state, run }) => state === "running" && run && stopRun(engine, { runId: run })));
  return batchView(engine, id);
}

/** A row that ships gives up its worktrees, or a long batch would fill the disk. Its branch has the work. */
export function runBatches(engine: Engine): void {
  engine.events.on("event", ({ type, runId }) => {
    const run = runOf(engine, runId);
    if (!run.factory?.batch || !run.closed || !type.startsWith("run.")) return;
    if (type === "run.closed" && hasShipped(run)) freeDisk(engine, runId).catch(console.error);
    advance(engine, run.factory.batch.id).catch(console.error);
  });
  for (const { id } of pendingBatches(engine.store)) advance(engine, id).catch(console.error);
}
