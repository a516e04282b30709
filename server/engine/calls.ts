// The gate at work: a call is judged and recorded, and one that asks is held until the owner decides.

import { homedir } from "node:os";
import { callRefused } from "../context/signals";
import type { DecisionInput } from "../core/api";
import { type Action, type Call, describeAction } from "../core/call";
import { Problem } from "../core/errors";
import { assertRunning, byId, now } from "../core/items";
import type { Run } from "../core/run";
import { headline } from "../core/text";
import { judge } from "../policy/gate";
import { grantFor } from "../policy/remember";
import type { GateAnswer, GateRequest } from "../runtimes/runtime";
import { runtimeOf } from "../runtimes/runtimes";
import { findCall, findGrant } from "../store/calls";
import { commit, type Engine, runOf, type SeatTarget, type Target, until } from "./engine";

/** Characters of a write's content that stay on record once it is decided; git has the rest. */
const KEPT_CONTENT = 2000;

const callId = (seat: string, id: string): string => `${seat}-${id}`;

export async function gateCall(
  engine: Engine,
  target: SeatTarget,
  request: GateRequest,
  signal: AbortSignal,
): Promise<GateAnswer> {
  const { runId } = target;
  const id = callId(target.seat, request.id);
  const made = await newCall(engine, target, id, request);
  await commit(engine, { runId, command: `${runId}/call/${id}` }, (run) => {
    assertRunning(run);
    return { event: eventOf(made), put: { calls: [made] } };
  });
  await until(engine, runId, (run) => !run.calls.some((call) => call.id === id), signal);
  const call = await findCall(engine.store, runId, id);
  if (call?.judgement.fingerprint !== made.judgement.fingerprint)
    throw new Problem("That id belongs to another call.", "Use a new id.", "conflict");
  return call.state === "allowed" ? { allow: true } : { allow: false, signal: callRefused(call) };
}

async function newCall(engine: Engine, target: SeatTarget, id: string, { tool, input }: GateRequest): Promise<Call> {
  const { home } = engine;
  const run = runOf(engine, target.runId);
  const seat = byId(run.seats, target.seat, "seat");
  const action = runtimeOf(seat.runtime).action(tool, input);
  const place = { worktree: seat.worktree, temp: home.temp(run.id, seat.id), home: homedir(), musterHome: home.root };
  const judgement = judge(action, { ...place, repo: run.repo, mode: seat.mode });
  const undecided = {
    state: "waiting",
    decider: null,
    note: null,
    result: null,
    saved: null,
    decidedAt: null,
  } as const;
  const call: Call = { id, seat: seat.id, tool, action, judgement, at: now(), ...undecided };
  if (judgement.decision !== "ask")
    return decided(call, judgement.decision === "allow" ? "allowed" : "denied", "policy");
  if (await findGrant(engine.store, run.repo, judgement.fingerprint)) return decided(call, "allowed", "grant");
  return run.unattended ? decided(call, "denied", "unattended") : call;
}

export function decideCall(
  engine: Engine,
  target: Target,
  id: string,
  { decision, note }: DecisionInput,
): Promise<Run> {
  return commit(engine, target, (run) => {
    const waiting = run.calls.find((call) => call.id === id);
    if (!waiting)
      throw new Problem(
        "This call is no longer waiting.",
        "It was decided or withdrawn; see the run's calls.",
        "conflict",
      );
    const call = { ...decided(waiting, decision === "deny" ? "denied" : "allowed", "owner"), note: note || null };
    if (decision !== "remember") return { event: eventOf(call), put: { calls: [call] } };
    const { fingerprint } = call.judgement;
    const twins = run.calls.filter((other) => other.id !== id && other.judgement.fingerprint === fingerprint);
    return {
      event: eventOf(call),
      put: { calls: [call, ...twins.map((twin) => decided(twin, "allowed", "grant"))] },
      grant: grantFor(call.judgement, describeAction(call.action), false, {
        repo: run.repo,
        runId: null,
        minutes: null,
      }),
    };
  });
}

export async function recordResult(engine: Engine, target: SeatTarget, id: string, ok: boolean): Promise<void> {
  const call = await findCall(engine.store, target.runId, callId(target.seat, id));
  if (call?.state !== "allowed") return;
  const event = { type: "call.finished", text: `${call.seat}: ${label(call.action)} ${ok ? "succeeded" : "failed"}` };
  await commit(engine, target, (run) =>
    run.endedAt ? null : { event, put: { calls: [{ ...call, result: ok ? "ok" : "error" }] } },
  );
}

/** The waiting calls of one seat, or of all, as withdrawn. */
export function withdrawCalls(run: Run, seat?: string): Call[] {
  return run.calls.filter((call) => !seat || call.seat === seat).map((call) => decided(call, "withdrawn", null));
}

function decided(call: Call, state: Call["state"], decider: Call["decider"]): Call {
  const action =
    call.action.kind === "write"
      ? { ...call.action, content: call.action.content.slice(0, KEPT_CONTENT) }
      : call.action;
  return { ...call, action, state, decider, decidedAt: now() };
}

function eventOf({ seat, action, state, decider, judgement }: Call): { type: string; text: string } {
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
