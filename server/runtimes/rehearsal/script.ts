// Playing a rehearsal script. The place in it is read off the conversation, so a retry or a restart skips nothing.
import { existsSync } from "node:fs";
import { dirname, resolve } from "node:path";
import type { RehearsalStep } from "../../core/model/rehearsal";
import { EVERY_FINDING } from "../../core/proof/rulings";
import { shellQuote } from "../../core/text";

export const OUT_OF_STEPS = "The rehearsal script has no more steps for me.";

export type Move = { say: string } | { tool: Exclude<keyof RehearsalStep, "say">; input: Record<string, unknown> };

/** `turns` is how many times the model has already answered. */
export function nextMove(steps: RehearsalStep[], turns: number): Move {
  const { shell, read, say, ...others } = steps[turns] ?? {};
  if (shell !== undefined) return { tool: "shell", input: { command: shell } };
  if (read !== undefined) return { tool: "read", input: { path: read } };
  const [tool, input] = Object.entries(others)[0] ?? [];
  // A script cannot know the ids of the findings.
  if (tool === "verdict" && others.verdict && typeof others.verdict.rulings === "string") {
    const rulings = [
      { finding: EVERY_FINDING, ruling: others.verdict.rulings, reason: "The rehearsal's script says so." },
    ];
    return { tool, input: { ...input, rulings } };
  }
  if (input) return { tool: tool as keyof typeof others, input };
  // An empty answer would be dropped from the conversation, and the step would play again.
  return { say: say === undefined ? OUT_OF_STEPS : say.trim() || "…" };
}

/**
 * A step as a shell command; null for a team tool. It is for programs whose own file tools would not play a script
 * faithfully, because they tidy the text or refuse a file that has changed since it was read.
 */
export function asCommand({ tool, input }: Extract<Move, { tool: string }>, cwd: string): string | null {
  if (tool === "shell") return String(input.command);
  const word = (path: string): string =>
    path.startsWith("~/") ? `~/${shellQuote(path.slice(2))}` : shellQuote(path.replace(/^-/, "./-"));
  const path = String(input.path);
  if (tool === "read") return `cat ${word(path)}`;
  const folder = existsSync(resolve(cwd, dirname(path))) ? "" : `mkdir -p ${word(dirname(path))} && `;
  return tool === "write" ? `${folder}printf %s ${shellQuote(String(input.content))} > ${word(path)}` : null;
}
