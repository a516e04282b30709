// Playing a rehearsal script. The place in it is read off the conversation, so a retry or a restart skips nothing.
import type { RehearsalStep } from "../../core/rehearsal";

export type Move = { say: string } | { tool: Exclude<keyof RehearsalStep, "say">; input: Record<string, unknown> };

/** `turns` is how many times the model has already answered. */
export function nextMove(steps: RehearsalStep[], turns: number): Move {
  const { shell, read, write, send, claim, verdict, say } = steps[turns] ?? {};
  if (shell !== undefined) return { tool: "shell", input: { command: shell } };
  if (read !== undefined) return { tool: "read", input: { path: read } };
  if (write) return { tool: "write", input: write };
  if (send) return { tool: "send", input: send };
  if (claim) return { tool: "claim", input: claim };
  if (verdict) return { tool: "verdict", input: verdict };
  // An empty answer would be dropped from the conversation, and the step would play again.
  return { say: say === undefined ? "The rehearsal script has no more steps for me." : say.trim() || "…" };
}
