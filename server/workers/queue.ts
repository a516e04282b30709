// The server's side of Temporal: placing an order, reading what its worker reports, and ending it.
import { messageOf } from "../core/errors";
import { type Order, Report, Result, sealOrder } from "./protocol";
import { loadTemporalPackage, type Payloads } from "./sdk";
import type { Temporal } from "./settings";

const CALL_MS = 5000;
/** Temporal answers a long poll after 20 s at the latest, unless it is set up otherwise. */
const POLL_MS = 70_000;

export class Unreachable extends Error {}

export type Queue = Awaited<ReturnType<typeof openQueue>>;

function unreachable(error: unknown): never {
  const cause = error instanceof Error && error.cause ? ` (${messageOf(error.cause)})` : "";
  throw new Unreachable(`${messageOf(error)}${cause}`);
}

function isNamed(error: unknown, name: string): boolean {
  return error instanceof Error && error.name === name;
}

function decode(value: Payloads | undefined): unknown {
  return JSON.parse(Buffer.from(value?.payloads?.[0]?.data ?? []).toString());
}

export async function openQueue({ connection: address, namespace, queue }: Temporal, signal: AbortSignal) {
  const { Client, Connection } = await loadTemporalPackage("client");
  // Without the SDK's own retries, which would keep an outage from the owner.
  const options = { ...address, connectTimeout: CALL_MS / 2, interceptors: [] as [] };
  const connection = await Connection.connect(options).catch(unreachable);
  const { workflow } = new Client({ connection, namespace });
  const idOf = ({ run, id }: Order): string => `muster-${run}-${id}`;

  async function call<Value>(ms: number, request: () => Promise<Value>): Promise<Value> {
    signal.throwIfAborted();
    // The SDK never takes its listener off a signal, so each call has its own.
    const own = AbortSignal.any([signal]);
    return connection.withAbortSignal(own, () => connection.withDeadline(Date.now() + ms, request));
  }

  return {
    /** False if it was placed before. */
    place: (order: Order): Promise<boolean> =>
      call(CALL_MS, () =>
        workflow.start("musterChecks", {
          workflowId: idOf(order),
          taskQueue: queue,
          args: [sealOrder(order)],
          workflowIdReusePolicy: "REJECT_DUPLICATE",
        }),
      ).then(
        () => true,
        (error: unknown) => (isNamed(error, "WorkflowExecutionAlreadyStartedError") ? false : unreachable(error)),
      ),

    /** Any live worker answers a query, even a busy one. Temporal's list of workers keeps dead ones for minutes. */
    hasWorker: (order: Order): Promise<boolean> =>
      call(CALL_MS, () => workflow.getHandle(idOf(order)).query("__temporal_workflow_metadata")).then(
        () => true,
        () => false,
      ),

    /** Gives `take` every report from the first on. Null if the worker was lost. */
    async follow(order: Order, take: (report: Report) => Promise<void>): Promise<Result | null> {
      let nextPageToken: Uint8Array | undefined;
      do {
        const request = { namespace, execution: { workflowId: idOf(order) }, waitNewEvent: true, nextPageToken };
        const page = await call(POLL_MS, () => connection.workflowService.getWorkflowExecutionHistory(request)).catch(
          unreachable,
        );
        for (const event of page.history?.events ?? []) {
          const { workflowExecutionSignaledEventAttributes: sent, activityTaskCompletedEventAttributes: done } = event;
          if (sent) await take(Report.parse(decode(sent.input)));
          if (done) return Result.parse(decode(done.result));
          if (event.activityTaskFailedEventAttributes || event.activityTaskTimedOutEventAttributes) return null;
        }
        nextPageToken = page.nextPageToken;
      } while (nextPageToken?.length);
      return null;
    },

    /** Its worker learns of this at its next heartbeat. */
    end: (order: Order): Promise<unknown> =>
      call(CALL_MS, () => workflow.getHandle(idOf(order)).terminate("Muster no longer wants these checks.")).catch(
        (error: unknown) => isNamed(error, "WorkflowNotFoundError") || unreachable(error),
      ),

    close: (): Promise<void> => connection.close(),
  };
}
