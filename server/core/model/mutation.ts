// Mutation: changing a claim's changed lines, one at a time, to see whether a test notices. These schemas are the stored format.
import { z } from "zod";

/** Stated in docs/mutation.md. The floor gives very quick tests more than a handful of mutants. */
export const MUTATION_BUDGET = { timesTheChecks: 5, leastSeconds: 8, mostSeconds: 600 };

export const MutationSettings = z.strictObject({
  /** The budget for one claim, in place of the default; 0 switches mutation off. */
  seconds: z.number().min(0).max(3600).optional(),
  /** Whether each survivor needs the oracle's ruling. */
  block: z.boolean().optional(),
});

/** What a mutant does to `code`. `never` and `always` fix a condition, and `panic` stops the program where it gets there. */
export const MutantKind = z.enum(["undo", "drop", "never", "always", "replace", "panic"]);
export type MutantKind = z.infer<typeof MutantKind>;

/** `mutant` is what stands in the place of `code`. `nth` tells apart those of one file that read the same. */
export const MutantWords = z.object({ how: MutantKind, code: z.string(), mutant: z.string(), nth: z.int() });

const Survivor = MutantWords.extend({ path: z.string(), line: z.int() });
export type Survivor = z.infer<typeof Survivor>;

export const MutationProgress = z.object({
  total: z.int(),
  /** The index of the next mutant, where a run that was cut short goes on. */
  next: z.int(),
  noticed: z.int(),
  /** Those that failed the tests since the tests last passed on this checkout. They count once the tests pass again. */
  unconfirmed: z.int(),
  /** Those that did not compile, and so say nothing of the tests. */
  unbuilt: z.int(),
  survivors: z.array(Survivor),
  spentMs: z.number(),
});
export type MutationProgress = z.infer<typeof MutationProgress>;
