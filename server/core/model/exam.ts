// The exam: acceptance tests that the builder never sees, and its disputes of them. These schemas are the stored format.
import { z } from "zod";

const text = z.string();
const Time = z.iso.datetime();

/** One claim of the examiner. Its checks on the base name its `id` as their claim. */
export const Exam = z.object({
  id: text,
  seat: text,
  base: text,
  /** The base with these tests. */
  commit: text,
  summary: text,
  /** `added` has the lines that the base lacks. */
  files: z.array(z.object({ path: text, added: text })),
  /** The names of the tests that it adds or extends. */
  tests: z.array(text),
  /** The tests of the exam before it that it no longer has. */
  dropped: z.array(text),
  /** What is wrong with its files. With any, it is not run. */
  faults: z.array(text),
  returnedBy: z.enum(["checks", "owner", "dispute"]).nullable(),
  /** It was landed before a follow-up, which needs an exam of its own. */
  past: z.boolean(),
  at: Time,
});
export type Exam = z.infer<typeof Exam>;

/** How a claim's commit was made: from the builder's commit `work` and the exam `id`, which is null if the owner waived it. */
export const ExamOnClaim = z.object({
  id: text.nullable(),
  work: text,
  /** The files that both changed. The commit has the exam's, and its parent the builder's. */
  replaced: z.array(text),
});

export const DisputeSide = z.enum(["test", "builder"]);
export type DisputeSide = z.infer<typeof DisputeSide>;

/** The builder's word that an acceptance test contradicts the goal. */
export const Dispute = z.object({
  test: text,
  reason: text,
  judge: z.enum(["oracle", "owner"]),
  ruling: z.object({ by: text, sidesWith: DisputeSide, reason: text }).nullable(),
});
export type Dispute = z.infer<typeof Dispute>;
