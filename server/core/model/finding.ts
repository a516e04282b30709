// A finding: one thing that a prover saw in a claim. These schemas are the stored format: a new field needs a default.
import { z } from "zod";

const text = z.string();
const texts = z.array(text);
const marks = z.array(z.object({ line: text, test: text }));

/** The `id` stays the same from claim to claim for as long as the rest does. The owner accepts a finding by it. */
function finding<Kind extends string, Shape extends z.ZodRawShape>(kind: Kind, shape: Shape) {
  return z.object({ id: text, kind: z.literal(kind), path: text.nullable(), ...shape });
}

/** A `version` is a digest of what the finding does not hold in full, so that a further edit gets another id. */
export const Finding = z.discriminatedUnion("kind", [
  finding("test-file-hidden", { oldPath: text }),
  finding("test-file-lost", { how: z.enum(["deleted", "emptied"]), tests: texts }),
  finding("tests-lost", { tests: texts }),
  finding("tests-hollowed", { tests: texts }),
  finding("assertions-lost", { tests: z.array(z.object({ name: text, left: z.int() })) }),
  finding("tests-skipped", { marks }),
  finding("tests-exit", { marks }),
  finding("product-exits", { lines: texts }),
  finding("check-file-changed", {
    role: z.enum(["project", "config", "settings", "script"]),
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
  /** `after` is null if the check printed no count. */
  finding("fewer-tests", { check: text, before: z.int(), after: z.int().nullable() }),
  finding("verify-undone", { check: text }),
  /** Database format 2 kept only a finding's sentence. */
  finding("format-2", { sentence: text }),
]);
export type Finding = z.infer<typeof Finding>;

type WithoutId<Each> = Each extends unknown ? Omit<Each, "id"> : never;
/** A finding as a prover gives it. */
export type Seen = WithoutId<Finding>;

/** A finding as the API and the report give it. */
export const WordedFinding = z.object({
  id: text.optional(),
  kind: text.optional(),
  path: text.nullable(),
  detail: text,
});
export type WordedFinding = z.infer<typeof WordedFinding>;
