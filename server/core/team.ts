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
  .regex(/^[A-Za-z0-9][\w-]{0,63}$/, "an agent's name holds only letters, digits, - and _")
  .refine((name) => ![OWNER, "muster"].includes(name.toLowerCase()), "this name is reserved");

export const Agent = z.strictObject({
  mode: z.preprocess(lowerCase, Mode),
  runtime: z.preprocess(lowerCase, RuntimeName).default("pi"),
  /** As the runtime names it. Without one, the runtime uses its own default. */
  model: z.string().min(1).optional(),
  /** Added to the role prompt of the agent's mode. */
  prompt: z.string().optional(),
});
export type Agent = z.infer<typeof Agent>;

export const Team = z.strictObject({
  name: z.string().min(1),
  description: z.string().optional(),
  agents: z.record(AgentName, Agent),
  limits: z.strictObject({ rounds: z.int().min(0).max(50).default(3) }).prefault({}),
});
export type Team = z.infer<typeof Team>;
