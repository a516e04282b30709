// Trying the mutants of a run's claim beside its review, in the time that real checks leave.

import type { Check, Claim } from "../../core/model/evidence";
import { byId, cancelledCheck } from "../../core/model/items";
import type { Run } from "../../core/model/run";
import { describeEvidence } from "../../core/proof/check-text";
import { diffBaseOf } from "../../core/proof/claim-state";
import { mutationOf } from "../../core/proof/mutation";
import { isPending } from "../../core/proof/standing";
import { short } from "../../core/text";
import { awaitsMutation, isDueCheck, nextToMutate } from "../../core/workflow/mutation-steps";
import { type Mutation, mutateClaim, mutationToRun, prepareMutation } from "../../workspace/mutation/mutate-claim";
import { inSpareTime, type UntilTaken } from "../../workspace/mutation/spare-time";
import { admitFor } from "../calls/connections";
import { commit, type Engine, runOf, until } from "../engine";
import { errandOfRun, recordLocal } from "../remote/dispatch";
import { type Errand, mutantsKey, withdrawOrder } from "../remote/orders";
import { sendToWorkers } from "../remote/sending";

export async function mutateNext(engine: Engine, runId: string, signal: AbortSignal): Promise<void> {
  const run = runOf(engine, runId);
  const claim = nextToMutate(run);
  if (!claim) return;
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
  try {
    if (!isUnwanted(run) && !(await mutateOnWorkers(engine, runId, claim, stop)))
      await mutateHere(engine, runId, claim, stop);
  } catch (error) {
    // If the server is stopping, the check stays pending and goes on at the next start.
    if (signal.aborted || !unwanted.signal.aborted) throw error;
  }
  await withdrawOrder(engine, mutantsKey(runId));
  const left = mutationOf(runOf(engine, runId), claim);
  if (left && isPending(left)) await saveMutation(engine, runId, cancelledCheck(left));
}

function saveMutation(engine: Engine, runId: string, check: Check): Promise<Run> {
  return commit(engine, { runId }, (run) => {
    if (run.checks.some((stored) => stored.id === check.id && !isPending(stored))) return null;
    const text = `Mutants of ${short(check.commit)} ${describeEvidence(check, run)}`;
    return { event: { type: `check.${check.status}`, check: check.id, text }, put: { checks: [check] } };
  });
}

function mutationFor(run: Run, claim: Claim): Mutation {
  return mutationToRun(run, claim, diffBaseOf(run, claim));
}

/** A run's checks may share a port or a database, so its mutants never run beside them. */
function isTaken(run: Run): boolean {
  return run.pausedAt !== null || run.checks.some(isDueCheck);
}

function untilTakenIn(engine: Engine, runId: string): UntilTaken {
  return (wanted, signal) => until(engine, runId, (run) => isTaken(run) === wanted, signal);
}

function mutateHere(engine: Engine, runId: string, claim: Claim, signal: AbortSignal): Promise<void> {
  const run = runOf(engine, runId);
  const mutation = mutationFor(run, claim);
  const runner = {
    home: engine.home,
    admit: admitFor(engine, { runId, seat: claim.seat }),
    cap: run.mutationCap,
    save: (check: Check) => saveMutation(engine, runId, check),
    whenFree: inSpareTime(engine.slots, run.project, mutation.tests, signal, untilTakenIn(engine, runId)),
  };
  return mutateClaim(runner, run, mutation, signal);
}

/** False if they are to be tried here. To give way, the order is withdrawn, and a later one goes on from there. */
async function mutateOnWorkers(engine: Engine, runId: string, claim: Claim, signal: AbortSignal): Promise<boolean> {
  if (!engine.workers) return false;
  const run = runOf(engine, runId);
  const mutation = mutationFor(run, claim);
  const save = (check: Check): Promise<Run> => saveMutation(engine, runId, check);
  const latest = (): Check => byId(runOf(engine, runId).checks, mutation.check.id, "check");
  // A claim with nothing to mutate waits for no worker.
  await save((await prepareMutation(run, mutation)).check);
  const errand: Errand = {
    ...errandOfRun(engine, runId, [latest()]),
    key: mutantsKey(runId),
    mutants: { tests: mutation.tests, from: mutation.base, cap: run.mutationCap },
    save,
    requeue: async () => latest().status === "running" && save({ ...latest(), status: "queued", worker: null }),
  };
  const untilTaken = untilTakenIn(engine, runId);
  while (isPending(latest())) {
    if (isTaken(runOf(engine, runId))) {
      await withdrawOrder(engine, errand.key);
      await errand.requeue("they give way");
    }
    await untilTaken(false, signal);
    const local = await sendToWorkers(engine, errand, signal, (stop) => untilTaken(true, stop));
    if (!local) continue;
    await recordLocal(engine, runId, "Mutants were tried", local);
    return false;
  }
  return true;
}
