// What should be happening in a run. The engine makes it so after every change, and at start-up.

import type { Run, Seat } from "../model/run";
import { isOverridden, ships } from "../proof/ship-gate";
import { isPending } from "../proof/standing";
import { isIgnored, MAX_REMINDERS, pressingAsks } from "./asks";
import { type AttemptStep, attemptSteps } from "./attempt-steps";
import { attemptServedBy } from "./attempts";
import { isPaused } from "./budget";
import { isSeatSetAside } from "./contenders";
import { type ExamStep, examSteps } from "./examining";
import { isDueCheck, type MutationStep, mutationSteps } from "./mutation-steps";
import type { TaskStep } from "./task-steps";
import { jobSteps, taskSteps } from "./task-steps";
import {
  isAlive,
  isBusy,
  isHeld,
  isIdleWithWorkOwed,
  isPrepared,
  isStale,
  queuedFor,
  type Work,
  workFor,
} from "./work";

export type Step =
  | TaskStep
  | MutationStep
  | ExamStep
  | AttemptStep
  /** End the seat's program, for good or to start it again. */
  | { type: "stop-seat"; seat: string }
  | { type: "clear-seat"; seat: string }
  | { type: "wake-seat"; seat: string }
  | { type: "renew-seat"; seat: string }
  | { type: "take-over"; seat: string }
  | { type: "chase"; id: string }
  | { type: "prepare-seat"; seat: string; work: Work }
  /** Start the seat's program if it is new, and watch it until it exits. */
  | { type: "run-seat"; seat: string }
  | { type: "remind"; seat: string }
  | { type: "await-quota"; seat: string }
  | { type: "watch-run" }
  | { type: "run-checks" }
  | { type: "settle-landing" }
  | { type: "end" }
  | { type: "close" };

export function nextSteps(run: Run): Step[] {
  if (run.landing) return [{ type: "settle-landing" }];
  if (run.endedAt && !run.closed) return [{ type: "close" }];
  const checks: Step[] = run.checks.some(isDueCheck) ? [{ type: "run-checks" }] : [];
  if (run.endedAt) return checks;
  const watching: Step[] = [
    { type: "watch-run" },
    ...run.seats.filter(isAlive).map(({ id }): Step => ({ type: "run-seat", seat: id })),
  ];
  if (run.pausedAt && !isOverridden(run)) return watching;
  if (isOverridden(run) || (run.unattended && run.seats.some((seat) => isLost(run, seat)))) return [{ type: "end" }];

  const chased = pressingAsks(run)
    .filter((ask) => ask.reminders < MAX_REMINDERS && isIgnored(run, ask))
    .map(({ id }): Step => ({ type: "chase", id }));
  const seats = run.seats.flatMap((seat) => seatSteps(run, seat));
  const steps = [
    ...examSteps(run),
    ...attemptSteps(run),
    ...taskSteps(run),
    ...jobSteps(run),
    ...chased,
    ...seats,
    ...mutationSteps(run),
  ];
  // Ending waits for the team to fall quiet: an agent's last words may be a BLOCKER or another claim.
  if (steps.length === 0 && !isBusy(run) && (ships(run) || run.unattended)) return [{ type: "end" }];
  const needless = run.seats
    .filter(({ id, state }) => state === "working" && isSeatSetAside(run, id))
    .map(({ id }): Step => ({ type: "stop-seat", seat: id }));
  return [...checks, ...steps, ...needless, ...watching];
}

/** Whether Muster itself still has something to do for the run. */
export function isActive(run: Run): boolean {
  return !run.closed || run.checks.some(isPending) || nextSteps(run).length > 0;
}

/** Whether only the owner could get it going again. A slow start may still come good, and so may another attempt. */
function isLost(run: Run, seat: Seat): boolean {
  if (attemptServedBy(run, seat.id)) return false;
  if (seat.retired || (seat.job && seat.trouble?.kind !== "dialog")) return false;
  const isSlow = seat.trouble?.kind === "dialog" && seat.state === "starting";
  return (seat.trouble !== null && !isSlow) || (isHeld(run, seat) && !seat.paused && !ships(run));
}

function seatSteps(run: Run, seat: Seat): Step[] {
  if (seat.rest && isAlive(seat)) return [{ type: "stop-seat", seat: seat.id }];
  if (seat.leaving && !seat.retired) return [{ type: isAlive(seat) ? "stop-seat" : "take-over", seat: seat.id }];
  if (!seat.retired && isSeatSetAside(run, seat.id)) return [];
  if ((seat.retired || seat.restarts) && isAlive(seat))
    return seat.state === "working" && !seat.trouble && !seat.retired && seat.commit
      ? []
      : [{ type: "stop-seat", seat: seat.id }];
  if (seat.retired) return seat.cleared ? [] : [{ type: "clear-seat", seat: seat.id }];
  if (isStale(run, seat)) return [{ type: "renew-seat", seat: seat.id }];
  if (seat.rest && mustWake(run, seat)) return [{ type: "wake-seat", seat: seat.id }];
  if (seat.state === "quota") return [{ type: "await-quota", seat: seat.id }];
  // An oracle's worktree never moves in the middle of a turn.
  const work = !seat.trouble && ["new", "idle", "interrupted"].includes(seat.state) && workFor(run, seat);
  if (!work || isPaused(run, seat)) return [];
  if (!isPrepared(seat, work)) return [{ type: "prepare-seat", seat: seat.id, work }];
  if (seat.state === "new") return [{ type: "run-seat", seat: seat.id }];
  return isIdleWithWorkOwed(run, seat) && seat.reminders < MAX_REMINDERS ? [{ type: "remind", seat: seat.id }] : [];
}

/** What a resting seat waited for has come. */
export function mustWake(run: Run, seat: Seat): boolean {
  if (isPaused(run, seat) || run.calls.some((call) => call.seat === seat.id)) return false;
  return seat.state === "working" || queuedFor(run, seat).length > 0;
}
