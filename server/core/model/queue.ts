// The queue's entries and schedules. These schemas are the stored format: a new field needs a default.
import { z } from "zod";
import { LaunchInput } from "../api/inputs";
import { LIMITS } from "../limits";

/** What to queue: a launch, once for each of `goals` and `issues`, and for each open issue that has the `label`. */
export const QueueInput = LaunchInput.extend({
  goals: z.array(LaunchInput.shape.goal.unwrap()).max(LIMITS.rows).default([]),
  issues: z.array(z.int().positive()).max(LIMITS.rows).default([]),
  label: z.string().trim().min(1, "name a label").optional(),
  /** The entry whose work must land first. */
  after: z.string().optional(),
});
export type QueueInput = z.input<typeof QueueInput>;

export const Entry = z.object({
  id: z.string(),
  input: LaunchInput,
  /** For an issue, its title. */
  goal: z.string(),
  issue: z.object({ number: z.int(), url: z.string() }).nullable().default(null),
  after: z.string().nullable().default(null),
  batch: z.object({ id: z.string(), row: z.int() }).nullable().default(null),
  schedule: z.string().nullable().default(null),
  paused: z.boolean().default(false),
  /** The id of its launch, which therefore happens once. */
  command: z.string(),
  /** What has kept it from being launched `since` then. It is tried `again` at that time. */
  fault: z.object({ text: z.string(), since: z.string(), again: z.string() }).nullable().default(null),
  /** Why it ended without a run. */
  refusal: z.object({ text: z.string(), at: z.string() }).nullable().default(null),
  run: z.string().nullable().default(null),
  at: z.string(),
});
export type Entry = z.infer<typeof Entry>;

export function isWaiting({ run, refusal }: Entry): boolean {
  return run === null && refusal === null;
}

export const ScheduleInput = z.object({
  cron: z.string().trim().min(1, "give a cron line, such as 0 22 * * 1-5").max(200),
  timeZone: z.string().trim().min(1, "name a time zone, such as Europe/Paris").max(100),
  queues: QueueInput.omit({ after: true }),
});
export type ScheduleInput = z.input<typeof ScheduleInput>;

export const Schedule = ScheduleInput.extend({
  id: z.string(),
  /** Null if the line names no later time. */
  next: z.string().nullable(),
  last: z.object({ at: z.string(), text: z.string(), failed: z.boolean() }).nullable(),
});
export type Schedule = z.infer<typeof Schedule>;
