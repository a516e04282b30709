// Having workers run a run's checks, where the owner has set that up. What stands in the way is a fault, never a result.
import { setTimeout as delay } from "node:timers/promises";
import { Problem } from "../../core/errors";
import type { Check } from "../../core/model/evidence";
import type { Run } from "../../core/model/run";
import { isPending } from "../../core/proof/standing";
import { isWithin } from "../../system/paths";
import { pushCommits } from "../../workers/commits";
import type { Order, Result } from "../../workers/protocol";
import { openQueue, type Queue, Unreachable } from "../../workers/queue";
import type { Workers } from "../../workers/settings";
import { usesLfs } from "../../workspace/toolchains";
import { nextBatch } from "../checks/lanes";
import { reuseResults } from "../checks/reuse";
import { runChecks } from "../checks/running";
import { writeReport } from "../delivery/report";
import { commit, type Engine, runOf, until } from "../engine";
import { recordWorkerReport, requeue, standingOrder, withdrawOrder, writeOrder } from "./orders";
import { type Faults, watchFaults } from "./worker-faults";

/** The pause before another try doubles from the first to the last. */
const RETRY_MS = { first: 1000, last: 15_000 };
const PROBE_MS = 2000;
/** Workers that are lost this often in a row are a fault: the check itself may be what ends them. */
const MAX_LOSSES = 3;

/** Why checks run on this machine, and whether the run has first waited for a worker as long as it may. */
type Local = { why: string; waited?: boolean };

/** Runs the checks that wait on the oldest commit: on a worker if it can, and else here. */
export async function dispatchChecks(engine: Engine, runId: string, signal: AbortSignal): Promise<void> {
  if (!engine.workers) return runChecks(engine, runId, signal);
  await reuseResults(engine, runId, nextBatch(runOf(engine, runId)));
  if (nextBatch(runOf(engine, runId)).length === 0) return runChecks(engine, runId, signal, true);
  const tied = await tiedHere(engine, runOf(engine, runId));
  const local: Local | null = tied ? { why: tied } : await onWorkers(engine, engine.workers, runId, signal);
  if (local === null) return void (runOf(engine, runId).closed && (await writeReport(engine, runId)));
  const { why, waited } = local;
  await withdrawOrder(engine, runId);
  await requeue(engine, runId, why);
  const text = `Checks ran on this machine and not on a worker, because ${why}.`;
  await commit(engine, { runId }, ({ warnings }) =>
    warnings.includes(text)
      ? null
      : {
          event: { type: "checks.local", text },
          facts: { warnings: [...warnings, text], ...(waited && { waitedForWorkers: true }) },
        },
  );
  return runChecks(engine, runId, signal, true);
}

/** Why the checks would fail anywhere else, if they would. */
async function tiedHere({ home }: Engine, run: Run): Promise<string | null> {
  const { writable, readable, env, outside } = run.project.policy.sandbox;
  if (isWithin(run.repo, home.demos)) return "the demo has no remote";
  if ([...writable, ...readable, ...env].length > 0)
    return "the project's sandbox is given paths or variables of this one";
  if (outside) return "one of the project's services runs outside the sandbox";
  const batch = nextBatch(run);
  const commands = [run.project.setup ?? "", ...batch.map(({ command }) => command)];
  if (run.factory && commands.some((command) => command.includes("MUSTER_FACTORY")))
    return "they use the factory's folder";
  return (await usesLfs(run.repo, batch[0]?.commit ?? run.base)) ? "the project has files in Git LFS" : null;
}

/** Null once the checks have ended or are no longer wanted; otherwise, why they are to run here. */
async function onWorkers(engine: Engine, workers: Workers, runId: string, signal: AbortSignal): Promise<Local | null> {
  const wanted = nextBatch(runOf(engine, runId));
  const faults = watchFaults(engine, workers, runId);
  const over = new AbortController();
  const stop = AbortSignal.any([signal, faults.impatient, over.signal]);
  const isCancelled = ({ id, status }: Check): boolean =>
    status === "cancelled" && wanted.some((each) => each.id === id);
  until(engine, runId, ({ checks }) => checks.some(isCancelled), stop).then(
    () => over.abort(),
    () => {},
  );
  try {
    for (let [losses, pause] = [0, RETRY_MS.first]; ; ) {
      const { checks } = runOf(engine, runId);
      const left = checks.filter((check) => isPending(check) && wanted.some(({ id }) => id === check.id));
      const result = await attempt(engine, workers, runId, left, faults, stop);
      if (result?.kind === "done") return null;
      if (result?.kind === "declined") return { why: result.why };
      if (result === null && ++losses < MAX_LOSSES) continue;
      if (result === null) faults.show("lost");
      await delay(pause, null, { signal: stop });
      pause = Math.min(2 * pause, RETRY_MS.last);
    }
  } catch (error) {
    // The order outlives a server that is stopping. A run that is ending withdraws it as it closes.
    signal.throwIfAborted();
    if (faults.impatient.aborted)
      return { why: `an unattended run waits only so long: ${faults.impatient.reason}`, waited: true };
    await withdrawOrder(engine, runId);
    await requeue(engine, runId, "they are no longer wanted there");
    if (over.signal.aborted) return null;
    throw error;
  } finally {
    over.abort();
    faults.clear();
  }
}

/** One try, which shows its own faults. Null if its worker was lost. */
async function attempt(
  engine: Engine,
  workers: Workers,
  runId: string,
  checks: Check[],
  faults: Faults,
  signal: AbortSignal,
): Promise<Result | { kind: "held" } | null> {
  const [first] = checks;
  if (!first) return { kind: "done" };
  const run = runOf(engine, runId);
  let queue: Queue | undefined;
  try {
    queue = await openQueue(workers, signal);
    let order = standingOrder(engine, runId);
    if (!order?.checks.some(({ id }) => id === first.id)) {
      await withdrawOrder(engine, runId);
      await requeue(engine, runId, "they are run again on a worker");
      const unrun = runOf(engine, runId).checks.filter(({ id }) => checks.some((check) => check.id === id));
      order = await writeOrder(engine, run, first.commit, unrun);
    }
    // A check that is running has been fetched, so its result must not wait on the remote.
    if (checks.every(({ status }) => status === "queued")) await pushCommits(run.repo, workers.remote, order, signal);
    faults.clear("push");
    if (await queue.place(order)) await requeue(engine, runId, "Temporal no longer has them");
    faults.clear("temporal");
    const result = await follow(engine, queue, order, faults);
    if (result?.kind === "fault") faults.show("worker", result);
    await requeue(engine, runId, "that worker was lost, so they are run again");
    await withdrawOrder(engine, runId, { hasEnded: result !== null });
    return result;
  } catch (error) {
    signal.throwIfAborted();
    if (error instanceof Unreachable) faults.show("temporal", { error: error.message });
    else if (error instanceof Problem) faults.show("push", { error: error.message, fix: error.fix });
    else throw error;
    return { kind: "held" };
  } finally {
    await queue?.close();
  }
}

async function follow(engine: Engine, queue: Queue, order: Order, faults: Faults): Promise<Result | null> {
  let isWaiting = true;
  void (async () => {
    for (await delay(PROBE_MS / 2); isWaiting; await delay(PROBE_MS)) {
      const hasWorker = await queue.hasWorker(order);
      if (isWaiting) faults[hasWorker ? "clear" : "show"]("empty");
    }
  })();
  try {
    return await queue.follow(order, (report) => {
      isWaiting = false;
      faults.clear("empty", "worker");
      return recordWorkerReport(engine, order, report);
    });
  } finally {
    isWaiting = false;
  }
}
