// How a run ends: by itself or by the owner's word. Then its processes are ended and its report is written.

import { Problem } from "../../core/errors";
import { assertHeadIs, cancelled, dropped, inState, now } from "../../core/model/items";
import type { Run } from "../../core/model/run";
import { openFindings } from "../../core/proof/findings";
import { outcome } from "../../core/proof/outcome";
import { ships } from "../../core/proof/ship-gate";
import { isPending } from "../../core/proof/standing";
import { short } from "../../core/text";
import { makesCommit } from "../../core/workflow/graph";
import { nextSteps } from "../../core/workflow/next-steps";
import { stalledSeats } from "../../core/workflow/stalls";
import { isAlive } from "../../core/workflow/work";
import { endTree } from "../../system/process-tree";
import { terminalGone } from "../../terminals/client";
import { orNull } from "../../workspace/git";
import { deleteBranch } from "../../workspace/repository";
import { processTreeOf } from "../../workspace/run-place";
import { withdrawCalls } from "../calls/calls";
import { stopPreview } from "../delivery/preview";
import { writeReport } from "../delivery/report";
import { catchUpBranch } from "../delivery/target";
import { commit, type Engine, runOf, type Target, until } from "../engine";
import { withdrawOrder } from "../remote/orders";
import { endCommands } from "../seats/running";
import { freeDisk } from "./disk";
import { forgetTraces, forgetWords } from "./privacy";

export function endRun(engine: Engine, runId: string): Promise<Run> {
  return commit(engine, { runId }, (run) => {
    if (nextSteps(run)[0]?.type !== "end") return null;
    return {
      event: {
        type: "run.ended",
        text: !ships(run) ? "The run does not ship" : makesCommit(run) ? "The run ships" : "The question is answered",
      },
      facts: { endedAt: now() },
      put: { seats: ships(run) ? [] : stalledSeats(run) },
    };
  });
}

/** Resolves once the run's processes are gone. */
export async function stopRun(engine: Engine, target: Target): Promise<void> {
  const event = { type: "run.stopped", text: "The owner stopped the run" };
  await commit(engine, target, (run) => (run.endedAt ? null : { event, facts: { endedAt: now(), stopped: true } }));
  await stopPreview(engine, target.runId);
  await closed(engine, target.runId);
}

export function closed(engine: Engine, runId: string): Promise<unknown> {
  return until(engine, runId, (run) => run.closed);
}

export async function closeRun(engine: Engine, runId: string): Promise<void> {
  const ended = runOf(engine, runId);
  await Promise.all([endTree(processTreeOf(engine.home, ended)), withdrawOrder(engine, runId)]);
  await Promise.all(ended.seats.map(({ id }) => terminalGone(engine.home, { runId, seat: id })));
  await Promise.all(ended.seats.map(({ id }) => endCommands(engine, ended, id)));
  await commit(engine, { runId }, (run) => ({
    event: { type: "run.closing", text: "The run's processes have ended" },
    put: {
      seats: run.seats.filter(isAlive).map((seat) => inState(seat, "exited")),
      checks: run.checks.filter(isPending).map(cancelled),
      calls: withdrawCalls(run),
      deliveries: run.deliveries.filter(({ state }) => state === "queued").map(dropped),
    },
  }));
  // No agent got as far as its kickoff, so there is no work to keep.
  if (!ended.deliveries.some(({ state }) => state === "delivered") && ended.claims.length === 0) {
    await freeDisk(engine, runId).catch(console.error);
    await deleteBranch(ended.repo, ended.branch).catch(orNull);
  } else await catchUpBranch(engine, runId);
  await forgetWords(engine, runId);
  if (ended.private) await forgetTraces(engine, runId);
  await writeReport(engine, runId);
  const event = { type: "run.closed", text: `The run ended as ${outcome(ended)}, and its report is written` };
  await commit(engine, { runId }, () => ({ event, facts: { closed: true } }));
}

export async function archiveRun(engine: Engine, target: Target): Promise<void> {
  if (!runOf(engine, target.runId).endedAt) throw new Problem("This run is still going.", "Stop it first.", "conflict");
  await until(engine, target.runId, (run) => run.closed && !run.checks.some(isPending));
  await freeDisk(engine, target.runId);
  await commit(engine, target, () => ({
    event: { type: "run.archived", text: "The owner archived the run" },
    facts: { archived: true },
  }));
}

export async function acceptFindings(engine: Engine, target: Target, at: string): Promise<void> {
  const after = await commit(engine, target, (run) => {
    assertHeadIs(run, at);
    const acceptedFindings = [...run.acceptedFindings, ...openFindings(run)];
    return {
      event: { type: "checks.accepted", text: `The owner accepted the changes to the checks in ${short(at)}` },
      facts: { acceptedFindings },
    };
  });
  if (after.closed) await writeReport(engine, after.id);
}

export async function overrideGate(
  engine: Engine,
  target: Target,
  input: { commit: string; reason: string },
): Promise<void> {
  const after = await commit(engine, target, (run) => {
    assertHeadIs(run, input.commit);
    const event = {
      type: "run.overridden",
      text: `The owner overrode the ship gate on ${short(input.commit)}: ${input.reason}`,
    };
    return { event, facts: { override: { ...input, at: now() }, archived: false } };
  });
  if (after.closed) await writeReport(engine, after.id);
}
