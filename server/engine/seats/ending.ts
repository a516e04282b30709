// Ending a seat's program while its run goes on, and clearing away what a finished seat leaves.

import { existsSync } from "node:fs";
import { setTimeout as delay } from "node:timers/promises";
import { type Change, mergePuts } from "../../core/model/change";
import { byId, cancelledCheck, inState } from "../../core/model/items";
import type { Run, Seat } from "../../core/model/run";
import { isPending } from "../../core/proof/standing";
import { isSeatSetAside } from "../../core/workflow/contenders";
import { newSeat, type WorktreeOf } from "../../core/workflow/seats";
import { isAlive } from "../../core/workflow/work";
import { endTree, processesIn } from "../../system/process-tree";
import { unlockFolders } from "../../system/remove";
import { orNull } from "../../workspace/git";
import { deleteBranch } from "../../workspace/repository";
import { processTreeOf, removeTemp } from "../../workspace/run-place";
import { saveCommit } from "../../workspace/saved-refs";
import { endServices } from "../../workspace/services/services";
import { branchTip, openWorktree, removeWorktree } from "../../workspace/worktrees";
import { withdrawCalls } from "../calls/calls";
import { commit, type Engine, exclusively, runOf, type SeatTarget, until } from "../engine";
import { seatsRetired } from "../tasks/tasks";
import { lookAt, saveUnclaimed } from "./unclaimed";
import { seatBranch } from "./worktree";

/** Setting a seat up, starting it and clearing it away never overlap. */
export function withSeat<Result>(
  engine: Engine,
  { runId, seat }: SeatTarget,
  work: () => Promise<Result>,
): Promise<Result> {
  return exclusively(engine, `${runId}/seat/${seat}`, work);
}

/** How long a seat whose work is over gets to end its turn. */
const GRACE_MS = 8000;

/** Whoever watches its terminal records that it is gone. */
export async function stopSeat(engine: Engine, target: SeatTarget, signal: AbortSignal): Promise<void> {
  const run = runOf(engine, target.runId);
  const { launches } = byId(run.seats, target.seat, "seat");
  const isQuiet = ({ seats }: Run): boolean =>
    seats.some(
      ({ id, state, commit, rest, leaving }) =>
        id === target.seat && (state !== "working" || !commit || rest || leaving),
    );
  await Promise.race([until(engine, run.id, isQuiet, signal), delay(GRACE_MS, undefined, { ref: false })]);
  await endTree(processTreeOf(engine.home, run, target.seat));
  const isGone = (seat: Seat): boolean => !isAlive(seat) || seat.launches > launches;
  await until(engine, run.id, ({ seats }) => isGone(byId(seats, target.seat, "seat")), signal);
}

export function seatStopped(run: Run, seat: Seat): Change {
  if (seat.rest && !seat.retired && !seat.leaving) {
    const seats = [{ ...seat, rest: { ...seat.rest, ended: true } }];
    return { event: { type: "seat.stopped", seat: seat.id, text: `${seat.id} rests` }, put: { seats } };
  }
  const after = { ...inState(seat, seat.retired ? "exited" : "new"), restarts: false };
  const text = `The program of ${seat.id} was ended${seat.retired || seat.leaving || isSeatSetAside(run, seat.id) ? "" : ", and will start again"}`;
  return {
    event: { type: "seat.stopped", seat: seat.id, text },
    put: { seats: [after], calls: withdrawCalls(run, seat.id) },
  };
}

export function clearSeat(engine: Engine, target: SeatTarget): Promise<void> {
  return withSeat(engine, target, async () => {
    const run = runOf(engine, target.runId);
    const seat = byId(run.seats, target.seat, "seat");
    if (isAlive(seat)) return;
    await endServices(engine.home, run, seat.id);
    // With a person's shell in it, or work that cannot be saved, it stays until the run is landed or archived.
    const isFree = (await processesIn(seat.worktree)).length === 0 && !(await isUnsavable(engine, run, seat));
    if (isFree) await removeSeatFiles(engine, run, seat);
    await commit(engine, target, (latest) => seatCleared(latest, byId(latest.seats, seat.id, "seat")));
  });
}

/** Its folder here has been worked in, and git no longer knows it. */
export async function isUnsavable({ home }: Engine, run: Run, seat: Seat): Promise<boolean> {
  const path = home.worktree(run.id, seat.id);
  if (!seat.commit || !existsSync(path)) return false;
  return path !== seat.worktree || !(await openWorktree(run.repo, path).catch(orNull));
}

export function seatCleared(run: Run, seat: Seat): Change {
  const checks = run.checks.filter((check) => check.seat === seat.id && isPending(check)).map(cancelledCheck);
  return {
    event: { type: "seat.cleared", seat: seat.id, text: `${seat.id} has finished` },
    put: { seats: [{ ...seat, cleared: true }], checks },
  };
}

/** What the run's branch does not hold is first saved. */
export async function removeSeatFiles(engine: Engine, run: Run, seat: Seat): Promise<void> {
  // A copy of a state folder still names the worktrees of the original.
  if (seat.worktree !== engine.home.worktree(run.id, seat.id)) return;
  const worktree = await openWorktree(run.repo, seat.worktree).catch(orNull);
  const tip = await branchTip(run.repo, seat.worktree, seatBranch(run, seat.id));
  if (worktree && seat.commit) {
    await unlockFolders(worktree.path);
    await saveUnclaimed(
      engine,
      run,
      seat,
      await lookAt(engine, run, seat, worktree, `Unclaimed work of ${seat.id}`),
      true,
    );
  } else if (tip) await saveUnclaimed(engine, run, seat, { commit: tip, leftOut: [], entries: [], stashes: [] }, true);
  if (tip) await saveCommit(run.repo, `${run.id}/${seat.id}`, tip);
  await removeWorktree(run.repo, seat.worktree);
  await removeTemp(engine.home, run, seat.id);
  if (tip) await deleteBranch(run.repo, seatBranch(run, seat.id));
}

export function seatRenewed(run: Run, seat: Seat, worktreeOf: WorktreeOf): Change {
  const { agent, task, runtime, program, subscription } = seat;
  const fresh = { ...newSeat(run, { agent, task }, worktreeOf), ...(program && { runtime, program, subscription }) };
  return {
    event: { type: "seat.added", seat: fresh.id, text: `${fresh.id} takes over from ${seat.id}` },
    put: mergePuts(seatsRetired(run, [seat]), { seats: [fresh] }),
  };
}
