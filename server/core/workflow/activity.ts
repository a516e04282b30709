// What a seat is doing, in the words of the topology, and on whom it waits.

import { AGENT_PROGRAMS } from "../model/agent-programs";
import type { Run, Seat } from "../model/run";
import { OWNER } from "../model/team";
import { plannerOf, planningSeat, planningStageOf } from "../plan/planning";
import { checksOf, hasJudged, phaseOfClaim } from "../proof/claim-state";
import { isExamSettled, openDispute } from "../proof/exam";
import { isPending } from "../proof/standing";
import { isOpen, MAX_REMINDERS } from "./asks";
import { attemptOfSeat } from "./attempts";
import { isPaused, isPausedByOwner } from "./budget";
import { isChosen, isSeatSetAside } from "./contenders";
import { awaitsTurn, isHeld, isIdleWithWorkOwed, isPrepared, owes, queuedFor, workFor } from "./work";

export type Activity = {
  tone: "quiet" | "busy" | "waiting" | "attention" | "failed";
  label: string;
  /** A seat, `owner` or `checks`. */
  waitsOn: string | null;
};

export function activity(run: Run, seat: Seat): Activity {
  const is = (tone: Activity["tone"], label: string, waitsOn: string | null = null) => ({ tone, label, waitsOn });
  if (seat.retired) return is("quiet", "Finished");
  if (seat.trouble?.kind === "dialog" && !run.endedAt) return is("attention", TROUBLE_LABELS.dialog, OWNER);
  if (seat.trouble) return is("failed", TROUBLE_LABELS[seat.trouble.kind], run.endedAt ? null : OWNER);
  if (run.endedAt) return is("quiet", seat.launches === 0 ? "Never started" : run.stopped ? "Stopped" : "Finished");
  if (seat.leaving && !run.pausedAt)
    return is("busy", `Handing over to ${AGENT_PROGRAMS[seat.leaving.to.runtime].title}`);
  if (isSeatSetAside(run, seat.id)) return is("quiet", "Set aside");
  if (run.calls.some((call) => call.seat === seat.id)) return is("attention", "Needs approval", OWNER);
  if (isPausedByOwner(run, seat)) return is("waiting", "Paused");
  if (isHeld(run, seat) || (seat.state === "working" && isPaused(run, seat)))
    return is("attention", "Paused at a limit", OWNER);
  if (seat.state === "quota")
    return is(
      "waiting",
      (seat.providerWait?.kind ?? "quota") === "quota" ? "Quota used up" : "Waiting for its provider",
    );
  if (seat.awaitsPlace && workFor(run, seat) && (seat.state === "new" || queuedFor(run, seat).length > 0))
    return is("waiting", "Waiting for a place");
  if (awaitsTurn(run, seat) && queuedFor(run, seat).length > 0) return is("waiting", "Waiting for its turn");
  if (seat.state === "working") return is("busy", owes(run, seat) === "verdict" ? "Reviewing" : "Working");
  if (seat.state === "interrupted") return is("attention", "Interrupted", OWNER);

  const work = workFor(run, seat);
  if (!work)
    return is(
      "quiet",
      seat.mode === "oracle"
        ? run.attempts
          ? "Starts after the ranking"
          : "Starts when checks pass"
        : "Starts when it has work",
    );
  if (!isPrepared(seat, work)) return is("busy", "Setting up");
  if (seat.state === "new" || seat.state === "starting")
    return is("busy", seat.crashes.length > 0 ? "Starting again after a crash" : "Starting");
  if (isIdleWithWorkOwed(run, seat) && seat.reminders >= MAX_REMINDERS) return is("attention", "Stalled", OWNER);

  const asked = run.messages.findLast((message) => message.from === seat.id && isOpen(message));
  if (asked?.to === OWNER) return is("attention", "Waiting for your answer", OWNER);
  if (seat.awaitsCommand && owes(run, seat)) return is("busy", "Waiting for its command");
  const job = run.jobs.find(({ by, result }) => by === seat.id && !result);
  if (job) return is("waiting", "Waiting for a specialist", job.seat);
  const stage = planningStageOf(run);
  if (seat.id === plannerOf(run) && stage !== "work") {
    if (stage === "challenge") return is("waiting", "Waiting for the challenge", planningSeat(run));
    if (!planningSeat(run)) return is("attention", "Waiting for you", OWNER);
  }
  const { task, standing: claim } = attemptOfSeat(run, seat) ?? {};
  if (task?.blocked) return is("attention", "Blocked", OWNER);

  if (claim && !isExamSettled(run)) return is("waiting", "Waiting for the exam", run.team.examiner);
  if (claim && openDispute(run, claim)?.judge === "owner") return is("attention", "Waiting for your ruling", OWNER);
  if (claim) {
    if (claim.scope !== "run" && ["proved", "merging"].includes(phaseOfClaim(run, claim)))
      return is("waiting", "In the merge queue", "checks");
    if (checksOf(run, claim).some(isPending)) return is("waiting", "Waiting for checks", "checks");
    const judge = run.seats.find(
      (other) => workFor(run, other)?.review === claim.id && !hasJudged(run, other, claim.id),
    );
    if (judge) return is("waiting", "Waiting for review", judge.id);
    if (!isChosen(run, claim) && phaseOfClaim(run, claim) === "review") return is("waiting", "Waiting for the others");
  }
  return asked ? is("waiting", "Waiting for an answer", asked.to) : is("quiet", seat.rest ? "Resting" : "Idle");
}

const TROUBLE_LABELS = {
  setup: "Set-up failed",
  launch: "Could not start",
  dialog: "Waiting at a dialog",
  hook: "Blocked by a hook",
  exited: "Exited",
  provider: "Cannot use its provider",
  stalled: "Stalled",
} as const;
