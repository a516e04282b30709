// Tasks, delegated jobs, and what planning leaves behind. These schemas are the stored format: a new field needs a default.
import { z } from "zod";
import { JsonSchema } from "./team";

const Time = z.iso.datetime();
const Lines = z.array(z.string()).default([]);

/** The six parts of a contract. `title` is the task itself. */
export const Contract = z.object({
  title: z.string(),
  expected: Lines,
  tools: Lines,
  must: Lines,
  mustNot: Lines,
  context: z.string().default(""),
});
export type Contract = z.infer<typeof Contract>;

export const TaskType = z.enum(["readonly", "review", "verify", "write", "decision"]);
export type TaskType = z.infer<typeof TaskType>;

/** A task as a plan gives it. */
export const TaskSpec = Contract.extend({
  id: z.string(),
  type: TaskType.default("write"),
  agent: z.string().default(""),
  dependsOn: Lines,
  files: Lines,
  /** Shell commands, each of which must succeed. */
  verify: z.string().default(""),
  /** What a task that changes nothing must report. */
  output: z.string().default(""),
});
export type TaskSpec = z.infer<typeof TaskSpec>;

/** The schema that an output must meet, and how many outputs have missed it. */
const Shaped = { schema: JsonSchema.nullable().default(null), misses: z.int().default(0) };

/** A commit that was merged into an author's worktree, which its next claim must hold, and the files that conflicted. */
export const Joined = z.object({ commit: z.string(), conflicts: z.array(z.string()) });
export type Joined = z.infer<typeof Joined>;

export const Task = TaskSpec.extend({
  /** The task of origin `goal` stands for the whole of the work: see `goalTask`. */
  origin: z.enum(["goal", "plan", "split", "repair", "follow-up", "output"]).default("goal"),
  /** The seat of its first attempt. */
  seat: z.string().nullable().default(null),
  /** False while it waits for the chief to hand it out. */
  handed: z.boolean().default(true),
  /** How often it has passed from one seat to another. */
  handovers: z.int().default(0),
  /** Unfinished work from which its next seat starts. */
  carry: z.string().nullable().default(null),
  /** What `carry` has merged in. */
  joined: Joined.nullable().default(null),
  blocked: z.string().nullable().default(null),
  /** The owner took it out of the plan. */
  dropped: z.boolean().default(false),
  /** `text` is what was claimed, decided or answered. A `write` task of origin `goal` is never marked: the ship gate proves it. */
  done: z.object({ text: z.string(), output: z.unknown().optional(), at: Time }).nullable().default(null),
  ...Shaped,
  at: Time.nullable().default(null),
});
export type Task = z.infer<typeof Task>;

export const Job = Contract.extend({
  id: z.string(),
  /** The seat that delegated it. */
  by: z.string(),
  specialist: z.string(),
  depth: z.int(),
  /** The delegator's work as it was then. */
  commit: z.string(),
  input: z.unknown().optional(),
  ...Shaped,
  seat: z.string().nullable(),
  result: z.object({ ok: z.boolean(), text: z.string(), output: z.unknown().optional(), at: Time }).nullable(),
  at: Time,
});
export type Job = z.infer<typeof Job>;

export const Question = z.object({
  id: z.string(),
  seat: z.string(),
  question: z.string(),
  /** How the answer would change the work. */
  why: z.string(),
  /** The first is the one that the agent recommends. */
  suggested: z.array(z.string()),
  answer: z.string().nullable(),
  at: Time,
});
export type Question = z.infer<typeof Question>;

/** The goal as the interview has sharpened it. Once it is confirmed, nothing changes it. */
export const Brief = z.object({ text: z.string(), at: Time, confirmedAt: Time.nullable() });
export type Brief = z.infer<typeof Brief>;

/** One version of the plan. */
export const Plan = z.object({
  id: z.string(),
  /** A seat, or `owner`. */
  by: z.string(),
  markdown: z.string(),
  challenge: z
    .object({ seat: z.string(), result: z.string(), summary: z.string(), blocking: Lines, notes: Lines })
    .nullable(),
  state: z.enum(["proposed", "returned", "edited", "approved"]),
  /** The owner's words, if they sent it back. */
  note: z.string().nullable(),
  at: Time,
});
export type Plan = z.infer<typeof Plan>;

export const Discovery = z.object({ id: z.string(), seat: z.string(), text: z.string(), at: Time });
export type Discovery = z.infer<typeof Discovery>;
