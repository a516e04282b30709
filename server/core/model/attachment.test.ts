import fc from "fast-check";
import { expect, test } from "vitest";
import { attachmentName, attachmentsIn, withAttachments, withoutAttachments } from "./attachment";

test("whatever a file is called, its mark comes back whole, and leaves the words as they were typed", () => {
  const check = (words, given) => {
    const file = { id: "0123456789abcdef01234567", name: attachmentName(given) };
    const text = withAttachments(words, [file]);
    expect([withoutAttachments(text), attachmentsIn(text)]).toEqual([words, [file]]);
    expect(file.name).not.toMatch(/^[.-]|[/\s]/);
  };
  const any = fc.oneof(
    fc.string({ unit: "binary", maxLength: 90 }),
    fc.constantFrom("../..", "a\n", "", "𝒳".repeat(70)),
  );
  fc.assert(fc.property(any, any, check), { seed: 1, numRuns: 300 });
});
