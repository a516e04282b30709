// Trying the mutants of a run's claim beside its review, in the time that real checks leave.

import type { Check } from "../../core/model/evidence";
import { byId, cancelledCheck, now } from "../../core/model/items";
import type { Run } from "../../core/model/run";
import { diffBaseOf } from "../../core/proof/claim-state";
import { describeMutation, mutationOf, testsFor } from "../../core/proof/mutation";
import { isPending } from "../../core/proof/standing";
import { short } from "../../core/text";
import { awaitsMutation, isDueCheck, nextToMutate } from "../../core/workflow/mutation-steps";
import { takeSpareSlots } from "../../workspace/checks/slots";
import { type MutationRunner, mutateClaim, mutationToRun } from "../../workspace/mutation/mutate-claim";
import { admitFor } from "../calls/connections";
import { commit, type Engine, runOf, until } from "../engine";

export async function mutateNext(engine: Engine, runId: string, signal: AbortSignal): Promise<void> {
  const run = runOf(engine, runId);
  const claim = nextToMutate(run);
  if (!claim) return;
  const save = (check: Check): Promise<Run> =>
    commit(engine, { runId }, ({ checks }) => {
      if (checks.some((stored) => stored.id === check.id && !isPending(stored))) return null;
      const text = `Mutants of ${short(check.commit)} ${describeMutation(check)}`;
      return { event: { type: `check.${check.status}`, check: check.id, text }, put: { checks: [check] } };
    });
  const tests = testsFor(run, claim);
  if (tests.some(({ worker }) => worker) && !run.project.mutation) {
    const note = "the checks ran on a worker, and the project has no `mutation` key";
    return void (await save({ ...mutationToRun(run, claim), status: "not-needed", note, endedAt: now() }));
  }

  const unwanted = new AbortController();
  const stop = AbortSignal.any([signal, unwanted.signal]);
  const isUnwanted = (latest: Run): boolean => {
    const own = mutationOf(latest, claim);
    const isCalledOff = own !== mutationOf(run, claim) && own?.status === "cancelled";
    return isCalledOff || !awaitsMutation(latest, byId(latest.claims, claim.id, "claim"));
  };
  until(engine, runId, isUnwanted, stop).then(
    () => unwanted.abort(),
    () => {},
  );
  const exclusive = run.project.checks.some(
    (spec) => spec.exclusive && tests.some(({ name, kind }) => name === spec.name || kind === "verify"),
  );
  const admit = admitFor(engine, { runId, seat: claim.seat });
  const runner = {
    home: engine.home,
    admit,
    cap: run.mutationCap,
    save,
    whenFree: givingWay(engine, runId, exclusive, stop),
  };
  try {
    if (!isUnwanted(run)) await mutateClaim(runner, run, claim, diffBaseOf(run, claim), stop);
  } catch (error) {
    // If the server is stopping, the check stays pending and goes on at the next start.
    if (signal.aborted || !unwanted.signal.aborted) throw error;
  }
  const left = mutationOf(runOf(engine, runId), claim);
  if (left && isPending(left)) await save(cancelledCheck(left));
}

/** A run's checks may share a port or a database, so its mutants never run beside them. */
function givingWay(engine: Engine, runId: string, exclusive: boolean, signal: AbortSignal): MutationRunner["whenFree"] {
  const isTaken = (run: Run): boolean => run.pausedAt !== null || run.checks.some(isDueCheck);
  return async (work) => {
    for (;;) {
      await until(engine, runId, (run) => !isTaken(run), signal);
      const turn = new AbortController();
      const stop = AbortSignal.any([signal, turn.signal]);
      const release = await takeSpareSlots(engine.slots, exclusive, signal, () => turn.abort());
      until(engine, runId, isTaken, stop).then(
        () => turn.abort(),
        () => {},
      );
      try {
        return await work(stop);
      } catch (error) {
        if (signal.aborted || !turn.signal.aborted) throw error;
      } finally {
        turn.abort();
        release();
      }
    }
  };
}
