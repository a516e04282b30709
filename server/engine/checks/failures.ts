// Failed checks as an agent is given them, and the wait for the base's.

import { copyFile, mkdir } from "node:fs/promises";
import { basename, join } from "node:path";
import type { Failure } from "../../context/failure-signals";
import type { Check } from "../../core/model/evidence";
import type { Run, Seat } from "../../core/model/run";
import { changesWork } from "../../core/model/team";
import { isMet, isPending, latestCheck } from "../../core/proof/standing";
import { workFor } from "../../core/workflow/work";
import { removeTree } from "../../system/remove";
import { readFailures } from "../../workspace/checks/failed-output";
import { logOf } from "../../workspace/checks/logs";
import { isSlowToCheckOut } from "../../workspace/known-files";
import { type Engine, runOf, until } from "../engine";

/** A builder's start is held this long for the base's checks. Slower ones are told with the result of a later call. */
const BASE_WAIT_MS = 10_000;

/** The whole output is copied to where `seat` can read it. */
export async function failureOf(engine: Engine, run: Run, seat: string, check: Check): Promise<Failure> {
  const [log, folder] = [logOf(engine.home, run, check), engine.home.temp(run.id, seat)];
  const file = join(folder, basename(log));
  if (run.seats.some(({ id }) => id === seat)) await mkdir(folder, { recursive: true });
  await removeTree(file);
  const copied = await copyFile(log, file).then(
    () => file,
    () => "",
  );
  return { check, ...(await readFailures(log, check.failures)), file: copied };
}

function baseChecksFor(run: Run, seat: Seat): Check[] {
  const builds = changesWork(seat.mode) && !seat.job;
  return builds ? run.project.checks.flatMap(({ name }) => latestCheck(run, null, name) ?? []) : [];
}

/** What a seat that builds should know to be failing already. */
export function failingOnBase(run: Run, seat: Seat): Check[] {
  return baseChecksFor(run, seat).filter(
    (check) => ["failed", "timed-out"].includes(check.status) && check.startedAt && !isMet(run, check),
  );
}

export async function baseChecked(engine: Engine, runId: string, seat: Seat, signal: AbortSignal): Promise<void> {
  const isChecked = (run: Run): boolean => !baseChecksFor(run, seat).some(isPending);
  const run = runOf(engine, runId);
  if (engine.workers || isChecked(run) || (await isSlowToCheckOut(run.repo))) return;
  await untilAtMost(engine, runId, isChecked, signal);
}

/** In a big repository it is the base's checks that wait, so that their checkout does not slow the first agent's start. */
export async function firstAgentStarted(engine: Engine, runId: string, signal: AbortSignal): Promise<void> {
  const isStarting = (run: Run, seat: Seat): boolean =>
    !seat.trouble && !seat.awaitsPlace && workFor(run, seat) !== null;
  const hasStarted = (run: Run): boolean =>
    run.deliveries.some(({ state }) => state === "delivered") || !run.seats.some((seat) => isStarting(run, seat));
  const run = runOf(engine, runId);
  if (!hasStarted(run) && (await isSlowToCheckOut(run.repo))) await untilAtMost(engine, runId, hasStarted, signal);
}

async function untilAtMost(
  engine: Engine,
  runId: string,
  holds: (run: Run) => boolean,
  signal: AbortSignal,
): Promise<void> {
  const patience = new AbortController();
  const timer = setTimeout(() => patience.abort(), BASE_WAIT_MS);
  await until(engine, runId, holds, AbortSignal.any([signal, patience.signal]))
    .catch(() => signal.throwIfAborted())
    .finally(() => clearTimeout(timer));
}
