// A team file: which agents there are, and what each may do.
import { z } from "zod";

export const OWNER = "owner";

const lowerCase = (value: unknown): unknown => (typeof value === "string" ? value.trim().toLowerCase() : value);

export const Mode = z.enum(["explore", "plan", "implement", "oracle", "factory", "orchestrator"]);
export type Mode = z.infer<typeof Mode>;

export const RuntimeName = z.enum(["pi", "claude", "codex"]);
export type RuntimeName = z.infer<typeof RuntimeName>;

/** Agent names become folder and branch names. */
const AgentName = z
  .string()
  .regex(/^[A-Za-z0-9][\w-]{0,63}$/, "a name holds only letters, digits, - and _")
  .refine((name) => ![OWNER, "muster"].includes(name.toLowerCase()), "this name is reserved");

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

export const Agent = z.strictObject({
  mode: z.preprocess(lowerCase, Mode),
  runtime: z.preprocess(lowerCase, RuntimeName).default("pi"),
  /** `fast`, `deep`, or as the runtime names it. Without one, the runtime uses its own default. */
  model: z
    .string()
    .min(1)
    .transform((name) => (/^(fast|deep)$/i.test(name) ? name.toLowerCase() : name))
    .optional(),
  effort: z.preprocess(lowerCase, Effort).optional(),
  /** Added to the role prompt of the agent's mode. */
  prompt: z.string().optional(),
  mcp: z.record(AgentName, McpServer).default({}),
  /** Folders with a SKILL.md. */
  skills: z.array(z.string().min(1)).default([]),
  limits: Budget.default({}),
});
export type Agent = z.infer<typeof Agent>;

export const Team = z.strictObject({
  name: z.string().min(1),
  description: z.string().optional(),
  profile: z.preprocess(lowerCase, Profile).optional(),
  agents: z.record(AgentName, Agent),
  /** `parallel` is how many agents may be at work at once. */
  limits: Budget.extend({ rounds: z.int().min(0).max(50).default(3), parallel: z.int().min(1).optional() }).prefault(
    {},
  ),
});
export type Team = z.infer<typeof Team>;
