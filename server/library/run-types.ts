// What `startRun` takes and gives.
import type { AGENT_PROGRAMS } from "../core/model/agent-programs";
import type { Approval, Risk } from "./approval";

/** A relative path is taken from the current folder or, if it is only there, from the repository. */
export type RunOptions = {
  repo: string;
  goal: string;
  /** A team's name, or the path of a team file. The default is `pair`. */
  team?: string;
  /** The path of a Markdown plan. */
  plan?: string;
  /** The path of a script that stands in for the model. */
  rehearsal?: string;
  /** What the team's input schema describes. */
  input?: unknown;
  /** Refuse whatever would ask, and end where the run would wait for you. */
  unattended?: boolean;
  profile?: "low" | "medium" | "high" | "max";
  /** By the agent's name. */
  agents?: Record<string, { runtime?: keyof typeof AGENT_PROGRAMS; model?: string }>;
  budget?: { cost?: number; tokens?: number; turns?: number; minutes?: number };
};

/** The main types. There are others, and later versions may add more. */
export type RunEventType =
  | `run.${"launched" | "paused" | "resumed" | "stopped" | "failed" | "ended" | "closed"}`
  | `seat.${"started" | "failed" | "crashed"}`
  | `call.${"waiting" | "allowed" | "denied"}`
  | `claim.${"made" | "returned"}`
  | `check.${"passed" | "failed" | "timed-out"}`
  | `task.${"started" | "completed" | "blocked"}`
  | "verdict.given"
  | "message.sent"
  | (string & {});

/** `seq` rises, `at` is in ISO 8601, and `text` is one line for a person. */
export type RunEvent = { seq: number; at: string; type: RunEventType; text: string };

/** `action` is the command, or a line that says what the call does. */
export type WaitingCall = { id: string; seat: string; action: string; risk: Risk; reason: string };

export type RunResult<Output = unknown> = {
  run: string;
  outcome: "ship" | "no-ship" | "answered" | "stopped";
  /** Why it does not ship. */
  reasons: {
    code:
      | "check-failed"
      | "no-checks"
      | "checks-weakened"
      | "finding-open"
      | "no-verdict"
      | "verdict-fail"
      | "blocker-open"
      | "task-open";
    detail: string;
  }[];
  branch: string;
  commit: string;
  /** A folder. */
  report: string;
  /** If the goal was a question. */
  answer?: string;
  /** What the team says, if it has changed nothing. */
  explanation?: string;
  /** If the team has an output schema, to which Muster has held it. */
  output?: Output;
};

/** A `signal` ends the waiting, and not the run. */
export type Run<Output = unknown> = {
  readonly id: string;
  /** Every event from the first, until the run has ended. */
  events(options?: { signal?: AbortSignal }): AsyncIterable<RunEvent>;
  result(options?: { signal?: AbortSignal }): Promise<RunResult<Output>>;
  /** The calls that wait for approval now. */
  waiting(): Promise<WaitingCall[]>;
  decide(call: string, approval: Approval): Promise<void>;
  pause(): Promise<void>;
  /** `use` is needed if the team's or the project's files have changed since the launch. */
  resume(options?: { use?: "frozen" | "current" }): Promise<void>;
  /** Resolves once its processes have ended. */
  cancel(): Promise<void>;
  /** A link that signs one browser in on the run's page. */
  link(): Promise<string>;
};
