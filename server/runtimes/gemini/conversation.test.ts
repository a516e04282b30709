import { expect, test } from "vitest";
import { transcript } from "./conversation";

const read = (...lines) => lines.flatMap((line) => transcript.read(line).moments);
const user = (...content) => ({ type: "user", content });

test("an answer that is recorded three times gives its words and its calls once", () => {
  const answer = { type: "gemini", content: "I will mend it.", thoughts: [{ subject: "Plan", description: "Edit" }] };
  const calls = [
    { id: "c1", name: "replace", args: { old_string: "one", new_string: "two" } },
    { id: "c2", name: "mcp_muster_send", args: {} },
    { id: "c3", name: "invoke_agent", args: { agent_name: "generalist" } },
  ];
  const withCalls = (status) => ({ ...answer, toolCalls: calls.map((call) => ({ ...call, status })) });
  expect(read(answer, withCalls("scheduled"), withCalls("success"))).toMatchObject([
    { kind: "thought", text: "Plan\nEdit" },
    { kind: "said", text: "I will mend it." },
    { kind: "call", id: "c1", edits: [{ before: "one", after: "two" }] },
    { kind: "call", tool: "mcp__muster__send" },
    { kind: "call", delegate: "generalist" },
  ]);
});

test("of all that is recorded as the user's, only a person's own words count as typed", () => {
  const output = "<untrusted_context>\nOutput: no\nExit Code: 1\nProcess Group PGID: 7\n</untrusted_context>";
  expect(
    read(
      user({ text: "<session_context>\nToday" }),
      user({ functionResponse: { id: "c1", response: { output } } }, { text: '<message from="owner">Hi</message>' }),
      user({ text: "User steering update:\n<user_input>\nby hand\n</user_input>\nWeigh it." }),
      { ...user({ text: "<state_snapshot>So far</state_snapshot>" }), fromCompaction: true },
      { ...user({ text: "by hand" }), fromCompaction: true },
    ),
  ).toEqual([
    { kind: "result", id: "c1", text: "no\nExit Code: 1", ok: false },
    { kind: "told", title: "From Muster", text: '<message from="owner">Hi</message>' },
    { kind: "typed", text: "by hand" },
    { kind: "compacted", text: "<state_snapshot>So far</state_snapshot>" },
  ]);
});
