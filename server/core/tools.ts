// The team tools. Each schema is the tool's validation and, as JSON Schema, what the model is shown.
import { z } from "zod";
import { LIMITS } from "./limits";
import type { Mode } from "./team";

const Text = z.string().max(LIMITS.text);
const List = z.array(Text).max(LIMITS.list);

export const Urgency = z.enum(["low", "normal", "high", "critical"]);
export type Urgency = z.infer<typeof Urgency>;

export const VerdictResult = z.enum(["PASS", "WARN", "FAIL"]);
export type VerdictResult = z.infer<typeof VerdictResult>;

export const SendInput = z.object({
  to: z.string().min(1).describe('A teammate\'s name, or "owner" for the person who gave the goal.'),
  context: Text.optional().describe("What the reader needs to know, in a few sentences."),
  ask: Text.optional().describe("One question or request. It stays open until it is answered."),
  evidence: List.optional().describe("What backs this up: file paths, path:line, commands and their results."),
  urgency: Urgency.optional().describe("Default: normal. A low message waits until the reader's turn ends."),
  blocker: Text.optional().describe(
    "Only if you cannot go on: what stops you. The run cannot ship until it is answered.",
  ),
  replyTo: z.string().optional().describe("The id of the message that this answers."),
});
export type SendInput = z.infer<typeof SendInput>;

export const ClaimInput = z.object({
  summary: Text.min(1).describe(
    "First line: what changed, as a Conventional Commit subject (fix: ...). Then why, and what you ran.",
  ),
  evidence: List.optional().describe("Files changed, commands run and their results."),
});
export type ClaimInput = z.infer<typeof ClaimInput>;

export const VerdictInput = z.object({
  result: VerdictResult.describe("PASS: meets the goal. WARN: meets it, with notes for the owner. FAIL: does not."),
  summary: Text.min(1).describe("Your finding, and what you read and ran to reach it."),
  blocking: List.optional().describe("Each fault that must be fixed before this ships: where, what, how to see it."),
  notes: List.optional().describe("Remarks that need not hold the work back."),
});
export type VerdictInput = z.infer<typeof VerdictInput>;

export const TEAM_TOOLS = {
  send: { input: SendInput, description: "Send a message to a teammate or to the owner. It returns at once." },
  claim: {
    input: ClaimInput,
    description:
      "Say that your task is done. Muster commits your worktree, runs the project's checks on a clean checkout, and has the work reviewed. End your turn after it.",
  },
  verdict: { input: VerdictInput, description: "Give your verdict on the commit that you were asked to review." },
} as const;
export type TeamTool = keyof typeof TEAM_TOOLS;

export function isTeamTool(name: string): name is TeamTool {
  return Object.hasOwn(TEAM_TOOLS, name);
}

export function changesWork(mode: Mode): boolean {
  return mode === "implement" || mode === "factory";
}

export function toolsFor(mode: Mode): TeamTool[] {
  if (mode === "oracle") return ["send", "verdict"];
  return changesWork(mode) ? ["send", "claim"] : ["send"];
}
