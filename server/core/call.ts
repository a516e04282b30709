// A tool call in Muster's neutral form, what the gate says of it, and a remembered approval.
import { z } from "zod";

/** What a call would do, whichever runtime made it. A path is absolute or relative to the worktree. */
export const Action = z.discriminatedUnion("kind", [
  z.object({ kind: z.literal("shell"), command: z.string() }),
  /** `recursive` marks a search through the contents of a folder. */
  z.object({ kind: z.literal("read"), path: z.string(), recursive: z.boolean().optional() }),
  /** `content` is the new text, or the edits, as the owner should see them. */
  z.object({ kind: z.literal("write"), path: z.string(), content: z.string() }),
  z.object({ kind: z.literal("team"), tool: z.string() }),
  z.object({ kind: z.literal("other"), tool: z.string(), input: z.unknown() }),
]);
export type Action = z.infer<typeof Action>;

export const Risk = z.enum(["read", "write", "execute", "critical"]);
export type Risk = z.infer<typeof Risk>;

export const Judgement = z.object({
  decision: z.enum(["allow", "ask", "deny"]),
  risk: Risk,
  /** Why, in words for both the owner and the agent. */
  reason: z.string(),
  /** Steps for an agent that is refused. */
  fix: z.array(z.string()),
  /** SHA-256, in hex, of the parsed call. */
  fingerprint: z.string(),
  /** The parts of a shell command that asked or were denied, as offsets into it. */
  spans: z.array(z.object({ start: z.int(), end: z.int() })),
});
export type Judgement = z.infer<typeof Judgement>;

export const Call = z.object({
  id: z.string(),
  seat: z.string(),
  /** The runtime's own name for the tool. */
  tool: z.string(),
  action: Action,
  judgement: Judgement,
  state: z.enum(["waiting", "allowed", "denied", "withdrawn"]),
  decider: z.enum(["policy", "grant", "owner", "unattended"]).nullable(),
  /** The owner's words to the agent, with a denial. */
  note: z.string().nullable(),
  result: z.enum(["ok", "error"]).nullable(),
  at: z.iso.datetime(),
  decidedAt: z.iso.datetime().nullable(),
});
export type Call = z.infer<typeof Call>;

export const Grant = z.object({
  id: z.string(),
  /** The repository in which it holds. */
  repo: z.string(),
  fingerprint: z.string(),
  /** The call that was approved, as the card showed it. */
  label: z.string(),
  at: z.iso.datetime(),
});
export type Grant = z.infer<typeof Grant>;

export function describeAction(action: Action): string {
  switch (action.kind) {
    case "shell":
      return action.command;
    case "read":
    case "write":
      return `${action.kind} ${action.path}`;
    case "team":
      return action.tool;
    case "other":
      return `${action.tool} ${JSON.stringify(action.input)}`;
  }
}
