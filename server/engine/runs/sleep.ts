// Time in which the machine slept, or the server was suspended, counts against none of a run's limits.
import { setTimeout as delay } from "node:timers/promises";
import type { Run } from "../../core/model/run";
import { formatDuration } from "../../core/text";
import { commit, type Engine, runOf } from "../engine";

/** No busy machine makes a timer this late. */
const ASLEEP_MS = 30_000;

/** Waits, and takes a sleep that came in between off the clocks of the run and its agents. */
export async function waitAwake(engine: Engine, runId: string, ms: number, signal: AbortSignal): Promise<void> {
  const [from, { stillAt }] = [Date.now(), runOf(engine, runId)];
  await delay(ms, undefined, { signal });
  const sleptMs = Date.now() - from - ms;
  if (sleptMs < ASLEEP_MS || stillAt) return;
  const text = `Muster was asleep for ${formatDuration(sleptMs - (sleptMs % 1000))}, which counts against no limit`;
  await commit(engine, { runId }, (run) =>
    run.endedAt || run.pausedAt ? null : { event: { type: "run.woken", text }, ...afterSleep(run, from, sleptMs) },
  );
}

export function afterSleep(run: Run, from: number, sleptMs: number) {
  const seats = run.seats
    .filter(({ state, paused, since }) => state === "working" && !paused && Date.parse(since) <= from)
    .map((seat) => ({ ...seat, workedMs: seat.workedMs - sleptMs }));
  return { facts: { restedMs: run.restedMs + sleptMs }, put: { seats } };
}
