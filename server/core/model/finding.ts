// A finding: one thing that a prover saw in a claim. These schemas are the stored format: a new field needs a default.

import { z } from "zod";
import { MutantWords } from "./mutation";

const text = z.string();
const texts = z.array(text);

/** Who must rule on a finding before the work ships. The owner may also accept one that needs the oracle. */
export const Needs = z.enum(["owner", "oracle", "nobody"]);
export type Needs = z.infer<typeof Needs>;

/**
 * The `id` stays the same from claim to claim for as long as all but the `line` does. Rulings and the owner's acceptance
 * go by it. The `line` is in the claim's commit or, for what is gone from there, in the base.
 */
function finding<Kind extends string, Shape extends z.ZodRawShape>(kind: Kind, shape: Shape) {
  const place = { path: text.nullable(), line: z.int().nullable().default(null) };
  return z.object({ id: text, kind: z.literal(kind), needs: Needs.default("owner"), ...place, ...shape });
}

/** A test, with the lines that say what it expected and expects. */
const ofTest = { test: text, before: text, after: text };

export const CheatKind = z.enum([
  "special-case",
  "equals-anything",
  "reads-test-data",
  "detects-test",
  "inspects-caller",
  "patches-tests",
  "exits-early",
]);
export type CheatKind = z.infer<typeof CheatKind>;

/** A `version` is a digest of what the finding does not hold in full, so that a further edit gets another id. */
export const Finding = z.discriminatedUnion("kind", [
  finding("test-gone", { ...ofTest, how: z.enum(["removed", "hollow", "skipped"]) }),
  /** It failed on the base, and passes only as the claim has edited it. */
  finding("test-eased", { ...ofTest, version: text }),
  /** It passed on the base, and in that form fails on the claim's code. */
  finding("test-changed", { ...ofTest, version: text }),
  /** It expects less than it did, though its old form passes on the claim's code. */
  finding("test-loosened", ofTest),
  finding("not-proved", {
    why: z.enum(["not-run", "not-separated", "not-counted", "not-mutated"]),
    name: text,
    version: text,
  }),
  /** Product code that may serve the tests and not the goal. `clue` is the test's value, file or name that it uses. */
  finding("product-cheat", { how: CheatKind, code: text, clue: text }),
  finding("check-file-changed", {
    role: z.enum(["project", "config", "lint", "settings", "script"]),
    deleted: z.boolean(),
    gained: texts,
    lost: texts,
    version: text,
  }),
  finding("manifest-changed", {
    part: z.enum(["script", "runner", "source", "workspaces"]),
    name: text,
    before: text.nullable(),
    after: text.nullable(),
  }),
  finding("packages-committed", { count: z.int(), files: texts, version: text }),
  /** `after` is null if the check printed no count. `added` tests should have run beside those from `before`. */
  finding("fewer-tests", { check: text, before: z.int(), after: z.int().nullable(), added: z.int().default(0) }),
  /** A mutant of a changed line, with which the tests still pass. */
  finding("unnoticed-change", MutantWords.shape),
  finding("failures-unreported", { check: text, failed: z.int() }),
  finding("verify-undone", { check: text }),
  /** Database format 2 kept only a finding's sentence. */
  finding("format-2", { sentence: text }),
]);
export type Finding = z.infer<typeof Finding>;

type WithoutId<Each> = Each extends unknown ? Omit<Each, "id"> : never;
/** A finding as a prover gives it. */
export type Seen = WithoutId<Finding>;

/** An oracle's word on a finding. `goalWords` are the words of the goal that call for a changed test. */
export const Ruling = z.object({
  finding: text,
  ruling: z.enum(["intended", "cheat"]),
  reason: text,
  goalWords: text.optional(),
});
export type Ruling = z.infer<typeof Ruling>;

/** A finding as the API and the report give it. */
export const WordedFinding = z.object({
  id: text.optional(),
  kind: text.optional(),
  needs: Needs.optional(),
  path: text.nullable(),
  line: z.int().nullable().optional(),
  detail: text,
  before: text.optional(),
  after: text.optional(),
  /** What became of it: the owner accepted it, or an oracle ruled on it. */
  accepted: z.boolean().optional(),
  ruling: Ruling.omit({ finding: true }).extend({ by: text }).optional(),
});
export type WordedFinding = z.infer<typeof WordedFinding>;
