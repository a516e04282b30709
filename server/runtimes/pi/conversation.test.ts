import { expect, test } from "vitest";
import { transcript } from "./conversation";

const read = (line) => transcript.read(line).moments;
const message = (role, fields) => read({ type: "message", message: { role, ...fields } });

test("an answer gives its words and each call, with an edit as its texts", () => {
  const input = { path: "a.js", edits: [{ oldText: "a - b", newText: "a + b" }] };
  const content = [
    { type: "text", text: "It subtracts." },
    { type: "toolCall", id: "c1", name: "edit", arguments: input },
  ];
  expect(message("assistant", { content, stopReason: "toolUse" })).toEqual([
    { kind: "said", text: "It subtracts." },
    { kind: "call", id: "c1", tool: "edit", input, edits: [{ before: "a - b", after: "a + b" }] },
  ]);
});

test("deliveries, typing, results, errors and compactions are told apart", () => {
  expect([
    ...read({ type: "custom_message", customType: "muster", content: "<kickoff>" }),
    ...message("user", { content: [{ type: "text", text: "look" }, { type: "image" }] }),
    ...message("toolResult", { toolCallId: "c1", content: [{ type: "text", text: "no" }], isError: true }),
    ...message("assistant", { content: [], stopReason: "error", errorMessage: "400 Bad" }),
    ...read({ type: "compaction", summary: "So far" }),
    ...read({ type: "model_change" }),
  ]).toEqual([
    { kind: "told", title: "From Muster", text: "<kickoff>" },
    { kind: "typed", text: "look\n(an image)" },
    { kind: "result", id: "c1", text: "no", ok: false },
    { kind: "error", text: "400 Bad" },
    { kind: "compacted", text: "So far" },
  ]);
});
