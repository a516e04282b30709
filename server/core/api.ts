// What the HTTP API and the socket take and give. docs/api.md lists the routes.
import { z } from "zod";
import type { RunEvent } from "./change";
import { LIMITS } from "./limits";
import type { Need } from "./needs";
import { CheckSpec, type Project } from "./project";
import type { Run } from "./run";
import type { Outcome, Reason } from "./ship-gate";
import type { RuntimeName, Team } from "./team";

const Text = z.string().trim().max(LIMITS.text);

/** The body of every answer that is not 2xx. */
export type ApiError = { error: string; fix: string };

export const LaunchInput = z.object({
  repo: z.string().min(1),
  goal: Text.min(1, "say what the team should do"),
  /** A team's name, or the path of a team file. */
  team: z.string().min(1).default("pair"),
  /** These two replace what the project's file says, or what was detected. */
  setup: z.string().nullable().optional(),
  checks: z.array(CheckSpec).max(LIMITS.list).optional(),
  /** The path of a rehearsal script: absolute, or relative to the repository. */
  rehearsal: z.string().min(1).optional(),
  unattended: z.boolean().default(false),
});
export type LaunchInput = z.input<typeof LaunchInput>;

export const DecisionInput = z.object({ decision: z.enum(["once", "remember", "deny"]), note: Text.optional() });
export type DecisionInput = z.infer<typeof DecisionInput>;

/** A decision names the commit that the owner saw, and is refused if the run has moved on. */
export const CommitInput = z.object({ commit: z.string() });
export const ReworkInput = CommitInput.extend({ note: Text.optional() });
export const OverrideInput = CommitInput.extend({ reason: Text.min(1, "an override needs a reason") });
export const LandInput = CommitInput.extend({ message: Text.min(1, "a commit needs a message") });

export type LaunchPreview = {
  repo: { root: string; name: string; branch: string | null; commit: string; subject: string; dirty: boolean };
  project: Project;
  /** Where the set-up and checks came from: `.muster/muster.yaml`, `package.json`, `Cargo.toml` and so on. */
  sources: string[];
  teams: Team[];
};

export type Readiness = { runtime: RuntimeName; version: string | null } & (
  | { ready: true; models: string[] }
  /** `command` is one that the user can run in a terminal to sign in. */
  | { ready: false; cause: string; fix: string; command: string | null }
);

export type RunSummary = Pick<Run, "id" | "goal" | "repo" | "startedAt" | "endedAt" | "archived"> & {
  team: string;
  rehearsal: boolean;
  status: "running" | "landed" | Outcome;
  /** One line on what is going on, or on how it ended. */
  line: string;
  cost: number | null;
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
export type RunView = { run: Run; report: string };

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
  terminal: (view: string, frame: TerminalFrame) => void;
};

export type ClientEvents = {
  "terminal:attach": (attach: TerminalAttach) => void;
  "terminal:detach": (view: string) => void;
  "terminal:ack": (view: string, offset: number) => void;
  "terminal:input": (view: string, text: string) => void;
  "terminal:resize": (view: string, cols: number, rows: number) => void;
};
