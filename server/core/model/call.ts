// A tool call in Muster's neutral form, and what the gate says of it.
import { z } from "zod";
import { GrantCoverage } from "./grant";

/** What a call would do, whichever runtime made it. A path is absolute or relative to the worktree. */
export const Action = z.discriminatedUnion("kind", [
  z.object({ kind: z.literal("shell"), command: z.string() }),
  /** `recursive` marks a search through the contents of a folder. */
  z.object({ kind: z.literal("read"), path: z.string(), recursive: z.boolean().optional() }),
  /** `content` is the new text, or the edits, as the owner should see them. */
  z.object({
    kind: z.literal("write"),
    path: z.string(),
    content: z.string(),
    /** A patch may write further files, and delete some. */
    also: z.array(z.string()).optional(),
    deletes: z.array(z.string()).optional(),
  }),
  /** A team tool, or one that acts only within the agent's conversation. */
  z.object({ kind: z.literal("team"), tool: z.string() }),
  /** A command's first connection to a host that the project does not list. `host` has its port, unless that is the web's. */
  z.object({ kind: z.literal("connect"), host: z.string() }),
  z.object({ kind: z.literal("other"), tool: z.string(), input: z.unknown() }),
]);
export type Action = z.infer<typeof Action>;

export const Risk = z.enum(["read", "write", "execute", "critical"]);
export type Risk = z.infer<typeof Risk>;

/** One program of a command, which Muster starts apart from the rest, with access that the rest does not get. */
export const CallPart = z.object({
  /** Its words, as the owner is shown them. */
  label: z.string(),
  /** What it must be started with. Each may stand for several texts, where the gate could not know the one. */
  argv: z.array(z.string()),
  folders: z.array(z.string()),
  variables: z.array(z.string()),
  /**
   * A `push` and a `forge` read run outside the sandbox, with nothing of the agent's but their words. A `fetch` runs in a
   * sandbox, once Muster has fetched for it.
   */
  runs: z.enum(["sandbox", "outside", "push", "forge", "fetch"]),
  network: z.boolean(),
  hosts: z.array(z.string()),
  write: z.array(z.string()),
  sharedGit: z.boolean(),
  /** Its input is that of a `while read` loop. Passing it along would use up the loop's lines. */
  noInput: z.boolean().optional(),
});
export type CallPart = z.infer<typeof CallPart>;

/** What a command gets beyond the sandbox's usual bounds. */
export const CallAccess = z.object({
  /** Set only where there is no sandbox, and in calls that the first release judged. */
  unconfined: z.boolean(),
  network: z.boolean(),
  /** It has a program that the gate does not know, so it gets no network but `network` and `hosts` give it. */
  offline: z.boolean().optional(),
  hosts: z.array(z.string()).optional(),
  write: z.array(z.string()),
  /** How much of the repository it may write to: its own branch, new ones too, or all that the owner shares. */
  git: z.enum(["own", "branches", "shared"]),
  /** It uses the stash or linked worktrees, of which the seat has its own. */
  ownGit: z.boolean().optional(),
  /** Names in the real /tmp that it takes for files of the seat's. */
  takenInTmp: z.array(z.string()).optional(),
  parts: z.array(CallPart).optional(),
});
export type CallAccess = z.infer<typeof CallAccess>;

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
  /** Every rule that it met, the strictest first. */
  findings: z.array(z.object({ rule: z.string(), decision: z.enum(["ask", "deny"]), reason: z.string() })),
  /** The pattern that may be remembered for it. */
  offer: z.array(GrantCoverage).nullable(),
  /** The grants that allowed it. */
  grants: z.array(z.string()),
  access: CallAccess,
  /** Whether uncommitted work is saved before it runs. */
  sweeping: z.boolean(),
});
export type Judgement = z.infer<typeof Judgement>;

/** Some providers put kilobytes into an id. */
export const USE_ID_LENGTH = 100;

export const Call = z.object({
  id: z.string(),
  seat: z.string(),
  /** The runtime's own name for the tool. */
  tool: z.string(),
  /** The call's id in the program's transcript, cut to `USE_ID_LENGTH`, and the sub-agent that made it. */
  useId: z.string().optional(),
  delegate: z.string().optional(),
  /** What the agent said just before a call that asked. */
  said: z.string().optional(),
  action: Action,
  judgement: Judgement,
  state: z.enum(["waiting", "allowed", "denied", "withdrawn"]),
  decider: z.enum(["policy", "grant", "owner", "unattended"]).nullable(),
  /** The paired device on which the owner decided. */
  device: z.string().optional(),
  /** The owner's words to the agent, with their decision. */
  note: z.string().nullable(),
  result: z.enum(["ok", "error"]).nullable(),
  /** The ref under which uncommitted work was saved before it ran. */
  saved: z.string().nullable(),
  at: z.iso.datetime(),
  decidedAt: z.iso.datetime().nullable(),
});
export type Call = z.infer<typeof Call>;

export function describeAction(action: Action): string {
  switch (action.kind) {
    case "shell":
      return action.command;
    case "read":
      return `read ${action.path}`;
    case "write":
      return `write ${[action.path, ...(action.also ?? [])].join(", ")}`;
    case "team":
      return action.tool;
    case "connect":
      return `connect to ${action.host}`;
    case "other":
      return `${action.tool} ${JSON.stringify(action.input)}`;
  }
}
