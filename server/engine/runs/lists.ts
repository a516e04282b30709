// Listing runs and what they need: an active run as it is in memory, and any other as its row has it.
import { z } from "zod";
import type { Paging } from "../../core/api/inputs";
import { Listing, listingOf } from "../../core/api/summary";
import { Need } from "../../core/model/need";
import type { Run } from "../../core/model/run";
import { needs } from "../../core/workflow/needs";
import { type RunFilter, runRows, waitingRows } from "../../store/run-lists";
import { type Engine, findRun } from "../engine";

const Needs = z.array(Need);

/** Newest first. */
export function listRuns(engine: Engine, filter: RunFilter = {}, paging: Paging = {}): Listing[] {
  return runRows(engine.store, filter, paging).flatMap(
    ({ id, listing }) => derived(engine, id, Listing, listing, listingOf) ?? [],
  );
}

/** Of all runs, oldest first. */
export function openNeeds(engine: Engine): Need[] {
  const waiting = waitingRows(engine.store).filter(({ id }) => !engine.active.has(id));
  return [
    ...[...engine.active.values()].flatMap(needs),
    ...waiting.flatMap((row) => derived(engine, row.id, Needs, row.needs, needs) ?? []),
  ].sort((a, b) => a.at.localeCompare(b.at));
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
