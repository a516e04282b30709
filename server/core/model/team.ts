// A team file: which agents there are, and what each may do.

import { z } from "zod";
import { LIMITS } from "../limits";
import { AGENT_PROGRAMS } from "./agent-programs";

export const OWNER = "owner";

/** Stands for a seat in a claim that Muster makes itself. */
export const MUSTER = "muster";

export const lowerCase = (value: unknown): unknown => (typeof value === "string" ? value.trim().toLowerCase() : value);

export const Mode = z.enum(["explore", "plan", "implement", "oracle", "factory", "orchestrator"]);
export type Mode = z.infer<typeof Mode>;

export function changesWork(mode: Mode): boolean {
  return mode === "implement" || mode === "factory";
}

export const RuntimeName = z.enum(Object.keys(AGENT_PROGRAMS) as (keyof typeof AGENT_PROGRAMS)[]);
export type RuntimeName = z.infer<typeof RuntimeName>;

/** Agent names become folder and branch names. */
const AgentName = z
  .string()
  .regex(/^[A-Za-z0-9][\w-]{0,63}$/, "a name holds only letters, digits, - and _")
  .refine((name) => ![OWNER, MUSTER].includes(name.toLowerCase()), "this name is reserved");

export const Effort = z.enum(["low", "medium", "high", "max"]);
export type Effort = z.infer<typeof Effort>;

export const Profile = z.enum(["low", "medium", "high", "max"]);
export type Profile = z.infer<typeof Profile>;

export const Measure = z.enum(["cost", "tokens", "turns", "minutes"]);
export type Measure = z.infer<typeof Measure>;

const Limit = z.number().positive().optional();

/** `cost` is in US dollars, and a turn is one answer of a model. */
export const Budget = z.strictObject({ cost: Limit, tokens: Limit, turns: Limit, minutes: Limit });
export type Budget = z.infer<typeof Budget>;

const Word = z.union([z.string(), z.number(), z.boolean()]).transform(String);

export const McpServer = z.union(
  [
    z.strictObject({
      command: z.string().min(1),
      args: z.array(Word).default([]),
      env: z.record(z.string(), Word).default({}),
    }),
    z.strictObject({ url: z.string().min(1), headers: z.record(z.string(), Word).default({}) }),
  ],
  "give `command` (with `args` and `env`) or `url` (with `headers`)",
);
export type McpServer = z.infer<typeof McpServer>;

export const JsonSchema = z.record(z.string(), z.unknown());
export type JsonSchema = z.infer<typeof JsonSchema>;

/** A list, or names with commas between them. */
export const Names = z
  .preprocess(
    (value) => (typeof value === "string" ? value.split(",").map((name) => name.trim()) : (value ?? [])),
    z.array(z.string().min(1)),
  )
  .meta({ or: ["string", "null"] });

/** It runs the agents that name no runtime, unless it is not ready and another is. */
export const DEFAULT_RUNTIME = "pi";

/** With any other stand-in, a team file shows which of its agents name no runtime. */
export function otherThan(runtime: RuntimeName = DEFAULT_RUNTIME): RuntimeName | undefined {
  return RuntimeName.options.find((name) => name !== runtime);
}

const runtimeOr = (fallback: RuntimeName) => z.preprocess(lowerCase, RuntimeName).default(fallback);

/** `fast`, `deep`, or as the runtime names it. Without one, the runtime uses its own default. */
const Model = z
  .string()
  .min(1)
  .transform((name) => (/^(fast|deep)$/i.test(name) ? name.toLowerCase() : name))
  .optional();

/** What runs in a seat. */
export const Program = z.strictObject({ runtime: z.preprocess(lowerCase, RuntimeName), model: Model });
export type Program = z.infer<typeof Program>;

/** Reads `codex` or `codex:deep`. A model's own name may hold colons. */
export function splitProgram(text: string): { runtime: string; model: string | undefined } {
  const [runtime = "", ...model] = text.split(":");
  return { runtime, model: model.join(":").trim() || undefined };
}

const WrittenProgram = z
  .preprocess((value) => (typeof value === "string" ? splitProgram(value) : value), Program)
  .meta({ or: "string" });

/** The programs that take a seat over, in this order. They may also stand in one line, with commas between them. */
export const Fallback = z
  .preprocess(
    (value) => (typeof value === "string" ? value.split(",") : (value ?? [])),
    z.array(WrittenProgram).max(LIMITS.fallback),
  )
  .meta({ or: ["string", "null"] });

export const Agent = z.strictObject({
  mode: z.preprocess(lowerCase, Mode),
  runtime: runtimeOr(DEFAULT_RUNTIME),
  model: Model,
  fallback: Fallback.optional(),
  effort: z.preprocess(lowerCase, Effort).optional(),
  /** Added to the role prompt of the agent's mode. */
  prompt: z.string().optional(),
  mcp: z.record(AgentName, McpServer).default({}),
  /** Folders with a SKILL.md. */
  skills: z.array(z.string().min(1)).default([]),
  limits: Budget.default({}),
  /** The agents and rooms that it may address; without this, all. It may always answer, and write to the owner. */
  talks: Names.optional(),
  /** The specialists to which it may hand a job. */
  delegates: Names.default([]),
  /** An oracle that starts a new conversation for each review. */
  fresh: z.boolean().default(false),
});
export type Agent = z.infer<typeof Agent>;

export const Specialist = z.strictObject({
  name: AgentName,
  description: z.string(),
  mode: z.preprocess(lowerCase, z.enum(["explore", "plan", "implement"])).default("explore"),
  prompt: z.string(),
  delegates: Names.default([]),
  limits: Budget.default({ turns: 60 }),
  input: JsonSchema.optional(),
  output: JsonSchema.optional(),
});
export type Specialist = z.infer<typeof Specialist>;

export const Team = z.strictObject({
  name: z.string().min(1),
  description: z.string().optional(),
  profile: z.preprocess(lowerCase, Profile).optional(),
  agents: z.record(AgentName, Agent),
  /** The agent that hands out the tasks, and writes them if nobody else does. */
  chief: z.string().optional(),
  /** The agent that writes acceptance tests, which the builder never sees. */
  examiner: z.string().optional(),
  /** With this, no work starts before the owner has approved a plan. */
  planning: z
    .strictObject({ planner: z.string(), challenger: z.string().optional(), interview: z.boolean().default(true) })
    .optional(),
  /** With false, its runs keep only hashes of delivered messages. */
  storeBodies: z.boolean().default(true),
  rooms: z.record(AgentName, Names).default({}),
  /** What a run of this team must be given, and must give. */
  input: JsonSchema.optional(),
  output: JsonSchema.optional(),
  limits: Budget.extend({
    rounds: z.int().min(0).max(50).default(3),
    /** How many tasks may be under way, and how many agents at work, at once. */
    parallel: z.int().min(1).optional(),
    /** How deep delegation may go, and how many jobs one agent may have running. */
    depth: z.int().min(0).max(5).default(2),
    jobs: z.int().min(1).max(10).default(3),
  }).prefault({}),
});
export type Team = z.infer<typeof Team>;

/** A team file in which the agents that name no runtime get this one. */
export function teamOn(runtime: RuntimeName = DEFAULT_RUNTIME): z.ZodType<Team> {
  return Team.extend({ agents: z.record(AgentName, Agent.extend({ runtime: runtimeOr(runtime) })) });
}

/** The first agent that can change the work, other than the examiner. */
export function writerOf(team: Team): string | undefined {
  return Object.entries(team.agents).find(([name, { mode }]) => changesWork(mode) && name !== team.examiner)?.[0];
}

export function oraclesOf(team: Team): string[] {
  return Object.entries(team.agents).flatMap(([name, { mode }]) => (mode === "oracle" ? [name] : []));
}
