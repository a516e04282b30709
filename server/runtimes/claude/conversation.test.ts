import { expect, test } from "vitest";
import { transcript } from "./conversation";

const read = (line) => transcript.read(line).moments;
const user = (content, more = {}) => read({ type: "user", message: { content }, ...more });
const assistant = (block, more = {}) => read({ type: "assistant", message: { content: [block] }, ...more });

test("of all that is recorded as the user's, only a person's own words count as typed", () => {
  const delivery = "<task-notification>\n<summary>From Muster</summary>\n</task-notification>\n<message>Hi</message>";
  expect([
    ...user(delivery),
    ...read({ type: "attachment", attachment: { type: "queued_command", prompt: delivery } }),
    ...user('<task-notification><summary>Agent "Help" finished</summary><result>Done</result></task-notification>'),
    ...user("by hand"),
    ...user("<command-name>/compact</command-name>\n<command-args></command-args>"),
    ...user("<local-command-stdout>Compacted</local-command-stdout>"),
    ...user("A caveat", { isMeta: true }),
    ...user("So far", { isCompactSummary: true }),
    ...user([{ type: "text", text: "[Request interrupted by user]" }]),
    ...read({ type: "api-request-blob", message: { role: "user", content: "by hand" } }),
  ]).toEqual([
    { kind: "told", title: "From Muster", text: delivery },
    { kind: "told", title: "From Muster", text: delivery },
    { kind: "told", title: 'Agent "Help" finished', text: "Done" },
    { kind: "typed", text: "by hand" },
    { kind: "typed", text: "/compact" },
    { kind: "compacted", text: "So far" },
    { kind: "interrupted", text: "" },
  ]);
});

test("edits, sub-agents, results and a provider's error are read", () => {
  expect([
    ...assistant({ type: "tool_use", id: "c1", name: "Edit", input: { old_string: "one", new_string: "two" } }),
    ...assistant({ type: "tool_use", id: "c2", name: "Agent", input: { description: "Help" } }),
    ...user([{ type: "tool_result", tool_use_id: "c1", content: "Not found", is_error: true }]),
    ...assistant({ type: "text", text: "API Error: 400" }, { isApiErrorMessage: true }),
  ]).toMatchObject([
    { kind: "call", id: "c1", edits: [{ before: "one", after: "two" }] },
    { kind: "call", id: "c2", delegate: "Help" },
    { kind: "result", id: "c1", text: "Not found", ok: false },
    { kind: "error", text: "API Error: 400" },
  ]);
});
