// Running a run's checks on workers, where the owner has set that up, and otherwise here.
import { rm } from "node:fs/promises";
import type { Check } from "../../core/model/evidence";
import { cancelledCheck } from "../../core/model/items";
import type { Run } from "../../core/model/run";
import { logOf } from "../../workspace/checks/logs";
import { nextBatch } from "../checks/lanes";
import { reuseResults } from "../checks/reuse";
import { runChecks } from "../checks/running";
import { saveCheck } from "../checks/saving";
import { writeReport } from "../delivery/report";
import { commit, type Engine, runOf, until } from "../engine";
import { type Errand, unstarted } from "./orders";
import { type Local, localText, sendToWorkers } from "./sending";

/** Runs the checks that wait on the oldest commit: on a worker if it can, and else here. */
export async function dispatchChecks(engine: Engine, runId: string, signal: AbortSignal): Promise<void> {
  if (!engine.workers) return runChecks(engine, runId, signal);
  await reuseResults(engine, runId, nextBatch(runOf(engine, runId)));
  const wanted = nextBatch(runOf(engine, runId));
  if (wanted.length === 0) return runChecks(engine, runId, signal, true);
  const isCancelled = ({ id, status }: Check): boolean =>
    status === "cancelled" && wanted.some((each) => each.id === id);
  const local = await sendToWorkers(engine, errandOfRun(engine, runId, wanted), signal, (stop) =>
    until(engine, runId, ({ checks }) => checks.some(isCancelled), stop),
  );
  if (local === null) return void (runOf(engine, runId).closed && (await writeReport(engine, runId)));
  await recordLocal(engine, runId, "Checks ran", local);
  return runChecks(engine, runId, signal, true);
}

export function errandOfRun(engine: Engine, runId: string, wanted: Check[]): Errand {
  return {
    key: runId,
    runId,
    wanted,
    run: () => runOf(engine, runId),
    patience() {
      const { unattended, waitedForWorkers } = runOf(engine, runId);
      return !unattended ? "endless" : waitedForWorkers ? "spent" : "limited";
    },
    save: (check) => saveCheck(engine, runId, check),
    requeue: (why) => requeue(engine, runId, why),
  };
}

export function recordLocal(engine: Engine, runId: string, what: string, local: Local): Promise<Run> {
  const text = localText(what, local, "an unattended run");
  return commit(engine, { runId }, ({ warnings }) =>
    warnings.includes(text)
      ? null
      : {
          event: { type: "checks.local", text },
          facts: { warnings: [...warnings, text], ...(local.waited && { waitedForWorkers: true }) },
        },
  );
}

async function requeue(engine: Engine, runId: string, why: string): Promise<void> {
  const cutShort = ({ checks }: Run): Check[] =>
    checks.filter(({ seat, kind, status }) => seat === null && kind !== "mutation" && status === "running");
  const before = runOf(engine, runId);
  for (const check of cutShort(before))
    if (check.kind !== "setup") await rm(logOf(engine.home, before, check), { force: true });
  await commit(engine, { runId }, (run) => {
    const cut = cutShort(run);
    if (cut.length === 0) return null;
    const checks = cut.map((check) => (check.kind === "setup" ? cancelledCheck(check) : unstarted(check)));
    const text = `The checks on ${cut[0]?.worker ?? "this machine"} were cut short: ${why}`;
    return { event: { type: "check.requeued", text }, put: { checks } };
  });
}
