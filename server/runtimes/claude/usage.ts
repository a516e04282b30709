// Claude Code's tokens, from its transcripts, and its cost and quota, from what it gives its status line.
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import type { SeatConnection } from "../bridge/connection";
import { follow, type TranscriptEntry, tokensOf } from "./transcript";

export type StatusLineInput = {
  model?: { id: string };
  context_window?: { context_window_size?: number };
  cost?: { total_cost_usd: number };
  rate_limits?: Record<string, { used_percentage?: number; resets_at?: number }>;
};

/** The status line is redrawn a moment after a response; the end of a turn waits this long for its cost. */
const STATUS_MS = 2000;

export function trackUsage(muster: SeatConnection, isResumed: boolean) {
  const counted = new Map<string, number>();
  const readers = new Map<string, () => TranscriptEntry[]>();
  let main = "";
  let model = "";
  let cost: number | null = isResumed ? null : 0;
  let window: number | undefined;
  let unpriced = false;
  let resetsAt: number | undefined;

  function subagentFiles(): string[] {
    const folder = join(main.replace(/\.jsonl$/, ""), "subagents");
    try {
      return readdirSync(folder).flatMap((name) => (name.endsWith(".jsonl") ? [join(folder, name)] : []));
    } catch {
      return [];
    }
  }

  function count(entry: TranscriptEntry, isMain: boolean): void {
    const { id, model: used } = entry.message ?? {};
    if (entry.type !== "assistant" || !id || !used || used === "<synthetic>") return;
    // One response is written as several lines, each with the usage so far.
    const [before, tokens] = [counted.get(id), tokensOf(entry)];
    if (before !== undefined && tokens <= before) return;
    counted.set(id, tokens);
    unpriced ||= tokens > 0;
    void muster.report({
      type: "usage",
      model: model || used,
      turns: before === undefined ? 1 : 0,
      tokens: tokens - (before ?? 0),
      cost: 0,
      fullness: isMain && window && tokens > 0 ? { tokens, window } : undefined,
    });
  }

  return {
    resetsAt: (): number | undefined => resetsAt,

    open(transcript: string): void {
      main = transcript;
      for (const path of [main, ...subagentFiles()])
        if (!readers.has(path)) readers.set(path, follow(path, { fromStart: false }));
    },

    /** Reports what was used since the last call, and gives the main conversation's new entries. */
    read(): TranscriptEntry[] {
      for (const path of main ? subagentFiles() : [])
        if (!readers.has(path)) readers.set(path, follow(path, { fromStart: true }));
      return [...readers].flatMap(([path, read]) => {
        const entries = read();
        for (const entry of entries) count(entry, path === main);
        return path === main ? entries : [];
      });
    },

    take(status: StatusLineInput): void {
      const total = status.cost?.total_cost_usd ?? 0;
      window = status.context_window?.context_window_size ?? window;
      model = status.model?.id ?? model;
      if (cost !== null && total > cost) {
        unpriced = false;
        void muster.report({ type: "usage", model, turns: 0, tokens: 0, cost: total - cost });
      }
      cost = total;
      const spent = Object.values(status.rate_limits ?? {}).filter(({ used_percentage = 0 }) => used_percentage >= 100);
      resetsAt = spent.length > 0 ? Math.max(...spent.map(({ resets_at = 0 }) => resets_at)) : undefined;
    },

    async priced(): Promise<void> {
      for (const end = Date.now() + STATUS_MS; unpriced && Date.now() < end; ) await delay(50);
      unpriced = false;
    },
  };
}
