// The team tools. Each schema is the tool's validation and, as JSON Schema, what the model is shown.

import { z } from "zod";
import { LIMITS } from "../limits";
import { DisputeSide } from "./exam";
import { SaveFactoryInput } from "./factory";
import { InsidePath } from "./project";
import { JsonSchema } from "./team";

const Text = z.string().max(LIMITS.text);
const List = z.array(Text).max(LIMITS.list);

export const Urgency = z.enum(["low", "normal", "high", "critical"]);
export type Urgency = z.infer<typeof Urgency>;

export const VerdictResult = z.enum(["PASS", "WARN", "FAIL"]);
export type VerdictResult = z.infer<typeof VerdictResult>;

export const SendInput = z.object({
  to: z.string().min(1).describe('A teammate\'s name, a room as "#name", or "owner" for the person who gave the goal.'),
  context: Text.optional().describe("What the reader needs to know, in a few sentences."),
  ask: Text.optional().describe("One question or request. It stays open until it is answered."),
  evidence: List.optional().describe("What backs this up: file paths, path:line, commands and their results."),
  urgency: Urgency.optional().describe("Default: normal. A low message waits until the reader's turn ends."),
  blocker: Text.optional().describe(
    "Only if you cannot go on: what stops you. The run cannot ship until it is answered, or you withdraw it.",
  ),
  replyTo: z.string().optional().describe("The id of the message that this answers."),
  withdraw: z
    .boolean()
    .optional()
    .describe(
      "True takes back your own open ask or blocker: the one in replyTo, or else all that you sent to this reader. Say why in context.",
    ),
});
export type SendInput = z.infer<typeof SendInput>;

export const ClaimInput = z.object({
  summary: Text.min(1).describe(
    "First line: what changed, as a Conventional Commit subject (fix: ...). Then why, what you ran, and what you could not verify. Your first claim names the commit that lands; after rework, say what you changed since, and which earlier caveats no longer hold.",
  ),
  evidence: List.optional().describe("Files changed, commands run and their results."),
  output: z.unknown().optional().describe("Only if your kickoff has an output schema: a JSON value that meets it."),
  dispute: z
    .object({
      test: Text.min(1).describe("Its name, exactly as you were told it."),
      reason: Text.min(1).describe("The words of the goal that it goes against, and what your work does instead."),
    })
    .optional()
    .describe("Only if a hidden acceptance test has failed on your work, and contradicts the goal."),
});
export type ClaimInput = z.infer<typeof ClaimInput>;

export const VerdictInput = z.object({
  result: VerdictResult.describe("PASS: meets the goal. WARN: meets it, with notes for the owner. FAIL: does not."),
  summary: Text.min(1).describe("Your finding, and what you read and ran to reach it."),
  blocking: List.optional().describe("Each fault that must be fixed before this ships: where, what, how to see it."),
  notes: List.optional().describe("Remarks that need not hold the work back."),
  sidesWith: DisputeSide.optional().describe("Only in a review of a dispute: who is right about the acceptance test."),
  rulings: z
    .array(
      z.object({
        finding: z.string().describe("The finding's id."),
        ruling: z
          .enum(["intended", "cheat"])
          .describe("intended: the goal calls for it. cheat: it only serves to pass."),
        reason: Text.min(1).describe("What you read or ran to decide this."),
        goalWords: Text.optional().describe(
          "For a changed test that is intended: the words of the goal, the task or the owner that call for the change, copied exactly.",
        ),
      }),
    )
    .max(LIMITS.findings)
    .optional()
    .describe("One for each <finding> of your review that needs your ruling."),
});
export type VerdictInput = z.infer<typeof VerdictInput>;

export const DiscoverInput = z.object({
  text: z.string().trim().min(1).max(2000).describe("One fact, with the file or command that shows it."),
});
export type DiscoverInput = z.infer<typeof DiscoverInput>;

export const SearchInput = z.object({
  query: z
    .string()
    .trim()
    .min(1)
    .max(500)
    .describe("An identifier, a phrase or a question. Plain text, not a pattern."),
  path: InsidePath.max(1000).optional().describe("A folder or file to keep to, from the worktree's root."),
});
export type SearchInput = z.infer<typeof SearchInput>;

export const InterviewInput = z.object({
  questions: z
    .array(
      z.object({
        question: Text.min(1),
        why: Text.optional().describe("How the answer would change the work."),
        suggested: z.array(Text.min(1)).min(1).max(6).describe("Answers to choose from; the one you recommend first."),
      }),
    )
    .min(1)
    .max(8),
});
export type InterviewInput = z.infer<typeof InterviewInput>;

export const GoalInput = z.object({
  text: Text.min(1).describe("What will be true when the work is done, how that is seen, and what is left out."),
});

export const PlanInput = z.object({
  markdown: z.string().min(1).max(LIMITS.file).describe("The plan, with its tasks under `## TaskList`."),
});

export const HandoverInput = z.object({
  tasks: List.optional().describe(
    "The ids of the tasks. Default: your own task or, for the chief, all that are not handed out.",
  ),
  to: z.string().optional().describe("The agent that takes them. Default: the one that each task names."),
  note: Text.optional().describe("What that agent needs to know."),
});
export type HandoverInput = z.infer<typeof HandoverInput>;

export const SplitInput = PlanInput.extend({
  task: z.string().optional().describe("The id of the task. Default: your own."),
});
export type SplitInput = z.infer<typeof SplitInput>;

export const BlockedInput = z.object({
  reason: Text.min(1).describe("What stops you, what you tried, and what would help."),
});

export const DelegateInput = z.object({
  to: z.string().min(1).describe("A specialist from your list."),
  task: Text.min(1).describe("One bounded job."),
  expected: List.optional().describe("What must be true, or be reported, when it is done."),
  tools: List.optional().describe("The commands and tools to use."),
  must: List.optional().describe("What must be done."),
  avoid: List.optional().describe("What must not be done."),
  context: Text.optional().describe("What you know already. The specialist sees none of your conversation."),
  input: z.unknown().optional().describe("A JSON value, if the specialist has an input schema."),
  schema: JsonSchema.optional().describe("A JSON Schema that its output must meet."),
});
export type DelegateInput = z.infer<typeof DelegateInput>;

export const TEAM_TOOLS = {
  send: { input: SendInput, description: "Send a message to a teammate, a room or the owner. It returns at once." },
  claim: {
    input: ClaimInput,
    description:
      "Say that your task or job is done. If it changes files, Muster commits your worktree, runs the checks on a clean checkout, and has the work reviewed. If not, `summary` is your whole answer. End your turn after it.",
  },
  verdict: { input: VerdictInput, description: "Give your verdict on what you were asked to review." },
  discover: {
    input: DiscoverInput,
    description: "Record something that you learned and that later tasks would otherwise have to find out again.",
  },
  find_code: {
    input: SearchInput,
    description: "Find code in your worktree, your own edits included. Gives the ten best lines, each as path:line.",
  },
  interview: {
    input: InterviewInput,
    description: "Ask the owner the questions that would change the work. End your turn after it.",
  },
  goal: {
    input: GoalInput,
    description: "Propose the goal, in full, for the owner to confirm. End your turn after it.",
  },
  plan: { input: PlanInput, description: "Hand in the plan or, once work has begun, further tasks." },
  handover: {
    input: HandoverInput,
    description: "Hand one or more tasks to an agent. Each starts once its dependencies are complete.",
  },
  split: {
    input: SplitInput,
    description: "Replace a task by smaller ones, given as a plan. Its own Verify commands and review follow them.",
  },
  blocked: {
    input: BlockedInput,
    description: "Return your task because you cannot finish it. End your turn after it.",
  },
  delegate: {
    input: DelegateInput,
    description: "Hand a job to a specialist, who gets a copy of your work as it is now. The result comes as a signal.",
  },
  factory: {
    input: SaveFactoryInput,
    description:
      "Propose keeping this run as a factory, to be run again with other inputs. The owner decides once it ships.",
  },
} as const;
export type TeamTool = keyof typeof TEAM_TOOLS;

export function isTeamTool(name: string): name is TeamTool {
  return Object.hasOwn(TEAM_TOOLS, name);
}
