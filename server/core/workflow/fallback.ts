// When a seat goes to another program, and to which.
import type { ProviderWait } from "../model/provider-wait";
import type { Delivery, Run, Seat } from "../model/run";
import type { Program } from "../model/team";
import { UNSTORED } from "./privacy";
import { agentOf, declaredAgentOf } from "./seats";
import { ownTurns } from "./shifts";

/** A takeover loses most of the conversation, so a limit per minute and a hiccup are waited out. */
const BRIEF_MS = 60_000;

export function isSameProgram(a: Program, b: Program): boolean {
  return a.runtime === b.runtime && a.model === b.model;
}

export function programOf(run: Run, seat: Seat): Program {
  const { runtime, model } = agentOf(run, seat);
  return { runtime, model };
}

export function isDry({ kind, waitedMs, pauseMs }: ProviderWait): boolean {
  return waitedMs >= BRIEF_MS || (kind === "quota" && pauseMs > BRIEF_MS);
}

/**
 * The seat's other programs in their order, each with the time from which it may take over. One that has failed comes
 * back only at a reset that its provider named, so that a machine which is offline does not go round in circles.
 */
function standbys(run: Run, seat: Seat): { program: Program; from: number }[] {
  const { runtime, model, fallback = [] } = declaredAgentOf(run, seat);
  return (fallback.length > 0 ? [{ runtime, model }, ...fallback] : []).flatMap((program) => {
    const last = seat.earlier.findLast((shift) => isSameProgram(shift.program, program));
    if (isSameProgram(program, programOf(run, seat)) || (last && !last.backAt)) return [];
    return { program, from: last?.backAt ? Date.parse(last.backAt) : 0 };
  });
}

export function nextProgram(run: Run, seat: Seat, now: number): Program | undefined {
  return standbys(run, seat).find(({ from }) => from <= now)?.program;
}

/** When the first of its earlier programs has quota again; Infinity if none will. */
export function firstReturn(run: Run, seat: Seat): number {
  return Math.min(...standbys(run, seat).map(({ from }) => from));
}

/** What the seat's program was given, if its model has not answered once. Pi writes nothing down before that. */
export function unreadBy(run: Run, seat: Seat): Delivery[] {
  if (ownTurns(seat) > 0) return [];
  const given = run.deliveries.filter((delivery) => delivery.seat === seat.id && delivery.state === "delivered");
  return given.filter(({ shift = 0, text }) => shift === seat.earlier.length && text !== UNSTORED);
}
