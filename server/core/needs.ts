// "Needs you": the decisions that are the owner's. They are read off the run, so none can go stale.
import { type Meter, reachedBy } from "./budget";
import type { Call } from "./call";
import type { Check, Claim, Message, Run, Seat, Trouble, Weakening } from "./run";
import {
  checksPass,
  headChecks,
  headClaim,
  headCommit,
  isOpen,
  type Outcome,
  outcome,
  proposal,
  type Reason,
  shipGate,
  ships,
  weakenings,
} from "./ship-gate";
import { OWNER } from "./team";
import { isBusy, isCleared, isDawdling, isHeld, MAX_FAILURES, MAX_REMINDERS, owes, refusal, roundsUsed } from "./work";

export type Need = { id: string; runId: string; at: string } & (
  | { kind: "approval"; call: Call }
  /** An ASK to the owner, or a BLOCKER to anyone. */
  | { kind: "message"; message: Message }
  | { kind: "trouble"; seat: string; trouble: Trouble }
  /** An agent stopped short of its claim or verdict, despite reminders or because a person interrupted it. */
  | { kind: "stalled"; seat: string; owes: "claim" | "verdict"; interrupted: boolean }
  /** An agent's last call has failed `count` times in a row. */
  | { kind: "looping"; seat: string; label: string; count: number }
  /** A limit is reached, and work waits until it is raised. */
  | { kind: "limit"; meter: Meter }
  /** The checks could not run, and not because of the claim. */
  | { kind: "setup"; commit: string; check: Check }
  /** The project had no check, and the claim brings some. */
  | { kind: "proposal"; commit: string; proposes: NonNullable<Claim["proposes"]> }
  | { kind: "weakened"; commit: string; findings: Weakening[] }
  /** The rounds of rework are used up. */
  | { kind: "rounds"; commit: string; rounds: number; reasons: Reason[] }
  /** The team has nothing left to do, yet the run does not ship: it has no check, say, or no oracle. */
  | { kind: "unproven"; commit: string; reasons: Reason[] }
  /** An ended run that is neither landed nor archived. */
  | { kind: "finished"; commit: string; outcome: Outcome; reasons: Reason[] }
);

export function needs(run: Run): Need[] {
  if (run.endedAt) return finished(run, run.endedAt);
  const found = [
    approvals,
    openMessages,
    stuckSeats,
    loopingSeats,
    reachedLimits,
    brokenSetup,
    proposedChecks,
    weakened,
    roundsSpent,
  ].flatMap((rule) => rule(run));
  if (found.length > 0 || isBusy(run) || refusal(run) || isCleared(run) || ships(run)) return found;
  const at = headClaim(run)?.at ?? run.startedAt;
  return [{ ...about(run, "unproven", at), kind: "unproven", commit: headCommit(run), reasons: shipGate(run) }];
}

function about(run: Run, id: string, at: string): Pick<Need, "id" | "runId" | "at"> {
  return { id: `${run.id}/${id}`, runId: run.id, at };
}

function finished(run: Run, at: string): Need[] {
  const result = outcome(run);
  if (run.landed || run.archived || !result || result === "stopped") return [];
  const reasons = shipGate(run);
  return [{ ...about(run, "finished", at), kind: "finished", commit: headCommit(run), outcome: result, reasons }];
}

function approvals(run: Run): Need[] {
  return run.calls.map((call) => ({ ...about(run, call.id, call.at), kind: "approval", call }));
}

function openMessages(run: Run): Need[] {
  return run.messages
    .filter((message) => isOpen(message) && (message.to === OWNER || message.blocker !== null))
    .map((message) => ({ ...about(run, message.id, message.at), kind: "message", message }));
}

function stuckSeats(run: Run): Need[] {
  return run.seats.flatMap((seat: Seat): Need[] => {
    const common = { ...about(run, `seat/${seat.id}`, seat.since), seat: seat.id };
    if (seat.trouble) return [{ ...common, kind: "trouble", trouble: seat.trouble }];
    const debt = owes(run, seat);
    const interrupted = seat.state === "interrupted";
    const stalled = interrupted || (isDawdling(run, seat) && seat.reminders >= MAX_REMINDERS);
    return debt && stalled ? [{ ...common, kind: "stalled", owes: debt, interrupted }] : [];
  });
}

function loopingSeats(run: Run): Need[] {
  return run.seats.flatMap(({ id, failing }): Need[] => {
    // Once it makes the call again, that waits as an approval.
    if (!failing || failing.count < MAX_FAILURES || run.calls.some(({ seat }) => seat === id)) return [];
    const answered = run.messages.some(({ from, to, at }) => from === OWNER && to === id && at > failing.at);
    return answered
      ? []
      : [
          {
            ...about(run, `looping/${id}`, failing.at),
            kind: "looping",
            seat: id,
            label: failing.label,
            count: failing.count,
          },
        ];
  });
}

function reachedLimits(run: Run): Need[] {
  const held = run.seats.filter((seat) => isHeld(run, seat) || seat.state === "working");
  const found = held.flatMap((seat) =>
    reachedBy(run, seat).map(
      (meter): Need => ({
        ...about(run, `limit/${meter.seat ?? ""}/${meter.measure}`, seat.since),
        kind: "limit",
        meter,
      }),
    ),
  );
  return [...new Map(found.map((need) => [need.id, need])).values()];
}

function brokenSetup(run: Run): Need[] {
  const check = headClaim(run) && headChecks(run).find((each) => each?.blocked);
  return check
    ? [
        {
          ...about(run, `setup/${check.id}`, check.endedAt ?? run.startedAt),
          kind: "setup",
          commit: check.commit,
          check,
        },
      ]
    : [];
}

function proposedChecks(run: Run): Need[] {
  const [claim, proposes] = [headClaim(run), proposal(run)];
  if (!claim || claim.returnedBy || !proposes) return [];
  return [{ ...about(run, `proposal/${claim.id}`, claim.at), kind: "proposal", commit: claim.commit, proposes }];
}

function weakened(run: Run): Need[] {
  const claim = headClaim(run);
  const findings = weakenings(run);
  if (!claim || claim.returnedBy || !checksPass(run) || findings.length === 0) return [];
  return [{ ...about(run, `weakened/${claim.id}`, claim.at), kind: "weakened", commit: claim.commit, findings }];
}

function roundsSpent(run: Run): Need[] {
  const claim = refusal(run)?.claim;
  const rounds = roundsUsed(run);
  if (!claim || rounds < run.team.limits.rounds) return [];
  const common = about(run, `rounds/${claim.id}`, claim.at);
  return [{ ...common, kind: "rounds", commit: claim.commit, rounds, reasons: shipGate(run) }];
}
