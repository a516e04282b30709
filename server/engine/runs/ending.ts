// How a run ends: by itself or by the owner's word. Then its processes are ended and its report is written.

import { Problem } from "../../core/errors";
import type { Change } from "../../core/model/change";
import type { NewEvent } from "../../core/model/event";
import { cancelledCheck, droppedDelivery, inState, now } from "../../core/model/items";
import type { Run } from "../../core/model/run";
import { outcome } from "../../core/proof/outcome";
import { ships } from "../../core/proof/ship-gate";
import { isPending } from "../../core/proof/standing";
import { makesCommit } from "../../core/workflow/graph";
import { stalledSeats } from "../../core/workflow/stalls";
import { isAlive } from "../../core/workflow/work";
import { endTree } from "../../system/process-tree";
import { removeTree } from "../../system/remove";
import { terminalGone } from "../../terminals/client";
import { orNull } from "../../workspace/git";
import { keptIn } from "../../workspace/kept-checkouts";
import { closeGateways } from "../../workspace/network/gateway";
import { deleteBranch } from "../../workspace/repository";
import { processTreeOf } from "../../workspace/run-place";
import { networkTreeOf } from "../../workspace/sandbox/namespaces";
import { withdrawCalls } from "../calls/calls";
import { keepConversations } from "../conversation/copy";
import { stopPreview } from "../delivery/preview";
import { writeReport } from "../delivery/report";
import { catchUpBranch, retireBranch } from "../delivery/target";
import { commit, type Engine, runOf, type Target, until } from "../engine";
import { withdrawOrdersOf } from "../remote/orders";
import { endCommands } from "../seats/running";
import { endAllServices } from "../seats/services";
import { freeDisk } from "./disk";
import { forgetTraces, forgetWords } from "./privacy";

export function ended(run: Run): Change {
  const text = !ships(run) ? "The run does not ship" : makesCommit(run) ? "The run ships" : "The question is answered";
  return {
    event: { type: "run.ended", text },
    facts: { endedAt: now() },
    put: { seats: ships(run) ? [] : stalledSeats(run) },
  };
}

export function stoppedByOwner(run: Run): Change | null {
  const event: NewEvent = { type: "run.stopped", text: "The owner stopped the run" };
  return run.endedAt ? null : { event, facts: { endedAt: now(), stopped: true } };
}

/** Resolves once the run's processes are gone. */
export async function stopRun(engine: Engine, target: Target): Promise<void> {
  await commit(engine, target, stoppedByOwner);
  await stopPreview(engine, target.runId);
  await recordRunClosed(engine, target.runId);
}

export function recordRunClosed(engine: Engine, runId: string): Promise<unknown> {
  return until(engine, runId, (run) => run.closed);
}

export async function closeRun(engine: Engine, runId: string): Promise<void> {
  const run = runOf(engine, runId);
  if (run.project.services || run.project.teardown) {
    // A teardown runs while the services still do, and once no agent uses them.
    await Promise.all(run.seats.map(({ id }) => endTree(processTreeOf(engine.home, run, id))));
    await endAllServices(engine, run);
  }
  await Promise.all([endTree(processTreeOf(engine.home, run)), withdrawOrdersOf(engine, runId)]);
  closeGateways(networkTreeOf(engine.home, run, "").id);
  await Promise.all(run.seats.map(({ id }) => terminalGone(engine.home, { runId, seat: id })));
  await Promise.all(run.seats.map(({ id }) => endCommands(engine, run, id)));
  await commit(engine, { runId }, processesEnded);
  await keepConversations(engine, runId);
  await removeTree(keptIn(engine.home.checkout(runId, "")));
  // No agent got as far as its kickoff, so there is no work to keep.
  if (!run.deliveries.some(({ state }) => state === "delivered") && run.claims.length === 0) {
    await freeDisk(engine, runId).catch(console.error);
    await deleteBranch(run.repo, run.branch).catch(orNull);
  } else await catchUpBranch(engine, runId);
  await forgetWords(engine, runId);
  if (run.private) await forgetTraces(engine, runId);
  await writeReport(engine, runId);
  const event: NewEvent = { type: "run.closed", text: `The run ended as ${outcome(run)}, and its report is written` };
  await commit(engine, { runId }, () => ({ event, facts: { closed: true } }));
}

export function processesEnded(run: Run): Change {
  return {
    event: { type: "run.closing", text: "The run's processes have ended" },
    put: {
      seats: run.seats.filter((seat) => isAlive(seat) || seat.rest).map((seat) => inState(seat, "exited")),
      checks: run.checks.filter(isPending).map(cancelledCheck),
      calls: withdrawCalls(run),
      deliveries: run.deliveries.filter(({ state }) => state === "queued").map(droppedDelivery),
    },
  };
}

export async function archiveRun(engine: Engine, target: Target): Promise<void> {
  if (!runOf(engine, target.runId).endedAt) throw new Problem("This run is still going.", "Stop it first.", "conflict");
  await until(engine, target.runId, (run) => run.closed && !run.checks.some(isPending));
  await freeDisk(engine, target.runId);
  await retireBranch(engine, target.runId);
  await commit(engine, target, () => ({
    event: { type: "run.archived", text: "The owner archived the run" },
    facts: { archived: true },
  }));
}
