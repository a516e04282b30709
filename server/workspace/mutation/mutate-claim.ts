// Trying a claim's mutants, one at a time, until they or the budget run out. It needs no server.

import { appendFile, mkdir } from "node:fs/promises";
import { dirname } from "node:path";
import { messageOf } from "../../core/errors";
import { LIMITS } from "../../core/limits";
import type { Check, Claim } from "../../core/model/evidence";
import { newCheck, now } from "../../core/model/items";
import type { MutationProgress, Survivor } from "../../core/model/mutation";
import { describeMutant } from "../../core/proof/finding-text";
import { budgetMs, durationOf, mutationOf, testsFor } from "../../core/proof/mutation";
import { type Evidence, isPending } from "../../core/proof/standing";
import type { Mutant } from "../../proof/mutants/mutant";
import { afterAwake } from "../../system/awake";
import type { Home } from "../../system/home";
import { logOf } from "../checks/logs";
import { mutateChange } from "../checks/read-change";
import type { Admit } from "../network/proxy";
import { changedFiles } from "../repository";
import type { WorkspaceRun } from "../run-place";
import { type Bench, type Round, withBench } from "./bench";
import { withMutant } from "./mutant-file";

export type MutationRunner = {
  home: Home;
  /** The most seconds that this machine gives one claim; null for no limit of its own. */
  cap: number | null;
  save(check: Check): Promise<unknown>;
  admit?: Admit;
  /** Runs one round when no real check needs the machine, and again if one has cut it short. */
  whenFree<Result>(work: (signal: AbortSignal) => Promise<Result>): Promise<Result>;
};

/** A round hangs once it takes so many times as long as the claim's own, or as the last that passed here, and a little more. */
const HANG = { timesOwn: 2, timesLast: 3, moreMs: 3000 };
/** Progress is stored at each survivor, and otherwise no more often than this, since each time is an event of the run. */
const SAVE_MS = 5000;

const NOTHING_TRIED = { next: 0, noticed: 0, unconfirmed: 0, unbuilt: 0, survivors: [], spentMs: 0 };

/** `check` records it, `tests` are the claim's own runs of the checks, and the lines changed since `base` are mutated. */
export type Mutation = { check: Check; tests: Check[]; base: string };

/** The claim's mutation that is under way or, where there is none, a new one that goes on from any that was cut short. */
export function mutationToRun(evidence: Evidence, claim: Claim, base: string): Mutation {
  // A result that was taken over from an earlier check does not say how long the tests take.
  const tests = testsFor(evidence, claim).map((own) => {
    const { startedAt, endedAt } = evidence.checks.find(({ id }) => id === own.sameAs) ?? own;
    return { ...own, startedAt, endedAt };
  });
  const last = mutationOf(evidence, claim);
  if (last && isPending(last)) return { check: last, tests, base };
  const command = tests.map((own) => own.command).join("; ");
  const about = { name: "mutants", command, commit: claim.commit, claim: claim.id };
  return { check: newCheck({ kind: "mutation", ...about, mutation: last?.mutation }), tests, base };
}

/** Its mutants, and its check with their count. That check has ended if there is nothing to try. */
export async function prepareMutation(
  run: WorkspaceRun,
  { check, tests, base }: Mutation,
): Promise<{ check: Check; mutants: Mutant[] }> {
  // A file that cannot be read or parsed must not hold up the verdict.
  const mutants = await mutantsBetween(run, base, check.commit).catch(messageOf);
  if (typeof mutants === "string")
    return { check: { ...check, status: "failed", note: mutants, endedAt: now() }, mutants: [] };
  const counted = { ...check, mutation: check.mutation ?? { ...NOTHING_TRIED, total: mutants.length } };
  if (mutants.length > 0 && tests.length > 0) return { check: counted, mutants };
  const note = mutants.length === 0 ? "the change has no product code to mutate" : "no check runs tests";
  return { check: { ...counted, status: "not-needed", note, endedAt: now() }, mutants };
}

/** It saves its check as it goes, and once it is over. */
export async function mutateClaim(
  runner: MutationRunner,
  run: WorkspaceRun,
  mutation: Mutation,
  signal: AbortSignal,
): Promise<void> {
  const [{ tests }, { check: queued, mutants }] = [mutation, await prepareMutation(run, mutation)];
  if (!isPending(queued) || !queued.mutation) return void (await runner.save(queued));
  const progress = structuredClone(queued.mutation);
  const check: Check = { ...queued, status: "running", worker: null, startedAt: queued.startedAt ?? now() };
  const save = (more: Partial<Check> = {}): Promise<unknown> =>
    runner.save({ ...check, mutation: structuredClone(progress), ...more });
  const file = logOf(runner.home, run, check);
  const log = (text: string): Promise<void> => appendFile(file, `${text}\n`);
  await mkdir(dirname(file), { recursive: true });
  await save();
  try {
    const note = await withBench(runner, run, check.commit, tests, signal, (bench) => {
      const roundMs = tests.reduce((sum, own) => sum + durationOf(own), bench.buildMs);
      const times = { roundMs, budgetMs: budgetMs(run.project, roundMs, runner.cap) };
      return tryMutants({ bench, whenFree: runner.whenFree, save, log, ...times }, mutants, progress);
    });
    await save({ status: "passed", note, endedAt: now() });
  } catch (error) {
    signal.throwIfAborted();
    await log(`[Muster: ${messageOf(error)}]`);
    await save({ status: "failed", note: messageOf(error), endedAt: now() });
  }
}

async function mutantsBetween({ repo, project }: WorkspaceRun, base: string, head: string): Promise<Mutant[]> {
  return mutateChange({ repo, project, base, head, changes: await changedFiles(repo, base, head) });
}

type Trials = Pick<MutationRunner, "whenFree"> & {
  bench: Bench;
  roundMs: number;
  budgetMs: number;
  save(): Promise<unknown>;
  log(text: string): Promise<void>;
};

/** Keeps `progress` up to date, and gives why it left some untried, if it did. Throws if the tests fail with no mutant. */
async function tryMutants(trials: Trials, mutants: Mutant[], progress: MutationProgress): Promise<string | null> {
  const { bench, roundMs, log } = trials;
  const longestMs = HANG.timesOwn * roundMs + HANG.moreMs;
  // The claim's own run was on a cold checkout, so a round here may be much quicker.
  let usualMs = roundMs;
  // One round is kept back, for the tests with no mutant.
  const leftMs = (): number => trials.budgetMs - progress.spentMs - usualMs;
  let savedAt = Date.now();
  for (const mutant of mutants.slice(progress.next)) {
    const isOnItsLine = ({ path, line }: Survivor): boolean => path === mutant.path && line === mutant.line;
    if (progress.survivors.some(isOnItsLine)) {
      progress.next++;
      continue;
    }
    if (leftMs() < usualMs || progress.survivors.length >= LIMITS.list) break;
    const hangMs = Math.min(longestMs, HANG.timesLast * usualMs + HANG.moreMs);
    const limitMs = Math.min(hangMs, leftMs());
    const tried = await withMutant(bench.checkout, mutant, () => timedRound(trials, limitMs));
    progress.spentMs += tried?.ms ?? 0;
    if (tried?.round === null && limitMs < hangMs) break;
    progress.next++;
    await log(`${mutant.path}:${mutant.line}: when ${describeMutant(mutant)}\n  ${resultText(tried)}`);
    if (!tried) continue;
    if (tried.round?.result === "passed") {
      usualMs = tried.ms;
      confirm(progress);
      progress.survivors.push(survivorOf(mutant));
      // One survivor has said all that there is to say of its line.
      progress.total -= mutants.slice(progress.next).filter(isOnItsLine).length;
    } else if (tried.round?.result === "unbuilt") progress.unbuilt++;
    else progress.unconfirmed++;
    if (tried.round?.result !== "passed" && Date.now() - savedAt < SAVE_MS) continue;
    await trials.save();
    savedAt = Date.now();
  }
  if (progress.unconfirmed > 0) {
    const { round } = await timedRound(trials, longestMs);
    await log(`With no mutant, the tests ${round?.result === "passed" ? "pass." : `fail:\n${round?.output ?? ""}`}`);
    if (round?.result !== "passed") throw new Error("the tests also fail there with no mutant, so no failure counts");
    confirm(progress);
  }
  if (progress.next >= mutants.length) return null;
  return progress.survivors.length >= LIMITS.list ? "it stopped at that many" : "the time for them ran out";
}

function confirm(progress: MutationProgress): void {
  progress.noticed += progress.unconfirmed;
  progress.unconfirmed = 0;
}

function survivorOf({ path, line, how, code, mutant, nth }: Mutant): Survivor {
  return { path, line, how, code, mutant, nth };
}

/** `round` is null if it reached its limit. */
type Timed = { round: Round | null; ms: number };

function timedRound({ bench, whenFree }: Trials, limitMs: number): Promise<Timed> {
  return whenFree(async (signal) => {
    const [limit, startedAt] = [new AbortController(), performance.now()];
    const cancel = afterAwake(limitMs, () => limit.abort());
    const round = await bench
      .runTests(AbortSignal.any([signal, limit.signal]))
      .catch((error: unknown) => {
        if (signal.aborted || !limit.signal.aborted) throw error;
        return null;
      })
      .finally(cancel);
    return { round, ms: performance.now() - startedAt };
  });
}

function resultText(tried: Timed | null): string {
  if (!tried) return "Not tried: the set-up or a test has changed that file.";
  const { round } = tried;
  if (!round) return "Noticed: the tests hang.";
  if (round.result === "passed") return "SURVIVED: the tests pass.";
  return round.result === "unbuilt" ? "It does not compile." : `Noticed by the check "${round.by}".`;
}
