// Having a worker carry out an errand. What stands in the way is a fault, never a result.
import { setTimeout as delay } from "node:timers/promises";
import { Problem } from "../../core/errors";
import type { Check } from "../../core/model/evidence";
import { isPending } from "../../core/proof/standing";
import { isWithin } from "../../system/paths";
import { pushCommits } from "../../workers/commits";
import type { Order, Report, Result } from "../../workers/protocol";
import { openQueue, type Queue, Unreachable } from "../../workers/queue";
import type { Workers } from "../../workers/settings";
import { usesLfs } from "../../workspace/toolchains";
import type { Engine } from "../engine";
import { type Errand, recordWorkerReport, standingOrder, withdrawOrder, writeOrder } from "./orders";
import { type Faults, watchFaults } from "./worker-faults";

/** The pause before another try doubles from the first to the last. */
const RETRY_MS = { first: 1000, last: 15_000 };
const PROBE_MS = 2000;
/** Workers that are lost this often in a row are a fault: the check itself may be what ends them. */
const MAX_LOSSES = 3;

/** Why checks run on this machine, and whether they have first waited for a worker as long as they may. */
export type Local = { why: string; waited?: boolean };

type UntilUnwanted = (signal: AbortSignal) => Promise<unknown>;

export function localText(what: string, { why, waited }: Local, waiter: string): string {
  return `${what} on this machine and not on a worker, because ${waited ? `${waiter} waits only so long: ` : ""}${why}.`;
}

/** Null once the checks have ended or are no longer wanted; otherwise, why those that are left are to run here. */
export async function sendToWorkers(
  engine: Engine,
  errand: Errand,
  signal: AbortSignal,
  untilUnwanted?: UntilUnwanted,
): Promise<Local | null> {
  const { workers } = engine;
  if (!workers) return { why: "no workers are set up" };
  const tied = await tiedHere(engine, errand);
  const local = tied ? { why: tied } : await keepTrying(engine, workers, errand, signal, untilUnwanted);
  if (local === null) return null;
  await withdrawOrder(engine, errand.key);
  await errand.requeue(local.why);
  return local;
}

/** Why the checks would fail anywhere else, if they would. */
async function tiedHere({ home }: Engine, errand: Errand): Promise<string | null> {
  const [run, { wanted }] = [errand.run(), errand];
  const { writable, readable, env, outside } = run.project.policy.sandbox;
  if (isWithin(run.repo, home.demos)) return "the demo has no remote";
  if ([...writable, ...readable, ...env].length > 0)
    return "the project's sandbox is given paths or variables of this one";
  if (outside) return "one of the project's services runs outside the sandbox";
  const commands = [run.project.setup ?? "", ...wanted.map(({ command }) => command)];
  if (run.factory && commands.some((command) => command.includes("MUSTER_FACTORY")))
    return "they use the factory's folder";
  return (await usesLfs(run.repo, wanted[0]?.commit ?? run.base)) ? "the project has files in Git LFS" : null;
}

async function keepTrying(
  engine: Engine,
  workers: Workers,
  errand: Errand,
  signal: AbortSignal,
  untilUnwanted?: UntilUnwanted,
): Promise<Local | null> {
  const faults = watchFaults(engine, workers, errand);
  const over = new AbortController();
  const stop = AbortSignal.any([signal, faults.impatient, over.signal]);
  untilUnwanted?.(stop).then(
    () => over.abort(),
    () => {},
  );
  try {
    for (let [losses, pause] = [0, RETRY_MS.first]; ; ) {
      const result = await attempt(engine, workers, errand, faults, stop);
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
    if (faults.impatient.aborted) return { why: faults.impatient.reason, waited: true };
    await withdrawOrder(engine, errand.key);
    await errand.requeue("they are no longer wanted there");
    if (over.signal.aborted) return null;
    throw error;
  } finally {
    over.abort();
    faults.clear();
  }
}

function leftOf({ run, wanted }: Errand): Check[] {
  return run().checks.filter((check) => isPending(check) && wanted.some(({ id }) => id === check.id));
}

/** One try, which shows its own faults. Null if its worker was lost. */
async function attempt(
  engine: Engine,
  workers: Workers,
  errand: Errand,
  faults: Faults,
  signal: AbortSignal,
): Promise<Result | { kind: "held" } | null> {
  const [first] = leftOf(errand);
  if (!first) return { kind: "done" };
  let queue: Queue | undefined;
  try {
    queue = await openQueue(workers, signal);
    let standing = standingOrder(engine, errand.key);
    if (!standing?.checks.some(({ id }) => id === first.id)) {
      await withdrawOrder(engine, errand.key);
      await errand.requeue("they are run again on a worker");
      if (leftOf(errand).length === 0) return { kind: "done" };
      standing = await writeOrder(engine, errand, leftOf(errand));
    }
    const order = standing;
    // A check that is running has been fetched, so its result must not wait on the remote.
    if (leftOf(errand).every(({ status }) => status === "queued"))
      await pushCommits(errand.run().repo, workers.remote, order, signal);
    faults.clear("push");
    if (await queue.place(order)) await errand.requeue("Temporal no longer has them");
    faults.clear("temporal");
    const result = await follow(queue, order, faults, (report) => recordWorkerReport(engine, errand, order, report));
    if (result?.kind === "fault") faults.show("worker", result);
    await errand.requeue("that worker was lost, so they are run again");
    await withdrawOrder(engine, errand.key, { hasEnded: result !== null });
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

async function follow(
  queue: Queue,
  order: Order,
  faults: Faults,
  take: (report: Report) => Promise<void>,
): Promise<Result | null> {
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
      return take(report);
    });
  } finally {
    isWaiting = false;
  }
}
