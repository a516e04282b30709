// Reports Codex's state, results and usage from its app-server's notifications.
import type { SeatConnection } from "../bridge/connection";
import type { BridgedAgent } from "../bridge/member";
import { refusalOf } from "../bridge/refusal";
import type { SeatReport } from "../runtime";
import type { AppServer } from "./app-server";

type Turn = {
  threadId: string;
  turn: { id: string; status: string; error: { message: string; codexErrorInfo: unknown } | null };
};
type Item = { id: string; type: string; status?: string; text?: string };
type Window = { usedPercent: number; resetsAt: number | null } | null;
type Tokens = { totalTokens: number; inputTokens: number; cachedInputTokens: number; outputTokens: number };

/** Codex words some errors for people, and names their kind and status only here. */
function kindOf(info: unknown): string {
  return info && info !== "other" ? ` (${JSON.stringify(info).replaceAll('"', "")})` : "";
}

/** Gives the function that tells which turn the thread is in, if any. */
export function reportEvents(
  { events }: AppServer,
  main: string,
  model: string,
  muster: SeatConnection,
  agent: BridgedAgent,
): () => string | undefined {
  /** The agent is at work until its delegates have finished too. */
  const active = new Map<string, string>();
  const totals = new Map<string, number>();
  const started = new Set<string>();
  let ending: SeatReport = { type: "idle" };
  let said: string | undefined;
  let resetsAt: number | null = null;

  events.on("turn/started", ({ threadId, turn }: Turn) => {
    active.set(threadId, turn.id);
    started.add(threadId);
    if (threadId === main) said = undefined;
    agent.become({ type: "working" });
  });
  events.on("turn/completed", ({ threadId, turn: { status, error } }: Turn) => {
    active.delete(threadId);
    if (threadId === main)
      ending = error
        ? refusalOf(`${error.message}${kindOf(error.codexErrorInfo)}`, resetsAt)
        : status === "interrupted"
          ? { type: "interrupted" }
          : { type: "idle", said };
    if (active.size === 0 || (threadId === main && ending.type !== "idle")) agent.become(ending);
  });
  events.on("thread/status/changed", ({ status }: { status: { activeFlags?: string[] } }) => {
    if (status.activeFlags?.length) agent.become({ type: "dialog", text: "Codex is asking a question." });
    else if (status.activeFlags) agent.become({ type: "working" });
  });
  events.on("item/completed", ({ threadId, item }: { threadId: string; item: Item }) => {
    if (threadId === main && item.type === "agentMessage") said = item.text;
    // The start of a sub-agent has no status.
    agent.finish(item.id, (item.status ?? "completed") === "completed");
  });
  events.on("account/rateLimits/updated", ({ rateLimits }: { rateLimits: { primary: Window; secondary: Window } }) => {
    const spent = [rateLimits.primary, rateLimits.secondary].flatMap((window) =>
      window && window.usedPercent >= 100 ? [window.resetsAt ?? 0] : [],
    );
    resetsAt = spent.length > 0 ? Math.max(...spent) : null;
  });
  events.on(
    "thread/tokenUsage/updated",
    ({
      threadId,
      tokenUsage,
    }: {
      threadId: string;
      tokenUsage: { total: Tokens; last: Tokens; modelContextWindow: number | null };
    }) => {
      const { total, last, modelContextWindow: window } = tokenUsage;
      const fullness = threadId === main && window ? { tokens: last.totalTokens, window } : undefined;
      // It repeats the last figures on a resume and after an error.
      const isRepeat = !started.has(threadId) || (last.totalTokens > 0 && totals.get(threadId) === total.totalTokens);
      totals.set(threadId, total.totalTokens);
      const { totalTokens: tokens, inputTokens, cachedInputTokens: cached, outputTokens: output } = last;
      const spent = { input: inputTokens - cached, cached, output };
      if (!isRepeat) void muster.report({ type: "usage", model, turns: 1, tokens, cost: null, spent, fullness });
    },
  );
  return () => active.get(main);
}
