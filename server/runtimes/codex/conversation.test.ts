import { expect, test } from "vitest";
import { transcript } from "./conversation";

const read = (payload, type = "response_item") => transcript.read({ type, payload }).moments;
const item = (fields) => read({ type: "item_completed", item: fields }, "event_msg");

test("a command is taken as the model wrote it, and never from the record that holds the launcher", () => {
  expect([
    ...read({ type: "function_call", call_id: "c1", name: "exec_command", arguments: '{"cmd":"ls"}' }),
    ...item({ type: "CommandExecution", id: "c1", command: ["launcher"], status: "failed", aggregated_output: "no" }),
  ]).toEqual([
    { kind: "call", id: "c1", tool: "Bash", input: { command: "ls" } },
    { kind: "result", id: "c1", text: "no", ok: false },
  ]);
});

test("words are read once, and scripts, patches, sub-agents, errors and compactions are told apart", () => {
  const changes = { "/w/a.js": { type: "update", unified_diff: "-one\n+two" } };
  expect([
    ...read({ type: "message", role: "user", content: [{ type: "input_text", text: "by hand" }] }),
    ...item({ type: "UserMessage", content: [{ type: "text", text: "by hand" }] }),
    ...item({ type: "UserMessage", content: [{ type: "text", text: '<kickoff run="r">' }] }),
    ...read({ type: "custom_tool_call", call_id: "c1", name: "exec", input: "await tools.apply_patch(p)" }),
    ...item({ type: "FileChange", id: "exec-1", status: "completed", changes }),
    ...read({ type: "function_call", call_id: "c2", name: "spawn_agent", arguments: '{"task_name":"help"}' }),
    ...read({ type: "task_complete", error: { message: "Bad" } }, "event_msg"),
    ...read({ message: "So far" }, "compacted"),
  ]).toMatchObject([
    { kind: "typed", text: "by hand" },
    { kind: "told", title: "From Muster" },
    { kind: "script", id: "c1" },
    { kind: "call", id: "exec-1", edits: [{ patch: "-one\n+two" }] },
    { kind: "result", id: "exec-1", ok: true },
    { kind: "call", delegate: "help" },
    { kind: "error", text: "Bad" },
    { kind: "compacted", text: "So far" },
  ]);
});
