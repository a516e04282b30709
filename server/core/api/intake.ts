// What intake proposes from another tool's set-up.
import { z } from "zod";

const Content = z.record(z.string(), z.unknown());

export const Proposal = z.object({
  name: z.string(),
  description: z.string(),
  /** A team file's content. */
  team: Content,
  /** The content of a `factory.yaml`, whose team is `team`. */
  factory: Content.optional(),
  /** Paths from the folder that was read. */
  sources: z.array(z.string()),
  /** What was added, renamed or could not be kept. */
  notes: z.array(z.string()),
});
export type Proposal = z.infer<typeof Proposal>;

export const Unread = z.object({ path: z.string(), why: z.string() });
export type Unread = z.infer<typeof Unread>;

export const Intake = z.object({
  proposals: z.array(Proposal),
  /** The path of the Markdown report. The proposals' files are beside it. */
  report: z.string(),
  unread: z.array(Unread),
  /** Null unless conversation logs were allowed. */
  sessions: z
    .object({ logs: z.number(), workflows: z.array(z.object({ steps: z.array(z.string()), count: z.number() })) })
    .nullable(),
});
export type Intake = z.infer<typeof Intake>;

export const IntakeInput = z.object({ dir: z.string().min(1), allowSessions: z.boolean().default(false) });
export type IntakeInput = z.infer<typeof IntakeInput>;

export const AcceptInput = Proposal.pick({ team: true, factory: true }).extend({ repo: z.string().min(1) });
export type AcceptInput = z.infer<typeof AcceptInput>;
