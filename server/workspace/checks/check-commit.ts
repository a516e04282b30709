// Running the set-up and the checks of one commit, on a checkout that no agent has touched. It needs no server.

import { mkdir, writeFile } from "node:fs/promises";
import { dirname } from "node:path";
import { messageOf } from "../../core/errors";
import type { Check } from "../../core/model/evidence";
import { now } from "../../core/model/items";
import { describeCheck } from "../../core/proof/check-text";
import { endTree } from "../../system/process-tree";
import { git } from "../git";
import { checkOut, keepCheckout } from "../kept-checkouts";
import { assertUnobstructed } from "../obstacles";
import type { WorkspaceRun } from "../run-place";
import { removeTemp } from "../run-place";
import { endServices, failureOfServices } from "../services/services";
import { openWorktree } from "../worktrees";
import type { CheckRunner } from "./execute";
import { execute, laneSeat, laneTree } from "./execute";
import { logOf, readCheckOutput } from "./logs";
import { completeCheckout, runSetup } from "./setup";

/** All of `batch` are on one commit. Each is saved as it starts and ends, and so is each part of the set-up. */
export async function checkCommit(
  runner: CheckRunner,
  run: WorkspaceRun,
  batch: Check[],
  signal: AbortSignal,
): Promise<void> {
  const { home, isWanted = () => true, untilResumed } = runner;
  const [first] = batch;
  if (!first) return;
  const seat = laneSeat(runner.lane);
  const checkout = home.checkout(run.id, seat.slice(1));
  try {
    await endTree(laneTree(home, run, runner.lane));
    let obstacle = await prepareCheckout(runner, run, first, checkout, true, signal);
    // A set-up is the author's to mend only if it still works, from scratch, on the base.
    const blocked =
      obstacle !== null &&
      batch.some(isWanted) &&
      first.kind !== "new-tests" &&
      first.kind !== "base-tests" &&
      first.kind !== "other-tests" &&
      (first.commit === run.base ||
        (await prepareCheckout(runner, run, { commit: run.base, claim: null }, checkout, false, signal)) !== null);
    const edits = async (): Promise<string> => git(await openWorktree(run.repo, checkout), ["ls-files", "--modified"]);
    const afterSetup = !obstacle && batch.length > 1 ? await edits() : null;
    for (const check of batch) {
      const latest = (await untilResumed?.(signal)) ?? run;
      if (!isWanted(check)) continue;
      // A formatter or a generator among the checks must not change what the next one tests.
      // Nor must it find another's data in the services, which the set-up then fills again.
      const isSpoilt = async (): Promise<boolean> =>
        run.project.services !== undefined || (await edits()) !== afterSetup;
      if (!obstacle && afterSetup !== null && check !== first && (await isSpoilt())) {
        obstacle = await prepareCheckout(runner, run, first, checkout, true, signal);
      }
      if (obstacle) await failUnrun(runner, run, { ...check, blocked }, obstacle);
      else await execute(runner, latest, check, checkout, signal);
    }
  } finally {
    await endServices(home, run, seat);
    await keepCheckout(run.repo, checkout);
    await removeTemp(home, run, seat);
  }
}

type Obstacle = { note: string; output: string };

async function prepareCheckout(
  runner: CheckRunner,
  run: WorkspaceRun,
  { commit: at, claim }: Pick<Check, "commit" | "claim">,
  checkout: string,
  reuse: boolean,
  signal: AbortSignal,
): Promise<Obstacle | null> {
  const [{ home }, seat] = [runner, laneSeat(runner.lane)];
  try {
    await endServices(home, run, seat);
    const worktree = await checkOut(run.repo, checkout, at);
    await completeCheckout(home, run, worktree, at);
    const client = { seat, worktree: checkout, admit: runner.admit?.({ claim, seat: null }) };
    const down = await failureOfServices(home, run, client, signal);
    if (down) return { note: "could not run, because a service did not start", output: `${down.message}\n${down.fix}` };
    const failure = await runSetup(runner, run, { commit: at, claim, seat: null }, worktree, reuse, signal);
    if (!failure) return null;
    const note = `could not run, because the set-up \`${failure.command}\` ${describeCheck(failure)}`;
    return { note, output: await readCheckOutput(home, run, failure, 100_000) };
  } catch (error) {
    signal.throwIfAborted();
    assertUnobstructed(home, run);
    return { note: "could not run, because the commit could not be checked out", output: messageOf(error) };
  }
}

async function failUnrun(
  { home, save }: CheckRunner,
  run: WorkspaceRun,
  check: Check,
  { note, output }: Obstacle,
): Promise<void> {
  const log = logOf(home, run, check);
  await mkdir(dirname(log), { recursive: true });
  await writeFile(log, `[Muster: this check ${note}]\n${output}`);
  await save({ ...check, status: "failed", note, endedAt: now() });
}
