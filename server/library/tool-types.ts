// What `guardTool` takes and gives.
import type { Approval, Risk } from "./approval";
import type { Judgement } from "./gate";

type Eventually<Value> = Value | Promise<Value>;

export type JsonSchema = { readonly [keyword: string]: unknown; readonly "~standard"?: never };

type Issue = {
  readonly message: string;
  readonly path?: readonly (PropertyKey | { readonly key: PropertyKey })[] | undefined;
};
type Validated<Args> = { readonly value: Args; readonly issues?: undefined } | { readonly issues: readonly Issue[] };
type Describe = (options: { readonly target: string }) => Record<string, unknown>;

/** What is used of Standard Schema and Standard JSON Schema (standardschema.dev). */
export type StandardSchema<Args> = {
  readonly "~standard": {
    readonly validate: (value: unknown) => Eventually<Validated<Args>>;
    readonly jsonSchema?: { readonly input: Describe };
  };
};

/** `args` are checked, and not masked. */
export type ApprovalRequest<Args = unknown> = {
  tool: string;
  args: Args;
  risk: Risk;
  reason: string;
  fingerprint: string;
  /** Aborts if the caller gives up. */
  signal: AbortSignal;
};

/** Remembered approvals: when each expires, in milliseconds since 1970. A `Map` is one. */
export type GrantStore = {
  get(fingerprint: string): Eventually<number | null | undefined>;
  set(fingerprint: string, expiresAt: number): unknown;
};

export type ToolOutcome = "ok" | "bad-arguments" | "denied" | "timed-out" | "cancelled" | "failed";

/** Secrets are masked in `args` and `text`. What the call did not get far enough to have is null. */
export type AuditRecord = {
  tool: string;
  args: unknown;
  fingerprint: string | null;
  risk: Risk | null;
  decider: "policy" | "grant" | "approver" | null;
  outcome: ToolOutcome;
  /** What the model was told. */
  text: string;
  /** When the call was made, in ISO 8601. */
  at: string;
  ms: number;
};

export type ToolOptions<Args> = {
  name: string;
  description: string;
  input: StandardSchema<Args> | JsonSchema;
  /** `read` runs unasked, and the rest ask. A function, such as one that calls the gate, decides for each call. */
  risk: Risk | ((args: Args) => Eventually<Judgement>);
  /** Its result is given to the model: text as it is, and anything else as JSON. */
  run(args: Args, context: { signal: AbortSignal }): unknown;
  /** Without this, or if it throws, whatever would ask is denied. */
  approve?(request: ApprovalRequest<Args>): Eventually<Approval>;
  /** The default keeps them in memory, for this tool. */
  grants?: GrantStore;
  /** For `run` alone, not the wait for approval. The default is 60. */
  timeoutSeconds?: number;
  /** The default is 20,000. */
  maxOutputChars?: number;
  /** Called once for each call, however it ends. */
  audit?(record: AuditRecord): unknown;
};

export type GuardedTool = {
  description: string;
  /** Describes the arguments to a model. It lets any through, so that bad ones get a signal and a record. */
  inputSchema: {
    readonly "~standard": {
      readonly version: 1;
      readonly vendor: string;
      readonly validate: (value: unknown) => { value: unknown };
      readonly jsonSchema: { readonly input: Describe; readonly output: Describe };
    };
  };
  /** Never rejects. `text` is the output or, unless the outcome is `ok`, a signal. */
  call(
    args: unknown,
    options?: { abortSignal?: AbortSignal | undefined },
  ): Promise<{ outcome: ToolOutcome; text: string }>;
  /** The `text` of `call`, as the Vercel AI SDK expects. */
  execute(args: unknown, options?: { abortSignal?: AbortSignal | undefined }): Promise<string>;
};
