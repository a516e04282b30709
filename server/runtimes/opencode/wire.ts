// The parts of OpenCode's settings, messages and events that Muster reads, and what its plugin says to the bridge.

export type Input = Record<string, unknown>;

export type Permissions = Record<string, string | Record<string, string>>;

export type Config = {
  model?: string;
  default_agent?: string;
  permission?: Permissions;
  agent?: Record<string, { model?: string; permission?: Permissions }>;
  provider?: Record<string, { models?: Record<string, unknown> } & Input>;
  mcp?: Record<string, object>;
  compaction?: object;
  plugin?: unknown[];
};

export type ModelChoice = { providerID: string; modelID: string; variant?: string };

export type Failure = { name: string; data?: { message?: string; statusCode?: number } };

export type Message = { id: string; sessionID: string; time: { completed?: number } } & (
  | { role: "user"; model: ModelChoice }
  | ({ role: "assistant"; summary?: boolean; error?: Failure } & ModelChoice)
);

/** `input` is without what was cached, and `output` without reasoning. */
type Tokens = { input: number; output: number; reasoning: number; cache: { read: number; write: number } };

type ToolState = {
  status: "pending" | "running" | "completed" | "error";
  input: Input;
  output?: string;
  error?: string;
  metadata?: Outcome;
  time?: { compacted?: number };
};

/** A command has `exit`, and a team tool `ok`. */
export type Outcome = { exit?: number | null; ok?: boolean };

export const succeeded = ({ exit = 0, ok = true }: Outcome = {}): boolean => ok && exit === 0;

export type Part = { id: string; sessionID: string; messageID: string } & (
  | {
      type: "text" | "reasoning";
      text: string;
      synthetic?: boolean;
      time?: { end?: number };
      metadata?: { muster?: string };
    }
  | { type: "tool"; tool: string; callID: string; state: ToolState }
  | { type: "step-finish"; tokens: Tokens; cost: number }
);

type Status = { type: "idle" | "busy" } | { type: "retry"; message: string; next: number };

/** Each event's properties, by its type. */
export type Events = {
  "session.created": [{ info: { id: string; parentID?: string; agent?: string } }];
  "session.status": [{ sessionID: string; status: Status }];
  "session.error": [{ sessionID?: string; error?: Failure }];
  "session.compacted": [{ sessionID: string }];
  "message.updated": [{ info: Message }];
  "message.part.updated": [{ part: Part }];
  "permission.asked": [{ id: string }];
};

export type ToolCall = { tool: string; sessionID: string; callID: string };

/** What the plugin asks of the bridge, and what it is answered. */
export type Questions = {
  loaded(input: { servers: string[] }): null;
  role(input: { sessionID?: string }): string | null;
  gate(input: ToolCall & { args: Input }): { refusal: string } | { args: Input };
  ran(input: ToolCall & { ok: boolean }): string | null;
  team(input: { tool: string; args: Input }): { ok: boolean; text: string };
  compacted(input: { sessionID: string }): null;
};
