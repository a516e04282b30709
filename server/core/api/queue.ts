// What the HTTP API says of the queue.
import { z } from "zod";
import { Caps } from "../model/caps";
import { Outcome } from "../model/ending";
import { Entry, Schedule } from "../model/queue";

/** Why an entry has not started. */
export const Hold = z.enum(["paused", "after", "batch", "fault", "cost", "room"]);
export type Hold = z.infer<typeof Hold>;

export const EntryView = Entry.pick({ id: true, goal: true, issue: true, after: true, paused: true, run: true }).extend(
  {
    repo: z.string(),
    batch: z.string().nullable(),
    state: z.enum(["waiting", "running", "ended"]),
    /** With `refused`, it could not be launched. */
    outcome: z.enum([...Outcome.options, "refused"]).nullable(),
    hold: Hold.nullable(),
    /** Its run has given up its place until the owner acts. */
    needsOwner: z.boolean(),
    /** What it waits for, what its run is doing, or how it ended. */
    detail: z.string(),
  },
);
export type EntryView = z.infer<typeof EntryView>;

export const Queued = z.object({
  added: z.array(EntryView),
  /** The issues that are queued already, or have a run. */
  skipped: z.array(z.int()),
});
export type Queued = z.infer<typeof Queued>;

/** `ended` keeps only so many of the entries that have ended, the latest. */
export const QueueQuery = z.object({ ended: z.coerce.number().int().min(0).optional() });

export const QueueView = z.object({
  /** Those that have left the queue, in the order in which they did, and then those that wait, in theirs. */
  entries: z.array(EntryView),
  ended: z.int(),
  paused: z.boolean(),
  caps: Caps,
  /** How much of each cap is in use. */
  load: z.object({ runs: z.int(), agents: z.int(), checks: z.int(), cost: z.number() }),
  schedules: z.array(Schedule),
});
export type QueueView = z.infer<typeof QueueView>;

/** `place` counts from 1, among the entries that wait. With a null `after`, it waits for no other. */
export const EntryChange = z.object({
  place: z.int().min(1).optional(),
  paused: z.boolean().optional(),
  after: z.string().nullable().optional(),
});
export type EntryChange = z.infer<typeof EntryChange>;
