// A run's order: the checks that are out with a worker. It is stored, so a restarted server takes it up again.

import { constants } from "node:fs";
import { mkdir, open, rm } from "node:fs/promises";
import { dirname } from "node:path";
import type { Check } from "../../core/model/evidence";
import { cancelledCheck, newCheck, newId } from "../../core/model/items";
import { Project } from "../../core/model/project";
import { Rules } from "../../core/model/rules";
import type { Run } from "../../core/model/run";
import { isPending } from "../../core/proof/standing";
import { deleteDocument, putDocument, readDocument } from "../../store/documents";
import { removeCommits, withoutCredentials } from "../../workers/commits";
import { Order, type Report } from "../../workers/protocol";
import { openQueue } from "../../workers/queue";
import { logOf } from "../../workspace/checks/logs";
import { saveCheck } from "../checks/saving";
import { commit, type Engine, runOf } from "../engine";

const WITHDRAWAL_MS = 10_000;

export function standingOrder({ store }: Engine, runId: string): Order | null {
  return readDocument(store, "Order", runId, Order);
}

/** It has only what running the checks takes: no goal, prompt or rule of the gate. */
export async function writeOrder({ store }: Engine, run: Run, at: string, checks: Check[]): Promise<Order> {
  const policy = Rules.parse({ sandbox: run.project.policy.sandbox });
  const project = Project.parse({ ...run.project, policy, dev: null, context: undefined, golden: undefined });
  const order = Order.parse({ id: newId(), run: run.id, base: run.base, commit: at, project, checks });
  await store.transact(() => putDocument(store, "Order", run.id, order), true);
  return order;
}

/** Ends the run's order, unless it `hasEnded`, and takes its commits off the remote. Neither failure holds the run up. */
export async function withdrawOrder(engine: Engine, runId: string, { hasEnded = false } = {}): Promise<void> {
  const { workers } = engine;
  const order = workers && standingOrder(engine, runId);
  if (!workers || !order) return;
  const end = async (): Promise<void> => {
    const queue = await openQueue(workers, AbortSignal.timeout(WITHDRAWAL_MS));
    await queue.end(order).finally(queue.close);
  };
  const { repo } = runOf(engine, runId);
  for (const result of await Promise.allSettled([hasEnded || end(), removeCommits(repo, workers.remote, order)])) {
    if (result.status === "rejected")
      console.error(withoutCredentials(`Muster could not withdraw checks of the run ${runId}: ${result.reason}`));
  }
  await deleteDocument(engine.store, "Order", runId);
}

/** Only how a check went is taken from the worker. What it is, and what it proves, stay as they were ordered. */
export async function recordWorkerReport(
  engine: Engine,
  order: Order,
  { check: told, at, base64 }: Report,
): Promise<void> {
  const run = runOf(engine, order.run);
  const stored = run.checks.find(({ id }) => id === told.id);
  const isOrdered = stored?.kind === "setup" || order.checks.some(({ id }) => id === told.id);
  if (stored ? !isOrdered || !isPending(stored) : told.kind !== "setup") return;
  const { id, kind, name, command, commit: proved, claim, seat } = stored ?? told;
  const check = { ...told, id, kind, name, command, commit: proved, claim, seat };
  const log = logOf(engine.home, run, check);
  await mkdir(dirname(log), { recursive: true });
  const file = await open(log, constants.O_WRONLY | constants.O_CREAT);
  const bytes = Buffer.from(base64, "base64");
  await file.write(bytes, 0, bytes.length, at).finally(() => file.close());
  if (check.status !== stored?.status) await saveCheck(engine, run.id, check);
}

/** What was cut short waits again, as if it had never started, so it counts as no failure and no retry. */
export async function requeue(engine: Engine, runId: string, why: string): Promise<void> {
  const cutShort = ({ checks }: Run): Check[] =>
    checks.filter(({ seat, status }) => seat === null && status === "running");
  const before = runOf(engine, runId);
  for (const check of cutShort(before))
    if (check.kind !== "setup") await rm(logOf(engine.home, before, check), { force: true });
  await commit(engine, { runId }, (run) => {
    const cut = cutShort(run);
    if (cut.length === 0) return null;
    const checks = cut.map((check) => {
      const { id, kind, name, command, commit: at, claim } = check;
      return kind === "setup" ? cancelledCheck(check) : newCheck({ id, kind, name, command, commit: at, claim });
    });
    const text = `The checks on ${cut[0]?.worker ?? "this machine"} were cut short: ${why}`;
    return { event: { type: "check.requeued", text }, put: { checks } };
  });
}
