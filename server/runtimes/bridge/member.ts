// What a bridge does for any agent program: it takes calls to the gate, keeps the state, and brings deliveries in.
import { spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { constants } from "node:os";
import { setTimeout as delay } from "node:timers/promises";
import { shellQuote } from "../../core/text";
import { afterAwake } from "../../system/awake";
import type { GateAnswer, Inbox, SeatReport } from "../runtime";
import type { SeatConnection } from "./connection";

/** The input of a `PreToolUse` hook, which both programs spell alike. */
export type ToolUse = {
  tool_name: string;
  tool_input: Record<string, unknown>;
  tool_use_id: string;
  cwd: string;
  /** Only in a sub-agent's call. */
  agent_id?: string;
  agent_type?: string;
};

export type BridgedAgent = ReturnType<typeof bridgedAgent>;

/** `interrupt` ends the turn, where the program has a way; a tool that passes its time limit is ended with it. */
export function bridgedAgent(muster: SeatConnection, interrupt?: () => Promise<unknown>) {
  const allowed = new Map<string, { id: string; cancelLimit: (() => void) | undefined }>();
  let state: SeatReport["type"] = "idle";
  let waiting = 0;
  let held: SeatReport | null = null;

  /** A turn may end while one of its calls still waits for the owner. The agent is idle only once that is settled. */
  function become(report: SeatReport): void {
    held = report.type === "idle" && waiting > 0 ? report : null;
    if (held || (report.type === state && report.type === "working")) return;
    state = report.type;
    void muster.report(report);
  }

  function limit(seconds: number | undefined): (() => void) | undefined {
    if (!seconds || !interrupt) return undefined;
    return afterAwake(seconds * 1000, () => {
      if (state === "working")
        void interrupt().then(
          () => muster.report({ type: "timed-out", seconds }),
          () => {},
        );
    });
  }

  return {
    become,
    isWorking: (): boolean => state === "working",

    async gate(use: ToolUse, gone: AbortSignal): Promise<GateAnswer> {
      const { tool_name: tool, tool_input, tool_use_id, cwd } = use;
      const delegate = use.agent_id && (use.agent_type ?? use.agent_id);
      const id = randomUUID();
      const isElsewhere = cwd !== process.cwd();
      const moved = tool === "Bash" && isElsewhere ? { command: `cd ${shellQuote(cwd)} && ${tool_input.command}` } : {};
      const input = { ...tool_input, ...moved, ...(tool === "apply_patch" && { cwd }) };
      if (state !== "working") become({ type: "working" });
      waiting++;
      try {
        const answer = await muster.gate({ id, tool, input, useId: tool_use_id, delegate }, gone);
        if (answer.allow === true) allowed.set(tool_use_id, { id, cancelLimit: limit(answer.timeoutSeconds) });
        return answer;
      } finally {
        waiting--;
        if (gone.aborted) become({ type: "interrupted" });
        else if (held) become(held);
      }
    },

    finish(toolUseId: string, ok: boolean): void {
      const call = allowed.get(toolUseId);
      allowed.delete(toolUseId);
      call?.cancelLimit?.();
      if (call) void muster.report({ type: "result", call: call.id, ok });
    },

    /**
     * One batch at a time, of at most `size` characters unless one delivery is longer. `hand` resolves true once the
     * program's own events confirm the batch, and false if it was lost.
     */
    async deliver(size: number, hand: (text: string) => Promise<boolean>): Promise<never> {
      const seen = new Set<string>();
      for (;;) {
        await muster.reported();
        const { deliveries } = await muster.ask<Inbox>("inbox", {}).catch(() => delay(1000, { deliveries: [] }));
        let room = size;
        const fits = ({ text }: { text: string }, at: number): boolean => {
          room -= text.length;
          return room >= 0 || at === 0;
        };
        const batch = deliveries.filter(({ id }) => !seen.has(id)).filter(fits);
        if (batch.length > 0 && (await hand(batch.map(({ text }) => text).join("\n\n"))))
          for (const { id } of batch) seen.add(id);
        const confirmed = deliveries.map(({ id }) => id).filter((id) => seen.has(id));
        if (confirmed.length > 0) void muster.report({ type: "delivered", deliveries: confirmed });
      }
    },
  };
}

export function denial(signal: string): object {
  return {
    hookSpecificOutput: { hookEventName: "PreToolUse", permissionDecision: "deny", permissionDecisionReason: signal },
  };
}

export function approval(fields: {
  permissionDecision?: "allow";
  updatedInput?: object;
  additionalContext?: string;
}): object {
  return { hookSpecificOutput: { hookEventName: "PreToolUse", ...fields } };
}

/** A `SessionStart` hook's answer, which the model reads before it next speaks. */
export function sessionContext(additionalContext: string): object {
  return { hookSpecificOutput: { hookEventName: "SessionStart", additionalContext } };
}

/** Gives the terminal to the program, and exits when it does. */
export function takeTerminal(file: string, args: string[], env = process.env): void {
  process.on("SIGINT", () => {});
  spawn(file, args, { stdio: "inherit", env })
    .on("error", fail)
    .on("exit", (code, signal) => process.exit(code ?? 128 + constants.signals[signal ?? "SIGTERM"]));
}

/** The message becomes the terminal's last screen, which the owner is shown. */
export function fail(error: Error): never {
  console.error(error.message);
  process.exit(1);
}
