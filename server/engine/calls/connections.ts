// A connection to a host that the project does not list. The first one of a seat is a call, which the owner decides.
import { callRefused } from "../../context/signals";
import type { Call } from "../../core/model/call";
import { byId } from "../../core/model/items";
import { judge } from "../../policy/gate";
import { findCall } from "../../store/calls";
import { sha256 } from "../../system/hash";
import type { Admit } from "../../workspace/network/proxy";
import { placeOf } from "../../workspace/run-place";
import { NOT_LISTED } from "../../workspace/sandbox/reach";
import { commit, type Engine, runOf, type SeatTarget, until } from "../engine";
import { callId, callRecorded, newCall } from "./calls";
import { grantsInForce } from "./grants";

export function admitFor(engine: Engine, { runId, seat }: SeatTarget): Admit {
  return async (address) => {
    const host = address.replace(/:(80|443)$/, "");
    const run = runOf(engine, runId);
    const action = { kind: "connect", host } as const;
    const terms = { tool: "network", rules: run.project.policy, grants: grantsInForce(engine, run.repo, runId) };
    const judgement = judge(action, placeOf(engine.home, run, byId(run.seats, seat, "seat")), terms);
    const isAllowed = judgement.decision === "allow";
    // The owner's answer holds for the seat. A grant's or a refusal by Muster holds only while the gate says the same.
    const stands = ({ state, decider }: Call): boolean =>
      state === "waiting" ||
      (state === "allowed" ? isAllowed || decider === "owner" : state === "denied" && !isAllowed);
    const idOf = (attempt: number): string => callId(seat, `connect-${sha256(host).slice(0, 12)}-${attempt}`);
    const latest = (attempt: number): string => {
      const known = findCall(engine.store, runId, idOf(attempt));
      return known && !stands(known) ? latest(attempt + 1) : idOf(attempt);
    };
    const id = latest(0);
    await commit(engine, { runId }, (now) =>
      now.endedAt || findCall(engine.store, runId, id)
        ? null
        : callRecorded(now, newCall(now, { id, seat, tool: "network", action, judgement }, [])),
    );
    await until(engine, runId, ({ calls }) => !calls.some((call) => call.id === id));
    const call = findCall(engine.store, runId, id);
    if (!call) return isAllowed ? null : NOT_LISTED(address);
    return call.state === "allowed" ? null : `${callRefused(call)}\n`;
  };
}
