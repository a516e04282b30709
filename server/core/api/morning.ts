// What the HTTP API says of the time since the owner last looked.
import { z } from "zod";
import { Reason } from "../model/ending";
import { Need } from "../model/need";
import { EntryView } from "./queue";
import { RunSummary } from "./views";

const text = z.string();

/** In the order in which they are shown. */
export const Standing = z.enum(["decide", "ready", "going", "settled"]);
export type Standing = z.infer<typeof Standing>;

export const Size = z.object({ files: z.int(), added: z.int(), removed: z.int() });
export type Size = z.infer<typeof Size>;

/** One run, as much as it takes to decide on it. */
export const Digest = RunSummary.extend({
  standing: Standing,
  needs: z.array(Need),
  commit: text,
  /** What changed or was answered, in its author's words. Null before any claim. */
  sentence: text.nullable(),
  /** Null if nothing changed, or git no longer has the commit. */
  size: Size.nullable(),
  proof: z.array(z.object({ text, holds: z.boolean() })),
  /** Why it does not ship, once it has ended. */
  reasons: z.array(Reason),
  /** What deserves a look. */
  notable: z.array(text),
  /** What was refused or decided without the owner. */
  meanwhile: z.array(text),
  issue: z.object({ number: z.int(), url: text }).nullable(),
  pullRequest: text.nullable(),
});
export type Digest = z.infer<typeof Digest>;

export const MorningQuery = z.object({ since: z.iso.datetime({ offset: true }).optional() });

export const MorningView = z.object({
  since: text,
  runs: z.array(Digest),
  /** How many runs are left out, for want of room. */
  more: z.int(),
  /** The entries of the queue that could not be launched. */
  refused: z.array(EntryView),
  /** How many earlier ones are left out, if any are. */
  moreRefused: z.int().optional(),
  waiting: z.int(),
});
export type MorningView = z.infer<typeof MorningView>;
