// An order: the checks that are out with a worker. It is stored, so a restarted server takes it up again or withdraws it.

import { constants } from "node:fs";
import { mkdir, open, stat } from "node:fs/promises";
import { dirname } from "node:path";
import { z } from "zod";
import type { Check } from "../../core/model/evidence";
import { newCheck, newId } from "../../core/model/items";
import { Project } from "../../core/model/project";
import { Rules } from "../../core/model/rules";
import { isPending } from "../../core/proof/standing";
import { deleteDocument, putDocument, readDocument } from "../../store/documents";
import { removeCommits, withoutCredentials } from "../../workers/commits";
import { Order, type Report } from "../../workers/protocol";
import { openQueue } from "../../workers/queue";
import { logOf } from "../../workspace/checks/logs";
import type { WorkspaceRun } from "../../workspace/run-place";
import { type Engine, runOf } from "../engine";

const WITHDRAWAL_MS = 10_000;

/** Checks of one commit that are to go to a worker, and where their results are kept. */
export type Errand = {
  /** Its order is stored under this, so each key has one order at a time. */
  key: string;
  /** The run on whose page a fault is shown; null for every page. */
  runId: string | null;
  wanted: Check[];
  /** For a check of the kind `mutation`. */
  mutants?: { tests: Check[]; from: string; cap: number | null };
  /** With every check as it now stands. */
  run(): WorkspaceRun & { checks: Check[] };
  /** How long it waits for a fault to clear. What has waited once does not wait again for each commit. */
  patience(): "endless" | "limited" | "spent";
  save(check: Check): Promise<unknown>;
  /** What was cut short waits again, so it counts as no failure and no retry. */
  requeue(why: string): Promise<unknown>;
};

/** Mutants go on in a log that has `logged` bytes already. Neither that nor the path of `repo` is sent. */
const StoredOrder = Order.extend({ repo: z.string().optional(), logged: z.int().default(0) });
export type StoredOrder = z.infer<typeof StoredOrder>;

export function mutantsKey(runId: string): string {
  return `${runId}/mutants`;
}

export function unstarted({ id, kind, name, command, commit, claim }: Check): Check {
  return newCheck({ id, kind, name, command, commit, claim });
}

export function standingOrder({ store }: Engine, key: string): StoredOrder | null {
  return readDocument(store, "Order", key, StoredOrder);
}

/** It has only what running the checks takes: no goal, prompt or rule of the gate. */
export async function writeOrder({ store, home }: Engine, errand: Errand, checks: Check[]): Promise<StoredOrder> {
  const [run, { key, mutants }, [first]] = [errand.run(), errand, checks];
  const policy = Rules.parse({ sandbox: run.project.policy.sandbox });
  const project = Project.parse({ ...run.project, policy, dev: null, context: undefined, golden: undefined });
  const log = mutants && first && (await stat(logOf(home, run, first)).catch(() => null));
  const order = StoredOrder.parse({
    ...{ id: newId(), run: run.id, base: run.base, commit: first?.commit, project, checks, mutants },
    ...{ repo: run.repo, logged: log?.size },
  });
  await store.transact(() => putDocument(store, "Order", key, order), true);
  return order;
}

/** Ends the order, unless it `hasEnded`, and takes its commits off the remote. Neither failure holds anything up. */
export async function withdrawOrder(engine: Engine, key: string, { hasEnded = false } = {}): Promise<void> {
  const { workers } = engine;
  const order = workers && standingOrder(engine, key);
  if (!workers || !order) return;
  const end = async (): Promise<void> => {
    const queue = await openQueue(workers, AbortSignal.timeout(WITHDRAWAL_MS));
    await queue.end(order).finally(queue.close);
  };
  const repo = order.repo ?? runOf(engine, order.run).repo;
  for (const result of await Promise.allSettled([hasEnded || end(), removeCommits(repo, workers.remote, order)])) {
    if (result.status === "rejected")
      console.error(withoutCredentials(`Muster could not withdraw the checks of ${key}: ${result.reason}`));
  }
  await deleteDocument(engine.store, "Order", key);
}

export async function withdrawOrdersOf(engine: Engine, runId: string): Promise<void> {
  await Promise.all([runId, mutantsKey(runId)].map((key) => withdrawOrder(engine, key)));
}

/** Only how a check went is taken from the worker. What it is, and what it proves, stay as they were ordered. */
export async function recordWorkerReport(
  { home }: Engine,
  errand: Errand,
  order: StoredOrder,
  { check: told, at, base64 }: Report,
): Promise<void> {
  const run = errand.run();
  const stored = run.checks.find(({ id }) => id === told.id);
  const isSetup = (stored ?? told).kind === "setup" && !order.mutants;
  if (!(isSetup || order.checks.some(({ id }) => id === told.id)) || (stored && !isPending(stored))) return;
  const { id, kind, name, command, commit, claim, seat } = stored ?? told;
  const check = { ...told, id, kind, name, command, commit, claim, seat };
  const log = logOf(home, run, check);
  await mkdir(dirname(log), { recursive: true });
  const file = await open(log, constants.O_WRONLY | constants.O_CREAT);
  const bytes = Buffer.from(base64, "base64");
  await file.write(bytes, 0, bytes.length, order.logged + at).finally(() => file.close());
  const isFurther = (check.mutation?.next ?? 0) > (stored?.mutation?.next ?? 0);
  if (check.status !== stored?.status || isFurther) await errand.save(check);
}
