// A seat's conversation, in the one form that it has for every runtime.
import { z } from "zod";
import { Call } from "../model/call";
import { Claim } from "../model/evidence";

/** `more` is how many lines of a diff are left to the entry's `parts`. */
const Glimpse = z.object({ text: z.string(), more: z.int() });

export const ConversationEntry = z.object({
  id: z.string(),
  /** Its place in the conversation, from 0. */
  index: z.int(),
  at: z.string(),
  /** `told` is by Muster or the agent's program, `message` by the owner through Muster, and `typed` in the terminal. */
  kind: z.enum([
    ...["told", "message", "typed", "said", "thought", "call", "delegate"],
    ...["claim", "compacted", "error", "interrupted"],
  ] as const),
  /** A delivery's title, a call as the agent wrote it, a sub-agent's name, or a claim's commit. */
  title: z.string(),
  /** The words that are shown unfolded. */
  text: z.string(),
  /** A delivery that the agent has not got yet. */
  queued: z.boolean().optional(),
  action: z.enum(["shell", "read", "write", "team", "connect", "other"]).optional(),
  /** The gate's record. A call that its program refused or handled by itself has none. */
  decision: Call.pick({ id: true, state: true, decider: true, device: true, note: true, delegate: true })
    .extend({ reason: z.string() })
    .optional(),
  result: z.enum(["ok", "error"]).optional(),
  diff: Glimpse.optional(),
  /** `unproved` is a claim that was overtaken, or whose run ended, before its proof did. */
  claim: Claim.pick({ returnedBy: true, merged: true })
    .extend({
      phase: z.enum(["checking", "merging", "review", "refused", "proved", "unproved"]),
      proof: z.array(z.string()),
    })
    .optional(),
  /** What is folded. `text` is sent only when it is asked for. */
  parts: z.array(
    z.object({ label: z.string(), size: z.int(), isDiff: z.boolean().optional(), text: z.string().optional() }),
  ),
  /** In a search, the words around the first match. */
  found: z.string().optional(),
});
export type ConversationEntry = z.infer<typeof ConversationEntry>;

export const ConversationQuery = z.object({
  /** The `cursor` of an earlier answer. Only the entries that are new or have changed since then are sent. */
  after: z.string().max(100).optional(),
  /** Only the entries that hold this text, in any letter case, folded parts included. */
  q: z.string().max(200).optional(),
  /** Only the entry with this id. */
  entry: z.string().max(500).optional(),
  /** Only so many, from the end. */
  last: z.coerce.number().int().min(1).optional(),
  /** Whether to send the text of folded parts. */
  full: z.stringbool().optional(),
});
export type ConversationQuery = z.infer<typeof ConversationQuery>;

export const Conversation = z.object({
  entries: z.array(ConversationEntry),
  /** How many entries the conversation has, and how many of them the query matches. */
  total: z.int(),
  matches: z.int(),
  cursor: z.string(),
  /** Why it holds only Muster's own records: the run is private, or the program's transcript is gone. */
  withheld: z.enum(["private", "gone"]).nullable(),
});
export type Conversation = z.infer<typeof Conversation>;

/** The entries that a reader holds, brought up to date by an answer to `after`. */
export function withNews(known: ConversationEntry[], { entries, total }: Conversation): ConversationEntry[] {
  if (entries.length === 0 && total === known.length) return known;
  const merged = known.slice(0, total);
  for (const entry of entries) merged[entry.index] = entry;
  return merged;
}
