// A rehearsal script: for each agent, the steps that stand in for its model.
import { z } from "zod";

/** YAML reads `shell: true` and `content: 42` as a boolean and a number; the author meant the text. */
const Scalar = z.union([z.string(), z.number(), z.boolean()], "expected text").transform(String);

/** A team tool's input is left for the tool to judge, as it would judge a model's. */
const ToolInput = z.record(z.string(), z.unknown());

const STEPS = {
  shell: Scalar,
  read: Scalar,
  write: z.strictObject({ path: Scalar, content: Scalar }),
  send: ToolInput,
  claim: ToolInput,
  verdict: ToolInput,
  discover: ToolInput,
  find_code: ToolInput,
  interview: ToolInput,
  goal: ToolInput,
  plan: ToolInput,
  handover: ToolInput,
  split: ToolInput,
  blocked: ToolInput,
  delegate: ToolInput,
  factory: ToolInput,
  say: Scalar,
};

export const RehearsalStep = z
  .strictObject(STEPS)
  .partial()
  .refine((step) => Object.keys(step).length === 1, `a step has exactly one of ${Object.keys(STEPS).join(", ")}`);
export type RehearsalStep = z.infer<typeof RehearsalStep>;

export const Rehearsal = z.record(
  z.string(),
  z.preprocess((steps) => steps ?? [], z.array(RehearsalStep)).meta({ or: ["null"] }),
);
export type Rehearsal = z.infer<typeof Rehearsal>;
