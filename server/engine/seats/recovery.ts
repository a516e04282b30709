// Getting a seat going again after its program has died, or its worktree has been deleted.
import { existsSync } from "node:fs";
import { setTimeout as delay } from "node:timers/promises";
import { restarted, worktreeLost } from "../../context/signals";
import type { Change } from "../../core/model/change";
import { byId, inState, newDelivery, newSignal, now } from "../../core/model/items";
import type { Delivery, Run, Seat, SeatTrouble } from "../../core/model/run";
import { changesWork } from "../../core/model/team";
import { unreadBy } from "../../core/workflow/fallback";
import { isAlive } from "../../core/workflow/work";
import { branchTip } from "../../workspace/worktrees";
import { withdrawCalls } from "../calls/calls";
import { commit, type Engine, runOf, type SeatTarget } from "../engine";
import { withSeat } from "./ending";
import { seatBranch } from "./worktree";

/** A program that dies this often within this time goes to the owner. */
const CRASHES = { count: 3, withinMs: 10 * 60_000 };
const WATCH_MS = 500;

export function seatCrashed(run: Run, seat: Seat, trouble: SeatTrouble): Change {
  const crashes = [...seat.crashes.filter((at) => Date.now() - Date.parse(at) < CRASHES.withinMs), now()];
  const calls = withdrawCalls(run, seat.id);
  const unread = unreadBy(run, seat).map((delivery): Delivery => ({ ...delivery, state: "queued" }));
  if (crashes.length >= CRASHES.count || seat.trouble?.kind === "dialog") {
    const cause = crashes.length > 1 ? `${trouble.cause} It has died ${crashes.length} times in a row.` : trouble.cause;
    const seats = [{ ...inState(seat, "exited"), crashes: [], trouble: { ...trouble, cause } }];
    return { event: { type: "seat.failed", seat: seat.id, text: cause }, put: { seats, calls, deliveries: unread } };
  }
  const wasBusy = (seat.state === "working" || seat.state === "quota") && unread.length === 0;
  const goOn = wasBusy
    ? [newDelivery({ seat: seat.id, kind: "reminder", title: "Started again after a crash", text: restarted() })]
    : [];
  return {
    event: { type: "seat.crashed", seat: seat.id, text: `${trouble.cause} It resumes its conversation.` },
    put: { seats: [{ ...inState(seat, "new"), crashes }], calls, deliveries: [...unread, ...goOn] },
  };
}

export function hasLostWorktree(seat: Seat): boolean {
  return seat.commit !== null && !seat.retired && !existsSync(seat.worktree);
}

/** It ends with the run. */
export async function watchWorktrees(engine: Engine, runId: string, signal: AbortSignal): Promise<void> {
  while (!runOf(engine, runId).endedAt) {
    for (const { id } of runOf(engine, runId).seats.filter(hasLostWorktree))
      await replaceWorktree(engine, { runId, seat: id });
    await delay(WATCH_MS, undefined, { signal });
  }
}

/** Its program is ended, and resumes in a new worktree at its last commit. */
function replaceWorktree(engine: Engine, target: SeatTarget): Promise<Run> {
  return withSeat(engine, target, async () => {
    const before = runOf(engine, target.runId);
    const { worktree } = byId(before.seats, target.seat, "seat");
    const tip = await branchTip(before.repo, worktree, seatBranch(before, target.seat));
    const isLost = hasLostWorktree(byId(runOf(engine, target.runId).seats, target.seat, "seat"));
    return commit(engine, target, (run) => {
      const seat = byId(run.seats, target.seat, "seat");
      if (run.endedAt || !isLost || seat.commit === null || seat.retired) return null;
      const writes = changesWork(seat.mode) || seat.switched;
      const text = `The worktree of ${seat.id} was deleted, and is made again${writes ? " from its last commit" : ""}`;
      const replaced: Seat = {
        ...(isAlive(seat) ? seat : inState(seat, "new")),
        ...{ commit: null, setupTree: null, trouble: null, restarts: isAlive(seat) },
        from: writes || seat.mode === "oracle" ? (tip ?? seat.commit) : seat.from,
      };
      const isTold = writes || seat.state === "working";
      const deliveries = isTold ? [{ ...newSignal(seat.id, text, worktreeLost()), interrupts: false }] : [];
      return { event: { type: "seat.worktree-lost", seat: seat.id, text }, put: { seats: [replaced], deliveries } };
    });
  });
}
