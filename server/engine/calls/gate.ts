// The gate at work: a call is judged and recorded, held if it asks, and let through with the access that it was given.

import { isDeepStrictEqual } from "node:util";
import { looping, workOver } from "../../context/plan-signals";
import { approvedWithNote, callRefused, limitReached } from "../../context/signals";
import { Problem } from "../../core/errors";
import type { Action, Call, Judgement } from "../../core/model/call";
import { describeAction, USE_ID_LENGTH } from "../../core/model/call";
import { applyChange, mergePuts } from "../../core/model/change";
import type { NewEvent } from "../../core/model/event";
import { assertRunning, byId, newSignal, now } from "../../core/model/items";
import type { Run, RunLists, Seat } from "../../core/model/run";
import { DEFAULT_TIMEOUT_SECONDS } from "../../core/model/timeout";
import { isTeamTool } from "../../core/model/tools";
import { headline, shellQuote } from "../../core/text";
import { isPausedByOwner, reachedBy } from "../../core/workflow/budget";
import { LOOP, loopsIn, RECENT_CALLS } from "../../core/workflow/loops";
import { toolsOf } from "../../core/workflow/seats";
import { MAX_FAILURES } from "../../core/workflow/work";
import { judge } from "../../policy/gate";
import { toolRule } from "../../policy/project-rules";
import { maskAll } from "../../policy/secrets";
import type { GateAnswer, GateRequest } from "../../runtimes/runtime";
import { RUNTIMES } from "../../runtimes/runtimes";
import { findCall } from "../../store/calls";
import { sha256 } from "../../system/hash";
import { placeOf } from "../../workspace/run-place";
import { secretsOf } from "../../workspace/sandbox/confine";
import { baselineOf, saveWork } from "../../workspace/snapshot";
import { openWorktree } from "../../workspace/worktrees";
import { saidBefore } from "../conversation/said-before";
import { commit, type Engine, runOf, type SeatTarget, until } from "../engine";
import { newsFor } from "../seats/briefing";
import { hasLostWorktree } from "../seats/recovery";
import { reviveServices } from "../seats/services";
import { confineCall, pathForTool, takeTmp } from "../seats/shell";
import { callId, callMade, callRecorded, decidedCall, newCall } from "./calls";
import { grantsInForce } from "./grants";
import { overRate } from "./rates";

export async function gateCall(
  engine: Engine,
  target: SeatTarget,
  request: GateRequest,
  signal: AbortSignal,
): Promise<GateAnswer> {
  const { runId } = target;
  const tooFast = overRate(engine, target, "calls");
  if (tooFast) return { allow: false, signal: tooFast };
  const first = runOf(engine, runId);
  const action = actionOf(first, byId(first.seats, target.seat, "seat"), request);
  // At a limit, an agent may still hand in what it has. Its other calls wait until the limit is raised.
  const isAtLimit = (run: Run, seat: Seat): boolean => action.kind !== "team" && reachedBy(run, seat).length > 0;
  const mayGoOn = (run: Run): [Run, Seat] | false => {
    const seat = byId(run.seats, target.seat, "seat");
    const isHeld =
      isPausedByOwner(run, seat) ||
      seat.rest ||
      !seat.commit ||
      hasLostWorktree(seat) ||
      (isAtLimit(run, seat) && !run.unattended);
    return !isHeld && [run, seat];
  };
  const [run, seat] = await until(engine, runId, mayGoOn, signal);
  if (isAtLimit(run, seat)) return { allow: false, signal: limitReached() };
  if (seat.retired && action.kind !== "team") return { allow: false, signal: workOver() };
  const id = callId(seat.id, request.id);
  const terms = { tool: request.tool, rules: run.project.policy, grants: grantsInForce(engine, run.repo, runId) };
  const judged = judge(action, placeOf(engine.home, run, seat), terms);
  const digest = sha256(JSON.stringify([request.tool, request.input]));
  // A team tool's arguments are no part of its action, yet a corrected call is not the one that failed.
  const judgement = heldIfLooping(action.kind === "team" ? { ...judged, fingerprint: digest } : judged, seat);
  const secrets = secretsOf(run);
  const origin = { useId: request.useId?.slice(0, USE_ID_LENGTH), delegate: request.delegate };
  const asksOwner = judgement.decision === "ask" && !run.unattended;
  const said = asksOwner ? await saidBefore(engine, target, origin, signal) : undefined;
  await commit(engine, { runId, command: `${runId}/call/${id}` }, (latest) => {
    assertRunning(latest);
    const call = newCall(
      latest,
      { id, seat: seat.id, tool: request.tool, action, judgement, ...origin, said },
      secrets,
    );
    const watched = watchLoop(latest, call, digest.slice(0, 8));
    const change = callMade(applyChange(latest, { put: watched }), call);
    return { ...change, put: mergePuts(watched, change.put ?? {}) };
  });

  await until(
    engine,
    runId,
    (latest) => {
      const own = byId(latest.seats, seat.id, "seat");
      return !latest.calls.some((call) => call.id === id) && !isPausedByOwner(latest, own) && !own.rest;
    },
    signal,
  );
  const call = findCall(engine.store, runId, id);
  if (call?.judgement.fingerprint !== judgement.fingerprint) {
    throw new Problem("That id belongs to another call.", "Use a new id.", "conflict");
  }
  if (call.state !== "allowed") return { allow: false, signal: callRefused(call) };
  // While the call was held, the owner may have changed its agent's mode, or resumed the run with other rules.
  const current = runOf(engine, runId);
  const holder = byId(current.seats, seat.id, "seat");
  const hasChanged = current.definition?.hash !== run.definition?.hash || holder.mode !== seat.mode;
  const latestTerms = { ...terms, rules: current.project.policy };
  const again = hasChanged ? judge(action, placeOf(engine.home, current, holder), latestTerms) : judged;
  if (again.decision !== "deny")
    return letThrough(
      engine,
      current,
      holder,
      { ...call, judgement: withOwnWords(call, again, secrets) },
      action,
      request.input,
      signal,
    );
  const denied = decidedCall({ ...call, judgement: again }, "denied", "policy");
  await commit(engine, { runId }, (latest) => callRecorded(latest, denied));
  return { allow: false, signal: callRefused(denied) };
}

/** Another's tool may have the name of a team tool that this seat was not given. */
function actionOf(run: Run, seat: Seat, { tool, input }: GateRequest): Action {
  const isForeign = isTeamTool(tool) && !seat.restarts && !toolsOf(run, seat).includes(tool);
  return isForeign ? { kind: "other", tool, input } : RUNTIMES[seat.runtime].action(tool, input);
}

function watchLoop(run: Run, call: Call, digest: string): Partial<RunLists> {
  // A program's own waiting, as for a long command, is no loop.
  if (call.action.kind === "team" && !isTeamTool(call.action.tool)) return {};
  const seat = byId(run.seats, call.seat, "seat");
  const recent = [...seat.recent, digest].slice(-RECENT_CALLS);
  const count = loopsIn(recent);
  const at = seat.circling && seat.circling.count >= LOOP.owner ? seat.circling.at : now();
  const circling = count >= LOOP.reminded ? { label: headline(describeAction(call.action)), count, at } : null;
  const deliveries =
    circling && !seat.circling ? [newSignal(seat.id, "Reminder: the same calls again and again", looping(count))] : [];
  return { seats: [{ ...seat, recent, circling }], deliveries };
}

function heldIfLooping(judgement: Judgement, { failing }: Seat): Judgement {
  const isLooping = failing?.fingerprint === judgement.fingerprint && failing.count >= MAX_FAILURES;
  if (!isLooping || judgement.decision !== "allow") return judgement;
  const reason = `This call has just failed ${failing.count} times in a row.`;
  const fix = ["Read its error, and change something before you try it again."];
  const findings = [{ rule: "repeated-failure", decision: "ask", reason } as const, ...judgement.findings];
  return { ...judgement, decision: "ask", reason, fix, findings, grants: [] };
}

/** The stored parts have their secrets masked. Those that run are the ones just judged, as far as the owner was shown them. */
function withOwnWords({ judgement }: Call, judged: Judgement, secrets: string[]): Judgement {
  const shown = judgement.access.parts;
  const parts = shown?.map(
    (part) => judged.access.parts?.find((own) => isDeepStrictEqual(maskAll(own, secrets), part)) ?? part,
  );
  return parts ? { ...judgement, access: { ...judgement.access, parts } } : judgement;
}

async function letThrough(
  engine: Engine,
  run: Run,
  seat: Seat,
  call: Call,
  action: Action,
  input: GateRequest["input"],
  signal: AbortSignal,
): Promise<GateAnswer> {
  const { timeout } = toolRule(run.project.policy, call.tool, action);
  const news = await newsFor(engine, { runId: run.id, seat: seat.id }, call.id);
  const context = [approvedWithNote(call), news].filter(Boolean).join("\n") || undefined;
  const { access } = call.judgement;
  takeTmp(engine, run, seat, access);
  if (action.kind === "read" || action.kind === "write") {
    const place = placeOf(engine.home, run, seat);
    const moved = RUNTIMES[seat.runtime].withPaths(call.tool, input, (path) => pathForTool(place, access, path));
    return {
      allow: true,
      timeoutSeconds: timeout,
      context,
      input: isDeepStrictEqual(moved, input) ? undefined : moved,
    };
  }
  if (action.kind !== "shell") return { allow: true, timeoutSeconds: timeout, context };
  if (call.judgement.sweeping) await saveFirst(engine, run, seat, call.id);
  const seconds = timeout ?? DEFAULT_TIMEOUT_SECONDS;
  const revived = await reviveServices(engine, run, seat, signal);
  const onlyReads = call.judgement.risk === "read" && call.judgement.findings.length === 0 && !access.parts;
  const argv = await confineCall(engine, run, seat, {
    id: call.id,
    command: action.command,
    access,
    onlyReads,
    seconds,
  });
  return {
    allow: true,
    command: argv.map(shellQuote).join(" "),
    context: [context, revived].filter(Boolean).join("\n") || undefined,
  };
}

async function saveFirst(engine: Engine, run: Run, seat: Seat, id: string): Promise<void> {
  const work = {
    message: `Work of ${seat.id} before a sweeping command\n`,
    author: seat.id,
    baseline: baselineOf(run, seat),
  };
  const saved = await saveWork(await openWorktree(run.repo, seat.worktree), `${run.id}/${seat.id}`, work);
  if (!saved) return;
  const event: NewEvent = {
    type: "work.saved",
    seat: seat.id,
    text: `The uncommitted work of ${seat.id} was saved as ${saved}`,
  };
  const call = findCall(engine.store, run.id, id);
  await commit(engine, { runId: run.id }, () => ({ event, put: { calls: call ? [{ ...call, saved }] : [] } }));
}
