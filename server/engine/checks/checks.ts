// Running a run's waiting checks, one commit at a time, and recording them in the run.

import { Problem } from "../../core/errors";
import type { Check } from "../../core/model/evidence";
import { byId, repeatedCheck } from "../../core/model/items";
import type { Run } from "../../core/model/run";
import { isPending } from "../../core/proof/standing";
import { short } from "../../core/text";
import type { CheckRunner } from "../../workspace/checks/execute";
import { admitFor } from "../calls/connections";
import { commit, type Engine, runOf, type Target, until } from "../engine";
import { saveCheck } from "./saving";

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
