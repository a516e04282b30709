// What the HTTP API and the socket take and give. docs/api.md lists the routes.

import { z } from "zod";
import { Call } from "./call";
import type { RunEvent } from "./change";
import type { Grant } from "./grant";
import { LIMITS } from "./limits";
import type { Need } from "./needs";
import type { Alias } from "./profiles";
import type { CheckSpec, Project } from "./project";
import { CommandPattern, OutsidePath } from "./rules";
import type { Run, Sandbox } from "./run";
import { LaunchChoices } from "./run";
import type { Outcome, Reason } from "./ship-gate";
import { Measure, Mode, type RuntimeName, type Team } from "./team";

const Text = z.string().trim().max(LIMITS.text);

/** The body of every answer that is not 2xx. */
export type ApiError = { error: string; fix: string };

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
  goal: Text.min(1, "say what the team should do"),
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

export type GrantView = Grant & { uses: number; usedAt: string | null };

/** Each word of `q` must occur in a call. A grant's id finds its uses. */
export const AuditQuery = z.object({
  q: z.string().max(1000).default(""),
  run: z.string().optional(),
  state: Call.shape.state.optional(),
  before: z.coerce.number().int().optional(),
});
export type AuditQuery = z.infer<typeof AuditQuery>;

export type AuditEntry = Call & { seq: number; runId: string };

/** Newest first. If there are more, ask again with `before`. */
export type AuditPage = { entries: AuditEntry[]; before: number | null };

/** A decision names the commit that the owner saw, and is refused if the run has moved on. */
export const CommitInput = z.object({ commit: z.string() });
export const ReworkInput = CommitInput.extend({ note: Text.optional() });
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

/** Sends the proposed goal or plan back to the planner. */
export const ReviseInput = z.object({ note: Text.min(1, "say what should change") });

export const DecideTaskInput = z.object({ answer: Text.min(1, "give your decision") });

/** Gives a task a fresh start, with its own agent or with `agent`. */
export const RetryTaskInput = z.object({ note: Text.optional(), agent: z.string().optional() });
export type RetryTaskInput = z.infer<typeof RetryTaskInput>;

export const ModeInput = z.object({ mode: Mode });

export const FollowUpInput = z.object({
  text: Text.min(1, "say what the team should do next"),
  unattended: z.boolean().default(false),
});
export type FollowUpInput = z.infer<typeof FollowUpInput>;

/** How a run's files differ now from what it was launched with. With an `obstacle`, it can go on only as launched. */
export type Drift = {
  hash: string;
  changes: { field: string; was: string | null; now: string | null }[];
  obstacle: string | null;
};

/** `use` is needed if there is a drift. `hash` is that of the drift that the owner saw. */
export const ResumeInput = z.object({ use: z.enum(["frozen", "current"]).optional(), hash: z.string().optional() });
export type ResumeInput = z.infer<typeof ResumeInput>;

/** What keeps Muster itself from going on, such as a full disk. It clears by itself once the cause is gone. */
export type Fault = ApiError & { runId: string | null };

/** Bytes by run. Landing or archiving frees `work`; `kept` is the report and the agents' conversations. */
export type DiskUse = Record<string, { work: number; kept: number }>;

export type LaunchPreview = {
  /** `folder` is where in the repository the run would start; empty for the root. */
  repo: {
    root: string;
    folder: string;
    name: string;
    branch: string | null;
    commit: string;
    subject: string;
    dirty: boolean;
  };
  project: Project;
  /** Where the set-up and checks came from: `.muster/muster.yaml`, `package.json`, `Cargo.toml` and so on. */
  sources: string[];
  teams: Team[];
  /** Ignored files that look like settings. `project.copy` starts as what the last run here chose, unless the file says. */
  likelyCopies: string[];
  /** Checks that could be added: the pre-commit hook. */
  offeredChecks: CheckSpec[];
  /** What the project's rules allow beyond the defaults. Until it is accepted, a run goes without it. */
  loosenings: { lines: string[]; accepted: boolean };
  sandbox: Sandbox;
  /** False if the project's file makes every run private. */
  storeBodies: boolean;
};

export type Account =
  /** `models` is empty where any name may be right. A null alias leaves the program's own default. */
  | { ready: true; models: string[]; aliases: Record<Alias, string | null>; subscription: boolean }
  /** `command` is one that the user can run in a terminal to sign in. */
  | { ready: false; cause: string; fix: string; command: string | null };

/** `installed` is false for a program that is missing or too old; one that is installed can rehearse. */
export type Readiness = Account & {
  runtime: RuntimeName;
  title: string;
  installed: boolean;
  version: string | null;
  tested: { oldest: string; newest: string };
  warning: string | null;
};

/** `seat` is null for a limit of the run, and `limit` is null to have none. */
export const RaiseInput = z.object({
  seat: z.string().nullable(),
  measure: Measure,
  limit: z.number().positive().nullable(),
});
export type RaiseInput = z.infer<typeof RaiseInput>;

export type RunSummary = Pick<Run, "id" | "goal" | "repo" | "startedAt" | "endedAt" | "archived"> & {
  team: string;
  rehearsal: boolean;
  status: "running" | "paused" | "landed" | Outcome;
  /** One line on what is going on, or on how it ended. */
  line: string;
  cost: number | null;
  /** Whether a subscription covers some of that cost. */
  estimated: boolean;
};

export type Home = {
  /** The folder on which Muster was opened. */
  dir: string;
  /** Oldest first. */
  needs: Need[];
  /** Newest first. */
  runs: RunSummary[];
};

/** `report` is the report folder. */
export type RunView = { run: Run; report: string; preview: Preview | null };

/** `output` is the last of it, once it has failed. */
export type Preview = { commit: string; url: string; state: "starting" | "ready" | "failed"; output: string };

/** The tests of this check that may go on failing. They replace those excused before. */
export const ExcuseInput = z.object({ check: z.string(), tests: z.array(z.string()) });
export type ExcuseInput = z.infer<typeof ExcuseInput>;

/** A unified diff against the base. */
export type Diff = { patch: string; truncated: boolean };

/** A piece of a check's output. Ask again from `next`; `skipped` bytes before `text` were left out. */
export type Output = { text: string; next: number; skipped: number };

export type LandingPreview = {
  commit: string;
  /** The branch that would receive the work. */
  target: string | null;
  message: string;
  /** Commits on the target that the run's checks never saw. */
  behind: number;
  obstacle: ApiError | null;
};

export type RunResult = {
  run: string;
  outcome: Outcome;
  reasons: Reason[];
  branch: string;
  commit: string;
  report: string;
  /** Of a question. */
  answer?: string;
  /** If the team has an output schema. */
  output?: unknown;
};

/** `view` is the viewer's own id for this attachment. With `from`, it goes on where it left off. */
export type TerminalAttach = { view: string; runId: string; seat: string; from?: { epoch: string; offset: number } };

export type TerminalFrame =
  /** Reset, take this size, then write `screen`. Offsets count from here until the next `screen`. */
  | { type: "screen"; epoch: string; offset: number; cols: number; rows: number; screen: string; live: boolean }
  /** Write `bytes`, then acknowledge `offset`, which is their end. */
  | { type: "data"; offset: number; bytes: Uint8Array }
  | { type: "size"; cols: number; rows: number }
  | { type: "exit" }
  /** The seat has no terminal yet. */
  | { type: "none" };

export type ServerEvents = {
  event: (event: RunEvent) => void;
  /** The server is now on this port, where this code signs the page in. */
  moved: (to: { port: number; code: string }) => void;
  terminal: (view: string, frame: TerminalFrame) => void;
};

export type ClientEvents = {
  "terminal:attach": (attach: TerminalAttach) => void;
  "terminal:detach": (view: string) => void;
  "terminal:ack": (view: string, offset: number) => void;
  "terminal:input": (view: string, text: string) => void;
  "terminal:resize": (view: string, cols: number, rows: number) => void;
};
