// Listing runs and what they need: an active run as it is in memory, and any other as its row has it.
import { setImmediate } from "node:timers/promises";
import { z } from "zod";
import type { Paging } from "../../core/api/inputs";
import { Listing, listingOf } from "../../core/api/summary";
import { Need } from "../../core/model/need";
import type { Run } from "../../core/model/run";
import { needs } from "../../core/workflow/needs";
import { type ListRow, type RunFilter, runRows, waitingRows } from "../../store/run-lists";
import { type Engine, findRun } from "../engine";

const Needs = z.array(Need);

/** Rows that are read between two turns of the event loop. */
const SLICE = 250;

/** Newest first. */
export function listRuns(engine: Engine, filter: RunFilter = {}, paging: Paging = {}): Listing[] {
  return runRows(engine.store, filter, paging).flatMap((row) => listingIn(engine, row));
}

/** As `listRuns`, for a list of any length: the server answers others meanwhile. */
export function listManyRuns(engine: Engine, filter: RunFilter, paging: Paging = {}): Promise<Listing[]> {
  return inSlices(runRows(engine.store, filter, paging), (row) => listingIn(engine, row));
}

/** Oldest first: those of all active runs, and of the ended runs that `filter` and `paging` choose, the latest first. */
export function openNeeds(engine: Engine, filter: RunFilter = {}, paging: Paging = {}): Need[] {
  const ended = endedRows(engine, filter, paging).flatMap((row) => needsIn(engine, row));
  return oldestFirst([...activeNeeds(engine), ...ended]);
}

/** Those of every run, oldest first. The server answers others meanwhile. */
export async function allNeeds(engine: Engine): Promise<Need[]> {
  const active = activeNeeds(engine);
  return oldestFirst([...active, ...(await inSlices(endedRows(engine, {}, {}), (row) => needsIn(engine, row)))]);
}

function endedRows(engine: Engine, filter: RunFilter, paging: Paging): ListRow[] {
  return waitingRows(engine.store, filter, paging).filter(({ id }) => !engine.active.has(id));
}

function activeNeeds(engine: Engine): Need[] {
  return [...engine.active.values()].flatMap(needs);
}

function oldestFirst(open: Need[]): Need[] {
  return open.sort((a, b) => Number(a.at > b.at) - Number(a.at < b.at));
}

function listingIn(engine: Engine, { id, listing }: ListRow): Listing[] {
  const found = derived(engine, id, Listing, listing, listingOf);
  return found ? [found] : [];
}

function needsIn(engine: Engine, row: ListRow): Need[] {
  return derived(engine, row.id, Needs, row.needs, needs) ?? [];
}

async function inSlices<Value>(rows: ListRow[], read: (row: ListRow) => Value[]): Promise<Value[]> {
  const values: Value[] = [];
  for (const [index, row] of rows.entries()) {
    if (index > 0 && index % SLICE === 0) await setImmediate();
    values.push(...read(row));
  }
  return values;
}

/** What is stored only saves the work: if it cannot be read, it is derived from the run again. */
function derived<Value>(
  engine: Engine,
  runId: string,
  schema: z.ZodType<Value>,
  stored: string,
  derive: (run: Run) => Value,
): Value | undefined {
  const active = engine.active.get(runId);
  if (active) return derive(active);
  try {
    return schema.parse(JSON.parse(stored));
  } catch {
    const run = findRun(engine, runId);
    return run && derive(run);
  }
}
