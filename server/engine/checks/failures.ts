// Failed checks as an agent is given them, and the wait for the base's.

import { copyFile, mkdir } from "node:fs/promises";
import { basename, join } from "node:path";
import type { Failure } from "../../context/failure-signals";
import { LIMITS } from "../../core/limits";
import type { Check } from "../../core/model/evidence";
import type { Run, Seat } from "../../core/model/run";
import { changesWork } from "../../core/model/team";
import { isMet, isPending, latestCheck } from "../../core/proof/standing";
import { removeTree } from "../../system/remove";
import { logOf, readCheckOutput } from "../../workspace/checks/logs";
import { type Engine, until } from "../engine";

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
  return { check, output: await readCheckOutput(engine.home, run, check, LIMITS.output), file: copied };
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
  const patience = new AbortController();
  const timer = setTimeout(() => patience.abort(), engine.workers ? 0 : BASE_WAIT_MS);
  const isChecked = (run: Run): boolean => !baseChecksFor(run, seat).some(isPending);
  await until(engine, runId, isChecked, AbortSignal.any([signal, patience.signal]))
    .catch(() => signal.throwIfAborted())
    .finally(() => clearTimeout(timer));
}
