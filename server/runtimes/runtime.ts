// What Muster needs to know of an agent program, and what an agent's side says back.

import { z } from "zod";
import type { Account } from "../core/api/views";
import type { Action } from "../core/model/call";
import { Fullness } from "../core/model/context";
import { ProviderWait } from "../core/model/provider-wait";
import type { RehearsalStep } from "../core/model/rehearsal";
import type { Agent } from "../core/model/team";
import type { TeamTool } from "../core/model/tools";
import type { Env } from "../system/environment";
import type { ProgramLaunch } from "../terminals/wire";
import type { Transcript } from "./transcript";

export type SeatLaunch = {
  agent: Agent;
  tools: TeamTool[];
  role: string;
  /** The percentage of its window at which its conversation is compacted. */
  compactAt: number | undefined;
  /** The folder of its worktree in which it starts. */
  worktree: string;
  repo: string;
  /** A private folder that lasts across launches. Launching again with it resumes the conversation. */
  state: string;
  env: Env;
  /** Where the agent reaches Muster, and as whom. */
  url: string;
  token: string;
  rehearsal: boolean;
};

/** The arguments of one call, as the program spells them. */
type Input = Record<string, unknown>;

export type Runtime = {
  title: string;
  /** The one vendor whose models it uses, or null if it serves many. */
  maker: string | null;
  /** Without that, Muster estimates it from the tokens. */
  reportsCost: boolean;
  /** An older version is refused, and a newer one warns. */
  tested: { oldest: string; newest: string };
  /** It cuts a command's output that is longer than either. */
  shown: { bytes: number; lines: number };
  /** The command that installs or upgrades it. */
  install: string;
  /** Throws a Problem if the program is missing. Null if it does not say. */
  version(): Promise<string | null>;
  account(): Promise<Account>;
  /** `listed` are the account's models, and null in a rehearsal. */
  knowsModel(model: string, listed: string[] | null): Promise<boolean>;
  program(launch: SeatLaunch): Promise<ProgramLaunch>;
  /** Where the program records its conversation, and how to read that. */
  transcript: Transcript;
  /** One of the program's calls, in Muster's neutral form. */
  action(tool: string, input: Input): Action;
  /** The input of a call that reads or writes files, with each of its paths passed through `move`. */
  withPaths(tool: string, input: Input, move: (path: string) => string): Input;
  /** Programs that its own shell would have, as shell code by name. */
  commands?: Record<string, string>;
  /** One answer from its default model, with no tools and no session kept. Null if it fails. */
  ask?(system: string, prompt: string): Promise<string | null>;
  /** Answers a request to the model from the script. */
  rehearse(request: unknown, steps: RehearsalStep[], worktree: string): Response;
};

const Id = z.string().min(1).max(200);

export const GateRequest = z.object({
  id: Id,
  tool: z.string().max(200),
  input: z.record(z.string(), z.unknown()),
  /** The id that the call has in the program's transcript, and the sub-agent that makes it. They only serve to show it. */
  useId: z.string().optional().catch(undefined),
  delegate: z.string().max(200).optional().catch(undefined),
});
export type GateRequest = z.infer<typeof GateRequest>;

/**
 * An allowed shell call runs as `command`, which goes through the launcher. Any other is ended after
 * `timeoutSeconds`, and runs with `input` if there is one. `context` goes to the model with the call's result.
 */
export type GateAnswer =
  | { allow: true; command?: string; input?: Input; timeoutSeconds?: number; context?: string }
  | { allow: false; signal: string };

export const ToolRequest = z.object({ id: Id, input: z.unknown() });

export type ToolAnswer = { ok: boolean; text: string };

export type Inbox = { deliveries: { id: string; text: string }[] };

/** `input` is without what was `cached`, and `output` includes reasoning. */
const TokensByKind = z.object({ input: z.number(), cached: z.number(), output: z.number() });
export type TokensByKind = z.infer<typeof TokensByKind>;

/** What an agent reports of itself. A seat's state comes from these alone. */
export const SeatReport = z.discriminatedUnion("type", [
  z.object({ type: z.literal("ready"), model: z.string().nullable(), subscription: z.boolean().optional() }),
  z.object({ type: z.literal("working") }),
  /** `said` is the text with which its turn ended. With `awaitsCommand`, a background command of its own will wake it. */
  z.object({ type: z.literal("idle"), said: z.string().optional(), awaitsCommand: z.boolean().optional() }),
  z.object({ type: z.literal("interrupted") }),
  /** Waiting does not cure these. With `window`, the conversation is too long for the model. */
  z.object({
    type: z.literal("refused"),
    kind: z.enum(["billing", "window", "other"]).default("other"),
    error: z.string(),
  }),
  z.object({
    type: z.literal("quota"),
    kind: ProviderWait.shape.kind.default("quota"),
    error: z.string(),
    resetsAt: z.iso.datetime().nullable(),
  }),
  /** A hook of the user's kept the last prompt from the model. */
  z.object({ type: z.literal("blocked"), text: z.string() }),
  z.object({ type: z.literal("dialog"), text: z.string() }),
  z.object({ type: z.literal("delivered"), deliveries: z.array(Id) }),
  z.object({
    type: z.literal("usage"),
    model: z.string(),
    turns: z.int(),
    tokens: z.number(),
    cost: z.number().nullable(),
    /** Of a program that reports no cost: the tokens by kind, from which Muster estimates it. */
    spent: TokensByKind.optional(),
    fullness: Fullness.optional(),
  }),
  z.object({ type: z.literal("timed-out"), seconds: z.number() }),
  z.object({ type: z.literal("result"), call: Id, ok: z.boolean() }),
]);
export type SeatReport = z.infer<typeof SeatReport>;
