// What a project tells its agents, the golden rules that it holds them to, and the record of what each was given.
import { z } from "zod";

export const LiveState = z.enum(["profile", "rules", "discoveries", "asks", "tasks"]);
export type LiveState = z.infer<typeof LiveState>;

export const Disclosure = z.enum(["index", "detail", "fill"]);
export const Refresh = z.enum(["once", "turn"]);

/** `text` is that of `file` at launch, if it has one. With no `agents`, it is for all. */
export const LayerSpec = z.object({
  name: z.string(),
  file: z.string().nullable().default(null),
  state: LiveState.nullable().default(null),
  text: z.string().default(""),
  disclosure: Disclosure,
  keywords: z.array(z.string()).default([]),
  priority: z.number().default(0),
  budget: z.number().optional(),
  refresh: Refresh.default("once"),
  agents: z.array(z.string()).default([]),
});
export type LayerSpec = z.infer<typeof LayerSpec>;

export const ContextSettings = z.object({
  /** Tokens, for all layers together. */
  budget: z.int().min(0).default(8000),
  /** The percentage of its window at which a conversation is compacted; without it, the program decides. */
  compactAt: z.number().min(5).max(95).optional(),
  gardenEvery: z.int().min(1).default(10),
  staleDays: z.number().positive().optional(),
  layers: z.array(LayerSpec).default([]),
});
export type ContextSettings = z.infer<typeof ContextSettings>;

export const Severity = z.enum(["error", "warning"]);

/** It has exactly one of `forbid`, `require`, `maxLines` and `run`. */
export const GoldenRule = z.object({
  name: z.string(),
  severity: Severity,
  why: z.string().optional(),
  paths: z.array(z.string()).default([]),
  forbid: z.string().optional(),
  require: z.string().optional(),
  maxLines: z.int().optional(),
  run: z.string().optional(),
});
export type GoldenRule = z.infer<typeof GoldenRule>;

/** Breaches of one rule in one file have the same `id`. */
export const GoldenBreach = z.object({
  id: z.string().default(""),
  rule: z.string(),
  severity: Severity,
  detail: z.string(),
});
export type GoldenBreach = z.infer<typeof GoldenBreach>;

/** How full a conversation is. */
export const Fullness = z.object({ tokens: z.number(), window: z.number().positive() });
export type Fullness = z.infer<typeof Fullness>;

const Texts = z.record(z.string(), z.string());

/** What one seat has been given. */
export const Briefing = z.object({
  /** The base's failed checks of which it has been told, by id. */
  failing: z.array(z.string()).default([]),
  /** Its role and its task, which no budget cuts. */
  role: z.string().default(""),
  task: z.string().default(""),
  layers: z
    .array(
      z.object({
        name: z.string(),
        source: z.string(),
        state: z.enum(["included", "cut", "left-out"]),
        why: z.string(),
        /** The layer that says the same, if it is left out for that. */
        repeats: z.string().optional(),
        text: z.string(),
        tokens: z.int(),
      }),
    )
    .default([]),
  /** By layer: the text that its system prompt holds, and the latest that it has had. */
  system: Texts.default({}),
  given: Texts.default({}),
  profile: z.object({ commit: z.string(), text: z.string() }).nullable().catch(null),
  /** The turn at which the gardener last ran, and what it found. */
  gardenedAt: z.int().default(0),
  findings: z.array(z.string()).default([]),
  breaches: z.array(GoldenBreach).default([]),
  /** The last addition to a call's result, for a call that is made again after a restart. */
  last: z.object({ call: z.string(), text: z.string() }).nullable().default(null),
});
export type Briefing = z.infer<typeof Briefing>;

export function describeRule({ forbid, require, maxLines, run, paths }: GoldenRule): string {
  const where = paths.length > 0 ? ` in ${paths.join(", ")}` : "";
  if (forbid !== undefined) return `No new line${where} may match /${forbid}/.`;
  if (require !== undefined) return `Each changed file${where} must match /${require}/.`;
  return run ? `\`${run}\` must succeed.` : `No file${where} may grow past ${maxLines} lines.`;
}
