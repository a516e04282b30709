// The checkout on which a claim's mutants are tried, and one run of its tests there.

import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Check } from "../../core/model/evidence";
import { newCheck, repeatedCheck } from "../../core/model/items";
import { doesWorse, durationOf } from "../../core/proof/mutation";
import type { Home } from "../../system/home";
import { endTree } from "../../system/process-tree";
import { removeTree } from "../../system/remove";
import { type CheckRunner, execute } from "../checks/execute";
import { logOf, readCheckOutput } from "../checks/logs";
import { completeCheckout, runSetup, shelfOf } from "../checks/setup";
import { createSlots } from "../checks/slots";
import { installKey, madeBy, splitSetup } from "../installs";
import type { Admit } from "../network/proxy";
import { processTreeOf, removeTemp, type WorkspaceRun } from "../run-place";
import { endServices, startServices } from "../services/services";
import { addWorktree, removeWorktree } from "../worktrees";

/** Stands for a seat, so that mutants have a temp folder, an install and processes of their own. */
const MUTANTS = ".mutants";
const OUTPUT_BYTES = 20_000;
/** What Go, Rust, TypeScript, Python, Java and C say of code that they cannot compile. */
const NOT_COMPILED =
  /\[build failed\]|^error: could not compile|error TS\d+:|^E? *(Syntax|Indentation)Error\b|COMPILATION ERROR|Compilation (failed|error)|^\S+:\d+:(\d+:)? error: /m;

/** `by` is the check that did worse than on the claim, or the set-up. */
export type Round = { result: "passed" } | { result: "failed" | "unbuilt"; by: string; output: string };

export type Bench = {
  checkout: string;
  /** How long the set-up took to build the code. Each round builds again. */
  buildMs: number;
  runTests(signal: AbortSignal): Promise<Round>;
};

/** `tests` are the claim's own runs of the checks. Throws if the checkout cannot be prepared. */
export async function withBench<Result>(
  { home, admit }: { home: Home; admit?: Admit },
  run: WorkspaceRun,
  commit: string,
  tests: Check[],
  signal: AbortSignal,
  work: (bench: Bench) => Promise<Result>,
): Promise<Result> {
  const [checkout, logs] = [home.checkout(run.id, "mutants"), home.checkout(run.id, "mutants.logs")];
  const at = { commit, claim: null, seat: MUTANTS };
  const setups = new Map<string, Check>();
  // The output of each round is read once, and is no part of the report.
  const runner: CheckRunner = {
    home: { ...home, report: () => logs },
    slots: createSlots(),
    ...(admit && { admit: () => admit }),
    async save(check) {
      if (check.kind === "setup" && !setups.get(check.command)?.endedAt) setups.set(check.command, check);
      return check;
    },
  };

  async function runOne(check: Check, stop: AbortSignal): Promise<{ ended: Check; output: string }> {
    const ended = await execute(runner, run, { ...check, ...at }, checkout, stop);
    const output = await readCheckOutput(runner.home, run, ended, OUTPUT_BYTES);
    await removeTree(logOf(runner.home, run, ended));
    return { ended, output };
  }

  async function runTests(build: string | null, stop: AbortSignal): Promise<Round> {
    const built = build && (await runOne(newCheck({ kind: "setup", name: "setup", command: build, commit }), stop));
    if (built && built.ended.status !== "passed") return { result: "unbuilt", by: "setup", output: built.output };
    for (const own of tests) {
      const { ended, output } = await runOne(repeatedCheck(own), stop);
      if (!doesWorse(run.project, own, ended)) continue;
      return { result: NOT_COMPILED.test(output) ? "unbuilt" : "failed", by: own.name, output };
    }
    return { result: "passed" };
  }

  try {
    await endTree(processTreeOf(home, run, `/setup/${MUTANTS}`));
    await endServices(home, run, MUTANTS);
    const worktree = await addWorktree(run.repo, checkout, commit);
    await completeCheckout(home, run, worktree, commit);
    await startServices(home, run, { seat: MUTANTS, worktree: checkout, admit }, signal);
    const failure = await runSetup(runner, run, at, worktree, true, signal);
    if (failure) throw new Error(`the set-up ${failure.note}`);
    const { setup, folder } = run.project;
    const { install, rest } = setup ? splitSetup(setup) : { install: null, rest: null };
    const key = install && (await installKey(run.repo, commit, folder, install));
    // An install is kept only if it made nothing but packages. Any other may have built or copied the code.
    const isKept =
      key &&
      (existsSync(join(shelfOf(home, run, MUTANTS), key)) || (await madeBy(worktree, run.project.copy)).length === 0);
    const build = isKept ? rest : setup;
    const building = [...setups.values()].filter(({ command }) => !isKept || command === rest);
    const buildMs = building.reduce((sum, check) => sum + durationOf(check), 0);
    return await work({ checkout, buildMs, runTests: (stop) => runTests(build, stop) });
  } finally {
    await endServices(home, run, MUTANTS);
    await removeWorktree(run.repo, checkout);
    await removeTree(logs);
    await removeTemp(home, run, MUTANTS);
  }
}
