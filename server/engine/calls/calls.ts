// The record of a call: the owner's decision, its result, and how often it has failed.

import type { z } from "zod";
import { approvedWithNote } from "../../context/signals";
import type { DecisionInput } from "../../core/api/inputs";
import { Problem } from "../../core/errors";
import { Action, type Call, CallAccess, describeAction } from "../../core/model/call";
import { applyChange, type Change, mergePuts } from "../../core/model/change";
import { byId, newSignal, now } from "../../core/model/items";
import type { Delivery, Run } from "../../core/model/run";
import { headline } from "../../core/text";
import { withOwnerRemark } from "../../core/workflow/owner-words";
import { MAX_FAILURES } from "../../core/workflow/work";
import { grantFor, isCoveredBy } from "../../policy/remember";
import { maskAll } from "../../policy/secrets";
import { findCall } from "../../store/calls";
import { sha256 } from "../../system/hash";
import { commit, type Engine, type SeatTarget, type Target } from "../engine";

/** Characters of a write's content that stay on record once it is decided; git has the rest. */
const KEPT_CONTENT = 2000;

export function callId(seat: string, id: string): string {
  return `${seat}-${id}`;
}

/** What is stored has its secrets masked; what runs is the agent's own text. */
export function newCall(
  run: Run,
  made: Pick<Call, "id" | "seat" | "tool" | "action" | "judgement" | "useId" | "delegate" | "said">,
  secrets: string[],
): Call {
  const { reason, findings, access, decision, grants } = made.judgement;
  const { action, ...words } = maskAll({ action: made.action, reason, findings, access }, secrets);
  const undecided = {
    state: "waiting",
    decider: null,
    note: null,
    result: null,
    saved: null,
    decidedAt: null,
  } as const;
  const call: Call = { ...made, action, judgement: { ...made.judgement, ...words }, at: now(), ...undecided };
  if (decision === "deny") return decidedCall(call, "denied", "policy");
  if (decision === "allow") return decidedCall(call, "allowed", grants.length > 0 ? "grant" : "policy");
  return run.unattended ? decidedCall(call, "denied", "unattended") : call;
}

/** Stands for all that the card of a waiting call shows, and all that approving it gives. */
export function digestOf({ action, judgement }: Call): string {
  return sha256(JSON.stringify([judgement.fingerprint, Action.parse(action), CallAccess.parse(judgement.access)]));
}

/** The change that records a new call. One that the owner approved while its seat rested passes, once. */
export function callMade(run: Run, call: Call): Change {
  const seat = byId(run.seats, call.seat, "seat");
  const index = call.state === "waiting" && seat.approved.length > 0 ? seat.approved.indexOf(digestOf(call)) : -1;
  if (index < 0) return callRecorded(run, call);
  const put = { seats: [{ ...seat, approved: seat.approved.toSpliced(index, 1) }] };
  const change = callRecorded(applyChange(run, { put }), decidedCall(call, "allowed", "owner"));
  return { ...change, put: mergePuts(put, change.put ?? {}) };
}

/** The change that records a call as it now stands. */
export function callRecorded(run: Run, call: Call): Change {
  const seat = byId(run.seats, call.seat, "seat");
  const { fingerprint, grants } = call.judgement;
  const streak = seat.failing?.fingerprint === fingerprint && call.decider !== "owner" ? seat.failing : null;
  const hasFailed = call.state === "denied" || call.result === "error";
  const failed = {
    fingerprint,
    label: headline(describeAction(call.action)),
    count: (streak?.count ?? 0) + 1,
    at: now(),
  };
  const failing = hasFailed ? failed : call.result === "ok" ? null : streak;
  const told =
    hasFailed && failed.count === MAX_FAILURES
      ? ({
          type: "call.looping",
          text: `${seat.id}: ${label(call.action)} has failed ${MAX_FAILURES} times in a row`,
        } as const)
      : newsOf(call);
  return {
    event: { ...told, seat: seat.id, call: call.id, decider: call.decider },
    put: { calls: [call], seats: failing === seat.failing ? [] : [{ ...seat, failing }] },
    used: call.state === "allowed" && call.result === null ? grants : [],
  };
}

export function decideCall(
  engine: Engine,
  target: Target,
  id: string,
  input: z.output<typeof DecisionInput>,
): Promise<Run> {
  return commit(engine, target, (run) => {
    const waiting = run.calls.find((call) => call.id === id);
    if (!waiting)
      throw new Problem(
        "This call is no longer waiting.",
        "It was decided or withdrawn; see the run's calls.",
        "conflict",
      );
    const call = {
      ...decidedCall(waiting, input.decision === "deny" ? "denied" : "allowed", "owner"),
      note: input.note || null,
      ...(target.device && { device: target.device }),
    };
    const occasion = `${input.decision === "deny" ? "denying" : "approving"} ${label(call.action)}`;
    const change = { ...callRecorded(run, call), facts: withOwnerRemark(run, occasion, input.note) };
    if (input.decision === "deny") return change;
    if (input.decision === "once") return { ...change, put: { ...change.put, deliveries: notesApart(run, [call]) } };
    if (input.pattern && !call.judgement.offer) {
      throw new Problem("No pattern is offered for this call.", "Remember the exact call instead.");
    }
    const reach = { repo: run.repo, runId: input.scope === "run" ? run.id : null, minutes: input.minutes };
    const grant = grantFor(call.judgement, describeAction(call.action), input.pattern, reach);
    const twins = run.calls
      .filter((other) => other.id !== id && isCoveredBy(grant, other.judgement))
      .map((twin) =>
        decidedCall(
          { ...twin, note: call.note, judgement: { ...twin.judgement, grants: [grant.id] } },
          "allowed",
          "grant",
        ),
      );
    const calls = [call, ...twins];
    const put = { ...change.put, calls, deliveries: notesApart(run, calls) };
    return { ...change, put, grant, used: twins.map(() => grant.id) };
  });
}

/** An approval's note goes to the model with the call's result. A connection has no result, so its note is delivered. */
function notesApart(run: Run, calls: Call[]): Delivery[] {
  return calls
    .filter(({ action, note, seat }) => action.kind === "connect" && note && !byId(run.seats, seat, "seat").rest)
    .map((call) => newSignal(call.seat, "The owner's note with an approval", approvedWithNote(call)));
}

export async function recordResult(engine: Engine, target: SeatTarget, id: string, ok: boolean): Promise<void> {
  const call = findCall(engine.store, target.runId, callId(target.seat, id));
  engine.opened.get(`${target.runId}/${call?.id}`)?.();
  if (call?.state !== "allowed" || call.result) return;
  await commit(engine, target, (run) =>
    run.endedAt ? null : callRecorded(run, { ...call, result: ok ? "ok" : "error" }),
  );
}

/** The waiting calls of one seat, or of all, as withdrawn. */
export function withdrawCalls(run: Run, seat?: string): Call[] {
  return run.calls.filter((call) => !seat || call.seat === seat).map((call) => decidedCall(call, "withdrawn", null));
}

export function decidedCall(call: Call, state: Call["state"], decider: Call["decider"]): Call {
  const action =
    call.action.kind === "write"
      ? { ...call.action, content: call.action.content.slice(0, KEPT_CONTENT) }
      : call.action;
  return { ...call, action, state, decider, decidedAt: now() };
}

function newsOf({ seat, action, state, decider, judgement, result }: Call): {
  type: `call.${Call["state"] | "finished"}`;
  text: string;
} {
  if (result)
    return { type: "call.finished", text: `${seat}: ${label(action)} ${result === "ok" ? "succeeded" : "failed"}` };
  if (state === "waiting") return { type: "call.waiting", text: `${seat} needs approval: ${label(action)}` };
  const why = state === "denied" ? ` (${judgement.reason})` : "";
  return {
    type: `call.${state}`,
    text: `${seat}: ${label(action)} was ${state} by ${DECIDERS[decider ?? "policy"]}${why}`,
  };
}

const DECIDERS = { policy: "policy", grant: "a remembered approval", owner: "the owner", unattended: "--unattended" };

function label(action: Action): string {
  return `\`${headline(describeAction(action))}\``;
}
