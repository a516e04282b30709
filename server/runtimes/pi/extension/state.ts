// Reports Pi's state and usage from its own events.

import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";
import type { SeatConnection } from "../../bridge/connection";
import { refusalOf } from "../../bridge/refusal";
import type { SeatReport } from "../../runtime";

/** Before 1.0, Pi ends a turn on a provider's error and tries again after 2, 4 and 8 s, with no event to say so. */
const retryWindowMs = (errorsInARow: number): number => (errorsInARow > 3 ? 0 : 1000 * 2 ** errorsInARow + 1000);

/** `settles` is whether this Pi tells, by `agent_settled`, when its retries and compactions are over. */
export function reportState(
  pi: ExtensionAPI,
  muster: SeatConnection,
  settles: boolean,
  isBrokenOff: () => boolean,
): void {
  let ending: SeatReport = { type: "idle" };
  let errorsInARow = 0;
  let pending: NodeJS.Timeout | undefined;

  function settleAfter(ms: number): void {
    clearTimeout(pending);
    pending = setTimeout(() => {
      errorsInARow = 0;
      if (!isBrokenOff()) void muster.report(ending);
    }, ms);
  }

  pi.on("session_start", (_event, { model, modelRegistry }) => {
    const subscription = model !== undefined && modelRegistry.isUsingOAuth(model);
    void muster.report({ type: "ready", model: model ? `${model.provider}/${model.id}` : null, subscription });
  });

  pi.on("agent_start", () => {
    clearTimeout(pending);
    void muster.report({ type: "working" });
  });

  pi.on("message_end", ({ message }, context) => {
    if (message.role !== "assistant") return;
    const { stopReason, errorMessage, usage, provider, model } = message;
    errorsInARow = stopReason === "error" ? errorsInARow + 1 : 0;
    if (stopReason === "error") ending = refusalOf(errorMessage ?? "no reason given");
    else if (stopReason === "aborted") ending = { type: "interrupted" };
    else
      ending = { type: "idle", said: message.content.map((part) => (part.type === "text" ? part.text : "")).join("") };
    if (stopReason === "error" || stopReason === "aborted") return;
    // A model with no price in Pi's table costs an unknown amount, not nothing.
    muster.note({
      type: "usage",
      model: `${provider}/${model}`,
      turns: 1,
      tokens: usage.totalTokens,
      cost: usage.cost.total || null,
      fullness: context.model?.contextWindow
        ? { tokens: usage.totalTokens, window: context.model.contextWindow }
        : undefined,
    });
  });

  if (settles) {
    (pi.on as (event: string, handler: () => void) => void)("agent_settled", () => settleAfter(0));
    return;
  }
  pi.on("agent_end", () => settleAfter(errorsInARow > 0 ? retryWindowMs(errorsInARow) : 0));
  // A compaction follows the end of a turn, and may start the turn again. One that fails sends no event.
  pi.on("session_before_compact", () => settleAfter(180_000));
  pi.on("session_compact", () => settleAfter(1000));
}
