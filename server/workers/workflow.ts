// The workflow, which a worker runs in Temporal's own sandbox. Its history carries the worker's reports to the server.
import { proxyActivities, setDefaultSignalHandler } from "@temporalio/workflow";

const { carryOut } = proxyActivities<{ carryOut(order: unknown): Promise<unknown> }>({
  // Each check keeps its own time.
  startToCloseTimeout: "7 days",
  heartbeatTimeout: "10 seconds",
  // The server tries again, since it knows which checks are still wanted.
  retry: { maximumAttempts: 1 },
});

export function musterChecks(order: unknown): Promise<unknown> {
  setDefaultSignalHandler(() => {});
  return carryOut(order);
}
