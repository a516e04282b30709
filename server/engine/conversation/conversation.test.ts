import { expect, test } from "vitest";
import { RUNTIMES } from "../../runtimes/runtimes";
import { joinCalls } from "./calls";
import { KEPT, keptMoment } from "./moments";
import { wordsBefore } from "./said-before";

const time = (second) => new Date(second * 1000).toISOString();
const kept = (second, moment, deliveries = []) =>
  keptMoment(moment, time(second), { runtime: RUNTIMES.pi, secrets: ["hunter2-known"], deliveries });
const shell = (second, id, command) => kept(second, { kind: "call", id, tool: "bash", input: { command } });
const result = (second, id, text) => kept(second, { kind: "result", id, text, ok: true });
const gated = (second, useId, command) => ({
  id: `g${second}`,
  at: time(second),
  useId,
  action: { kind: "shell", command },
});
const joined = (moments, calls) =>
  joinCalls(moments, calls).map(({ made, gate, result, script }) => [
    made?.title,
    gate?.id,
    result?.text,
    script?.made.id,
  ]);

test("secrets are masked in a command, an input, a diff and a long result, which is cut", () => {
  const moments = [
    shell(1, "a", "curl -H 'Authorization: Bearer abcdefgh12345678'"),
    kept(2, { kind: "call", id: "b", tool: "mcp__db__open", input: { password: "abcdefgh" } }),
    kept(3, { kind: "call", id: "c", tool: "edit", input: {}, edits: [{ before: "hunter2-known", after: "x" }] }),
    result(4, "c", "hunter2-known ".repeat(100_000)),
  ];
  expect(JSON.stringify(moments)).not.toMatch(/abcdefgh|hunter|known/);
  expect(moments[2].diff).toBe(`-${"•".repeat(13)}\n+x`);
  expect(moments[3].text.length).toBeLessThan(KEPT.part + 100);
});

test("of deliveries that read alike, a moment brought the latest that had been made", () => {
  const deliveries = [1, 5, 9].map((second) => ({
    id: `d${second}`,
    text: "<signal>Claim</signal>",
    at: time(second),
  }));
  const told = { kind: "told", title: "From Muster", text: "Note: <signal>Claim</signal>" };
  expect(kept(6, told, deliveries).deliveries).toEqual(["d5"]);
});

test.each([
  ["a provider uses one id again and again", "x"],
  ["the release stored no id", undefined],
])("each call gets its own decision when %s, and one that never reached the gate gets none", (_, useId) => {
  const moments = [10, 20, 30].flatMap((second) => [shell(second, "x", "ls"), result(second + 2, "x", `r${second}`)]);
  expect(joined(moments, [gated(11, useId, "ls"), gated(31, useId, "ls")])).toEqual([
    ["ls", "g11", "r10", undefined],
    ["ls", undefined, "r20", undefined],
    ["ls", "g31", "r30", undefined],
  ]);
});

test("a script gives way to the calls that it made, each with its own result", () => {
  const script = kept(1, { kind: "script", id: "s", text: "…" });
  const moments = [script, result(3, "e1", "one"), result(5, "e2", "two"), result(6, "s", "both")];
  expect(joined(moments, [gated(2, "e1", "ls"), gated(4, "e2", "pwd")])).toEqual([
    [undefined, "g2", "one", "s"],
    [undefined, "g4", "two", undefined],
  ]);
});

test("an approval quotes words of the same turn only, and only once the transcript has the call", () => {
  const said = kept(1, { kind: "said", text: "I will push." });
  expect(wordsBefore([said, shell(2, "a", "git push")], "a")).toBe("I will push.");
  expect(wordsBefore([said, kept(2, { kind: "typed", text: "No" }), shell(3, "a", "git push")], "a")).toBe("");
  expect(wordsBefore([said], "a")).toBeNull();
});
