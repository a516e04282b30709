// What an agent said just before a call, for the card of its approval.
import { setTimeout as delay } from "node:timers/promises";
import type { Call } from "../../core/model/call";
import type { Engine, SeatTarget } from "../engine";
import { updateCopy } from "./copy";
import type { KeptMoment } from "./moments";

/** A program may write a call into its transcript a moment after it has asked the gate. */
const LOOKS = { times: 5, everyMs: 100 };
/** Words that came before more results than this were about something else. */
const MAX_RESULTS_SINCE = 2;
/** Of longer words, the end is kept. */
const MAX_LENGTH = 500;

export async function saidBefore(
  engine: Engine,
  target: SeatTarget,
  { useId, delegate }: Pick<Call, "useId" | "delegate">,
  signal: AbortSignal,
): Promise<string | undefined> {
  if (!useId || delegate) return undefined;
  for (let look = 1; ; look++) {
    const copy = await updateCopy(engine, target).catch(console.error);
    signal.throwIfAborted();
    const said = copy ? wordsBefore(copy.moments, useId) : "";
    if (said !== null || !copy?.file || look === LOOKS.times) return said || undefined;
    await delay(LOOKS.everyMs);
  }
}

/** Null if the transcript has neither that call nor a script that could be making it. */
export function wordsBefore(moments: KeptMoment[], useId: string): string | null {
  const isOpen = (id: string | undefined, index: number): boolean =>
    !moments.slice(index).some((later) => later.kind === "result" && later.id === id);
  const script = moments.findLastIndex(({ kind }) => kind === "script");
  const call = moments.findLastIndex(({ kind, id }) => kind === "call" && id === useId);
  const index = [call, script].find((at) => at >= 0 && isOpen(moments[at]?.id, at));
  if (index === undefined) return null;
  const results = new Set<string | undefined>();
  for (const { kind, id, text } of moments.slice(0, index).reverse()) {
    if (kind === "said" && text) return text.length > MAX_LENGTH ? `…${text.slice(-MAX_LENGTH)}` : text;
    if (kind === "result") results.add(id);
    if (kind === "told" || kind === "typed" || results.size > MAX_RESULTS_SINCE) break;
  }
  return "";
}
