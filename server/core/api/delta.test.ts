import fc from "fast-check";
import { expect, test } from "vitest";
import { deltaOf, withDelta } from "./delta";

const sent = (value) => JSON.parse(JSON.stringify(value));
const bytesFor = (before, after) => JSON.stringify(deltaOf(before, after)).length;

test("a page that applies a delta has exactly the new answer, and its old one is untouched", () => {
  const text = fc.array(fc.constantFrom("a".repeat(120), "\n\n", "\n@@ ", "😀", "b")).map((parts) => parts.join(""));
  const { value } = fc.letrec((tie) => ({
    value: fc.oneof(
      { maxDepth: 3 },
      fc.constantFrom(null, 0, 1, "a", true),
      text,
      fc.array(tie("value")),
      fc.dictionary(fc.constantFrom("id", "name", "value", "delta", "1", "__proto__"), tie("value")),
    ),
  }));
  const holds = (one, other) => {
    const before = sent(one);
    const after = withDelta(before, sent(deltaOf(before, sent(other))));
    return JSON.stringify([before, after]) === JSON.stringify([one, other]);
  };
  fc.assert(fc.property(value, value, holds), { numRuns: 500 });
});

const items = (count) => Array.from({ length: count }, (_, id) => ({ id, state: "open", text: `${id}`.repeat(500) }));
const spans = (count) => items(count).map(({ id }) => ({ from: id, to: id + 1 }));
const patch = (files) => files.map(({ id, text }) => `\ndiff --git ${id}\n+${text}`).join("");

test.each([
  ["an item changes", items, (list) => list.with(7, { ...list[7], state: "done" })],
  ["an item comes first and the last one goes", items, (list) => [{ id: "new" }, ...list.slice(0, -1)]],
  ["an item without an id changes", spans, (list) => list.with(7, { from: 7, to: 99 })],
  ["a patch gains two files", (count) => patch(items(count)), (text) => `\ndiff --git a${text}\ndiff --git z`],
])("when %s, the delta does not grow with the rest", (_, make, change) => {
  expect(bytesFor({ list: make(2000) }, { list: change(make(2000)) })).toBeLessThan(150);
});
