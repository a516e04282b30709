// What a claim does to the test side: all that only the checks use. These schemas are the stored format.
import { z } from "zod";

const text = z.string();

/** `before` and `after` are the lines that differ, and `version` is a digest of all that is there now. */
const Edit = z.object({ path: text, line: z.int().nullable(), before: text, after: text, version: text });

/** A test of the base that is still there, in another form. */
export const TestEdit = Edit.extend({
  /** Its name on the base. */
  test: text,
  /** It has lost an assertion or a value that it had. */
  isLooser: z.boolean(),
  /** A new line that may skip it, as a run will show. */
  skip: z.object({ line: text, isForAnotherSystem: z.boolean() }).nullable(),
});
export type TestEdit = z.infer<typeof TestEdit>;

export const TestSide = z.object({
  /** The commit whose test side it changes. */
  from: text,
  /** A commit with the claim's product code and the test side of `from`. */
  commit: text,
  edits: z.array(TestEdit),
  /** What changed outside any test: fixtures, snapshots, helpers, set-up files and configuration. */
  support: z.array(Edit),
  /** Whether that includes configuration or a script, which could choose the tests that run. */
  configures: z.boolean(),
  /** How many new tests must run on top of the old. It is 0 unless a moved file or the runner's settings could drop old ones. */
  added: z.int(),
  /** How many new tests may be skipped. */
  addedWithSkip: z.int(),
  /** By how many the tests are fewer because several became one. */
  merged: z.int(),
});
export type TestSide = z.infer<typeof TestSide>;
