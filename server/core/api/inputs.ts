// What the HTTP API takes, and what the socket takes and gives.

import { z } from "zod";
import { LIMITS } from "../limits";
import { Call } from "../model/call";
import { Outcome } from "../model/ending";
import type { RunEvent } from "../model/event";
import { DisputeSide } from "../model/exam";
import { PullRequestChoices } from "../model/forge";
import { CommandPattern, OutsidePath } from "../model/rules";
import { LaunchChoices } from "../model/run";
import { Measure, Mode, Program } from "../model/team";

const Text = z.string().trim().max(LIMITS.text);

const DAY = 24 * 60;

/** The window of pre-approval: what the run may do without asking, for `minutes` from its launch. */
export const AuthorizeInput = z.object({
  minutes: z
    .number()
    .positive()
    .max(7 * DAY),
  packages: z
    .array(
      z
        .string()
        .trim()
        .regex(/^@?[\w*][\w./*-]*$/, "give a package's name, with no version"),
    )
    .max(LIMITS.list)
    .default([]),
  paths: z.array(OutsidePath).max(LIMITS.list).default([]),
  commands: z.array(CommandPattern).max(LIMITS.list).default([]),
});
export type AuthorizeInput = z.infer<typeof AuthorizeInput>;

export const LaunchInput = LaunchChoices.extend({
  repo: z.string().min(1),
  /** Needed unless a factory or an issue gives it. */
  goal: Text.min(1, "say what the team should do").optional(),
  /** The number of an issue on the forge, which becomes the goal. `goal` then adds to it. */
  issue: z.int().positive().optional(),
  /** Muster opens a pull request when the run ships and, unless `follow` is false, follows it through. */
  pr: PullRequestChoices.optional(),
  /** The branch, tag or commit to start from, if not HEAD. */
  base: z.string().trim().min(1, "name a branch, a tag or a commit").optional(),
  /** The path of a Markdown plan: absolute, or relative to the repository. */
  plan: z.string().min(1).optional(),
  /** Whether the goal is a question. Without this, its wording decides. */
  question: z.boolean().optional(),
  /** What the team's input schema describes. */
  input: z.unknown().optional(),
  unattended: z.boolean().default(false),
  authorize: AuthorizeInput.optional(),
});
export type LaunchInput = z.input<typeof LaunchInput>;

export const DecisionInput = z.object({
  decision: z.enum(["once", "remember", "deny"]),
  note: Text.optional(),
  /** The rest is for `remember`. With `pattern`, the grant is the one that the call's judgement offers. */
  pattern: z.boolean().default(false),
  scope: z.enum(["run", "project"]).default("project"),
  /** Null is until it is revoked. */
  minutes: z
    .number()
    .positive()
    .max(3650 * DAY)
    .nullable()
    .default(30 * DAY),
});
export type DecisionInput = z.input<typeof DecisionInput>;

/** `lines` are the loosenings that the owner was shown. */
export const AcceptRulesInput = z.object({ repo: z.string().min(1), lines: z.array(z.string()) });

/** Each word of `q` must occur in a call. A grant's id finds its uses. */
/** A part of a list. Without `limit`, it is all the rest. */
export const Paging = z.object({
  limit: z.coerce.number().int().min(0).optional(),
  offset: z.coerce.number().int().min(0).optional(),
});
export type Paging = z.infer<typeof Paging>;

/**
 * `prefix` is the start of a run's id. Each word of `q` must occur in its goal or id. A paused run counts as `running`,
 * and one that has ended and needs the owner also as `waiting`.
 */
export const HomeQuery = Paging.extend({
  /** With a `limit`: how many of the ended runs that need the owner are passed over, counted from the latest. */
  needsOffset: Paging.shape.offset,
  id: z.string().optional(),
  prefix: z.string().optional(),
  archived: z.stringbool().optional(),
  q: z.string().max(1000).optional(),
  repo: z.string().optional(),
  status: z.enum(["running", "waiting", "landed", ...Outcome.options]).optional(),
});
export type HomeQuery = z.infer<typeof HomeQuery>;

/** A `limit` that gives every run, but still only one page of the needs. */
export const EVERY_RUN = `${Number.MAX_SAFE_INTEGER}`;

/** The query for one page of a list. Pages count from 1. */
export function pageQuery(page: number, size: number): { limit: string; offset: string } {
  return { limit: `${size}`, offset: `${(page - 1) * size}` };
}

export const AuditQuery = z.object({
  q: z.string().max(1000).default(""),
  run: z.string().optional(),
  state: Call.shape.state.optional(),
  before: z.coerce.number().int().optional(),
});
export type AuditQuery = z.infer<typeof AuditQuery>;

/** A decision names the commit that the owner saw, and is refused if the run has moved on. */
export const CommitInput = z.object({ commit: z.string() });
/** With `ifBehind`, a run that is up to date is no fault. */
export const UpdateInput = CommitInput.extend({ ifBehind: z.boolean().optional() });
export const ReworkInput = CommitInput.extend({ note: Text.optional() });
export const ExamInput = z.object({ decision: z.enum(["waive", "send-back"]), note: Text.optional() });
export type ExamInput = z.infer<typeof ExamInput>;
export const DisputeRulingInput = z.object({ claim: z.string(), sidesWith: DisputeSide, note: Text.optional() });
export type DisputeRulingInput = z.infer<typeof DisputeRulingInput>;
export const OverrideInput = CommitInput.extend({ reason: Text.min(1, "an override needs a reason") });
export const LandInput = CommitInput.extend({ message: Text.min(1, "a commit needs a message") });

/** Each open question's answer, by its id. */
export const AnswersInput = z.object({ answers: z.record(z.string(), Text.min(1, "an answer cannot be empty")) });

/** `text` is the goal as the owner has edited it. */
export const ConfirmGoalInput = z.object({ text: Text.min(1, "the goal cannot be empty") });

/** `plan` is the version that the owner saw, and `markdown` their edit of it. `authorize` replaces the run's window. */
export const ApprovePlanInput = z.object({
  plan: z.string(),
  markdown: z.string().max(LIMITS.file).optional(),
  authorize: AuthorizeInput.optional(),
});
export type ApprovePlanInput = z.infer<typeof ApprovePlanInput>;

/** Sends the proposed goal or plan back to the planner. `edited` is its text with the owner's edits. */
export const ReviseInput = z.object({
  note: Text.min(1, "say what should change"),
  edited: z.string().max(LIMITS.file).optional(),
});
export type ReviseInput = z.infer<typeof ReviseInput>;

export const DecideTaskInput = z.object({ answer: Text.min(1, "give your decision") });

/** Gives a task a fresh start, with its own agent or with `agent`. */
export const RetryTaskInput = z.object({ note: Text.optional(), agent: z.string().optional() });
export type RetryTaskInput = z.infer<typeof RetryTaskInput>;

/** `attempt` is its number. */
export const PickInput = z.object({ attempt: z.int() });

export const ModeInput = z.object({ mode: Mode });

/** With neither, the next of the agent's fallback takes over. */
export const SwitchInput = Program.partial();
export type SwitchInput = z.infer<typeof SwitchInput>;

export const FollowUpInput = z.object({
  text: Text.min(1, "say what the team should do next"),
  unattended: z.boolean().default(false),
});
export type FollowUpInput = z.infer<typeof FollowUpInput>;

/** `use` is needed if there is a drift. `hash` is that of the drift that the owner saw. */
export const ResumeInput = z.object({ use: z.enum(["frozen", "current"]).optional(), hash: z.string().optional() });
export type ResumeInput = z.infer<typeof ResumeInput>;

/** `seat` is null for a limit of the run, and `limit` is null to have none. */
export const RaiseInput = z.object({
  seat: z.string().nullable(),
  measure: Measure,
  limit: z.number().positive().nullable(),
});
export type RaiseInput = z.infer<typeof RaiseInput>;

/** The tests of this check that may go on failing. They replace those excused before. */
export const ExcuseInput = z.object({ check: z.string(), tests: z.array(z.string()) });
export type ExcuseInput = z.infer<typeof ExcuseInput>;
export const ExcusesInput = z.object({ checks: z.array(ExcuseInput).min(1).max(LIMITS.list) });
export type ExcusesInput = z.infer<typeof ExcusesInput>;

/** `at` is what was reviewed. A comment's `code` is its line as the owner saw it. */
export const ReviewInput = z.object({
  at: z.string(),
  task: z.string().optional(),
  note: Text.optional(),
  comments: z
    .array(
      z.object({
        path: z.string(),
        line: z.int().min(1),
        side: z.enum(["old", "new"]),
        code: z.string(),
        text: Text.min(1, "a comment cannot be empty"),
      }),
    )
    .max(LIMITS.list),
});
export type ReviewInput = z.infer<typeof ReviewInput>;

/** `file` and `was` are the file's name and text as they were opened; both are null for a new team. */
export const SaveTeamInput = z.object({
  repo: z.string().min(1),
  source: z.string().max(LIMITS.file),
  file: z.string().nullable().default(null),
  was: z.string().nullable().default(null),
});

/** The webhook is called for what has waited `afterSeconds`. */
/** Where a second vendor reviews unasked: only in the launch form, which says so; in every launch; or nowhere. */
export const SecondVendorSetting = z.enum(["form", "always", "never"]);
export type SecondVendorSetting = z.infer<typeof SecondVendorSetting>;

export const SettingsInput = z.object({
  webhook: z
    .url({ protocol: /^https?$/, error: "give an address that starts with https:// or http://" })
    .max(2000)
    .nullable(),
  afterSeconds: z
    .number()
    .min(0)
    .max(DAY * 60)
    .default(60),
});
export type SettingsInput = z.infer<typeof SettingsInput>;

/** When the webhook is sent the digest each day. */
export const DigestTime = z.object({
  time: z.string().regex(/^([01]\d|2[0-3]):[0-5]\d$/, "give a time such as 08:00"),
  timeZone: z.string().max(100),
});
export type DigestTime = z.infer<typeof DigestTime>;

/**
 * `view` is the viewer's own id for this attachment. With `from`, it goes on where it left off. With `direct`, it asks for a
 * line of its own to the terminal, which only the owner's page on this machine gets.
 */
export type TerminalAttach = {
  view: string;
  runId: string;
  seat: string;
  from?: { epoch: string; offset: number };
  direct?: boolean;
};

export type TerminalFrame =
  /** Reset, take this size, write `screen`, then acknowledge `offset`. Offsets count from here until the next `screen`. */
  | { type: "screen"; epoch: string; offset: number; cols: number; rows: number; screen: string; live: boolean }
  /** Write `bytes`, then acknowledge `offset`, which is their end. */
  | { type: "data"; offset: number; bytes: Uint8Array }
  | { type: "size"; cols: number; rows: number }
  /** The live frames come on a WebSocket at `url`, which also takes typing. The last screen still comes here. */
  | { type: "line"; url: string }
  | { type: "exit" }
  /** The seat has no terminal yet. */
  | { type: "none" };

/** A short `data` frame reaches the browser as `text`: socket.io sends bytes in a second message, which delays an echo. */
export type BrowserFrame = TerminalFrame | { type: "text"; offset: number; text: string };

export type ServerEvents = {
  event: (event: RunEvent) => void;
  /** A grant was given or revoked, which is no run's event. */
  grants: () => void;
  /** The queue, its caps or its schedules have changed. */
  queue: () => void;
  /** The outside address or a paired device has changed. */
  devices: () => void;
  /** The server is now on this port, where this code signs the page in. */
  moved: (to: { port: number; code: string }) => void;
  terminal: (view: string, frame: BrowserFrame) => void;
};

export type ClientEvents = {
  "terminal:attach": (attach: TerminalAttach) => void;
  "terminal:detach": (view: string) => void;
  "terminal:ack": (view: string, offset: number) => void;
  "terminal:input": (view: string, text: string) => void;
  "terminal:resize": (view: string, cols: number, rows: number) => void;
};
