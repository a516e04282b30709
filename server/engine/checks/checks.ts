// Running a run's waiting checks, one commit at a time, and recording them in the run.

import { Problem } from "../../core/errors";
import type { Check } from "../../core/model/evidence";
import { byId, cancelledCheck, repeatedCheck } from "../../core/model/items";
import type { Run } from "../../core/model/run";
import { isPending } from "../../core/proof/standing";
import { short } from "../../core/text";
import { isDueCheck } from "../../core/workflow/mutation-steps";
import { checkCommit } from "../../workspace/checks/check-commit";
import type { CheckRunner } from "../../workspace/checks/execute";
import { shelfOf } from "../../workspace/checks/setup";
import { spareInstall } from "../../workspace/installs";
import { admitFor } from "../calls/connections";
import { writeReport } from "../delivery/report";
import { commit, type Engine, runOf, type Target, until } from "../engine";
import { saveCheck } from "./saving";

/** The checks that wait on the oldest commit. The base comes first, so a claim always has it to compare with. */
export function nextBatch(run: Pick<Run, "checks">): Check[] {
  const waiting = run.checks.filter((check) => check.kind !== "setup" && isDueCheck(check));
  return waiting.filter(({ claim, commit: at }) => claim === waiting[0]?.claim && at === waiting[0]?.commit);
}

export function checkRunnerOf(engine: Engine, runId: string): CheckRunner {
  const stored = ({ checks }: Run, { id }: Check): Check => byId(checks, id, "check");
  return {
    home: engine.home,
    slots: engine.slots,
    save: async (check) => stored(await saveCheck(engine, runId, check), check),
    isWanted: (check) => isPending(stored(runOf(engine, runId), check)),
    untilUnwanted: (check, signal) => until(engine, runId, (run) => !isPending(stored(run, check)), signal),
    admit({ seat, claim }) {
      const { seats, claims } = runOf(engine, runId);
      return admitFor(engine, {
        runId,
        seat: seat ?? claims.find(({ id }) => id === claim)?.seat ?? seats[0]?.id ?? "",
      });
    },
    untilResumed: (signal) => until(engine, runId, (run) => (!run.pausedAt || run.endedAt !== null) && run, signal),
  };
}

/** Runs the next batch on this machine. */
export async function runChecks(engine: Engine, runId: string, signal: AbortSignal): Promise<void> {
  const cutShort = (check: Check): boolean => check.seat === null && check.kind === "setup" && isPending(check);
  for (const check of runOf(engine, runId).checks.filter(cutShort))
    await saveCheck(engine, runId, cancelledCheck(check));
  const run = runOf(engine, runId);
  const batch = nextBatch(run);
  if (batch.length === 0) return;
  await checkCommit(checkRunnerOf(engine, runId), run, batch, signal);
  if (run.closed) await writeReport(engine, runId);
  else if (!runOf(engine, runId).endedAt) await spareInstall(shelfOf(engine.home, run, null), signal);
}

/** Checks that the same broken set-up kept from running are run again together. */
export function rerunCheck(engine: Engine, target: Target, id: string): Promise<Run> {
  return commit(engine, target, (run) => {
    const { kind, name, commit: at, claim, blocked } = byId(run.checks, id, "check");
    if (kind === "setup") throw new Problem("A set-up runs with the checks.", "Run a check again instead.", "conflict");
    if (kind === "mutation")
      throw new Problem("Mutants are tried once for each claim.", "Run `muster prove` on its commit.", "conflict");
    if (run.endedAt && !run.closed) throw new Problem("The run is just ending.", "Try again in a moment.", "conflict");
    const own = run.checks.filter(
      (check) => check.claim === claim && check.commit === at && check.kind !== "setup" && check.kind !== "mutation",
    );
    const again = [...new Map(own.map((check) => [check.name, check])).values()].filter(
      (latest) => !isPending(latest) && (latest.name === name || (blocked && latest.blocked)),
    );
    if (again.length === 0) return null;
    return {
      event: { type: "check.queued", check: id, text: `The owner runs the check "${name}" again on ${short(at)}` },
      put: { checks: again.map(repeatedCheck) },
    };
  });
}
