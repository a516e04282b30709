// A worker's side of Temporal: taking orders from the queue, and sending reports back.
import { setTimeout as delay } from "node:timers/promises";
import { messageOf, Problem } from "../core/errors";
import { installed } from "../system/install";
import type { Report, Result } from "./protocol";
import { loadTemporalPackage, locate } from "./sdk";
import type { Temporal } from "./settings";

/** A heartbeat's answer is how a worker learns of a stop. */
const HEARTBEAT_MS = 1000;

export type Send = (report: Report) => Promise<void>;

export type Listener = {
  name: string;
  jobs: number;
  ready(): void;
  carryOut(order: unknown, send: Send, signal: AbortSignal): Promise<Result>;
};

/** Resolves once a signal has ended the worker, and its checks with it. */
export async function runWorker(
  { connection: address, namespace, queue }: Temporal,
  listener: Listener,
): Promise<void> {
  const { DefaultLogger, NativeConnection, Runtime, Worker } = await loadTemporalPackage("worker");
  const { Context } = await loadTemporalPackage("activity");
  Runtime.install({ logger: new DefaultLogger("ERROR"), shutdownSignals: ["SIGINT", "SIGTERM", "SIGHUP"] });

  async function carryOut(order: unknown): Promise<Result> {
    const context = Context.current();
    const signal = context.cancellationSignal;
    const workflow = context.client.workflow.getHandle(context.info.workflowExecution.workflowId);
    const send: Send = (report) =>
      workflow.signal("report", report).catch(async () => {
        await delay(HEARTBEAT_MS, null, { signal });
        return send(report);
      });
    const beating = setInterval(() => context.heartbeat(), HEARTBEAT_MS);
    return listener.carryOut(order, send, signal).finally(() => clearInterval(beating));
  }

  const refused = (error: unknown): never => {
    throw new Problem(
      `The worker cannot use Temporal at ${address.address}: ${messageOf(error)}`,
      "Start that server, or correct the MUSTER_TEMPORAL_ variables.",
    );
  };
  const sdkFolder = locate("workflow").replace(/(.*)\/@temporalio\/.*/, "$1");
  const connection = await NativeConnection.connect(address).catch(refused);
  const worker = await Worker.create({
    connection,
    namespace,
    taskQueue: queue,
    identity: listener.name,
    workflowsPath: installed("dist/workflow.js"),
    bundlerOptions: {
      // The SDK need not be installed beside that file.
      webpackConfigHook: (config) => ({
        ...config,
        resolve: { ...config.resolve, modules: [...(config.resolve?.modules ?? []), sdkFolder] },
      }),
    },
    activities: { carryOut },
    maxConcurrentActivityTaskExecutions: listener.jobs,
    maxHeartbeatThrottleInterval: HEARTBEAT_MS,
  }).catch(refused);
  const running = worker.run();
  listener.ready();
  await running;
  await connection.close();
}
