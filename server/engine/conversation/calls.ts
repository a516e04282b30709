// A conversation's calls: those of the transcript, each joined with its result and with the gate's record of it.
import { type Call, describeAction } from "../../core/model/call";
import type { KeptMoment } from "./moments";

/** `made` is missing for a call that only the gate saw: a sub-agent's, a script's, or a connection. */
export type JoinedCall = {
  at: string;
  /** The place in the transcript of `made`. */
  place?: number;
  made?: KeptMoment;
  result?: KeptMoment;
  gate?: Call;
  /** The script that made this call, and maybe the ones after it. */
  script?: JoinedCall;
};

/** A result that is this much older than the gate's record of a call is the result of another call. */
const SKEW_MS = 2000;

export function joinCalls(moments: KeptMoment[], gated: Call[]): JoinedCall[] {
  const { calls, orphans } = withResults(moments);
  const scripts = calls.filter(({ made }) => made?.kind === "script");
  const byKey = new Map<string | undefined, JoinedCall[]>();
  for (const call of calls)
    for (const key of call.made?.kind === "call" ? [call.made.id, call.made.title] : [])
      byKey.get(key)?.push(call) ?? byKey.set(key, [call]);

  const absorbed = new Set<JoinedCall>();
  let begun = 0;
  for (const gate of gated) {
    // Some providers use one id again and again, and the release stored none.
    const title = gate.action.kind === "other" ? gate.tool : describeAction(gate.action);
    const known = gate.delegate ? undefined : takeNext(byKey.get(gate.useId ?? title) ?? [], gate.at);
    const call = known ?? { at: gate.at, result: orphans.get(gate.useId) };
    call.gate = gate;
    if (!known) calls.push(call);

    while ((scripts[begun]?.at ?? "never") <= gate.at) begun++;
    const script = scripts[begun - 1];
    const isWithin = script && !gate.delegate && (!script.result || gate.at <= script.result.at);
    if (!isWithin || gate.action.kind === "connect" || absorbed.has(script)) continue;
    call.script = script;
    absorbed.add(script);
  }
  return calls.filter((call) => !absorbed.has(call));
}

/** `orphans` are the results of calls that the transcript does not hold. */
function withResults(moments: KeptMoment[]) {
  const calls: JoinedCall[] = [];
  const latest = new Map<string | undefined, JoinedCall>();
  const orphans = new Map<string | undefined, KeptMoment>();
  for (const [place, moment] of moments.entries()) {
    const call = latest.get(moment.id);
    if (moment.kind === "result") {
      if (!call) orphans.set(moment.id, moment);
      else if (moment.ok !== null || !call.result) call.result = moment;
    }
    // Codex records some calls again when they are over.
    const isRepeat = call && !call.result && (call.made?.title === moment.title || (call.made?.diff && moment.diff));
    if ((moment.kind !== "call" && moment.kind !== "script") || isRepeat) continue;
    const made = { at: moment.at, place, made: moment };
    calls.push(made);
    latest.set(moment.id, made);
  }
  return { calls, orphans };
}

/** Both lists are in order, so it also takes out the calls that were over by then, and never reached the gate. */
function takeNext(candidates: JoinedCall[], at: string): JoinedCall | undefined {
  const time = Date.parse(at);
  const isPast = ({ gate, result }: JoinedCall): boolean =>
    gate !== undefined || (result !== undefined && Date.parse(result.at) < time - SKEW_MS);
  while (candidates[0] && isPast(candidates[0])) candidates.shift();
  return candidates.shift();
}
