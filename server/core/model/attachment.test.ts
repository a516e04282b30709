import fc from "fast-check";
import { expect, test } from "vitest";
import { readsAsQuestion } from "../plan/planning";
import { attachmentName, attachmentsIn, withAttachments, withAttachmentsNamed, withoutAttachments } from "./attachment";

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

test("a question with a file is still a question, and a reader outside Muster gets the file's name", () => {
  const text = withAttachments("Why is this red?", [{ id: "0123456789abcdef01234567", name: "shot.png" }]);
  expect(readsAsQuestion(text)).toBe(true);
  expect(withAttachmentsNamed(text)).toBe("Why is this red?\nAttached: shot.png");
});
