import { once } from "node:events";
import { expect, test, vi } from "vitest";
import { z } from "zod";
import { guardTool } from "./guard-tool";

function guarded(options = {}) {
  const records = [];
  const run = vi.fn(({ to }) => `Sent to ${to}`);
  const input = z.looseObject({ to: z.string() });
  const audit = (record) => records.push(record);
  const tool = guardTool({ name: "mail", description: "Sends mail", input, risk: "read", run, audit, ...options });
  return { ...tool, run, records };
}

const remember = () => vi.fn(() => ({ decision: "remember", minutes: 5 }));
const fail = () => {
  throw new Error("out of order");
};

test.each([
  ["Standard Schema", z.object({ to: z.string() })],
  ["JSON Schema", { type: "object", properties: { to: { type: "string" } }, required: ["to"] }],
])("arguments that miss a %s are named, and nothing runs", async (_, input) => {
  const { call, run, inputSchema } = guarded({ input });
  expect(await call({ to: 1 })).toEqual({ outcome: "bad-arguments", text: expect.stringContaining("arguments/to") });
  expect((await call(undefined)).outcome).toBe("bad-arguments");
  expect(run).not.toHaveBeenCalled();
  expect(await call({ to: "ann" })).toEqual({ outcome: "ok", text: "Sent to ann" });
  expect(inputSchema["~standard"].jsonSchema.input({ target: "draft-07" }).required).toEqual(["to"]);
});

test.each([
  ["no approver", {}],
  ["an approver that throws", { approve: fail }],
  ["an approver that answers nothing", { approve: () => {} }],
  ["an approver that answers nonsense", { approve: () => "yes" }],
  ["a store that throws", { approve: remember(), grants: { get: fail, set: fail } }],
  ["a judge that throws", { approve: remember(), risk: fail }],
  ["a judge that denies", { approve: remember(), risk: () => ({ decision: "deny", reason: "No.", fix: [] }) }],
])("with %s, the call is denied", async (_, options) => {
  const { call, run } = guarded({ risk: "write", ...options });
  expect(await call({ to: "ann" })).toEqual({ outcome: "denied", text: expect.stringMatching(/^<signal event=/) });
  expect(run).not.toHaveBeenCalled();
});

test("a remembered approval covers the same arguments of the same tool, until it expires", async () => {
  const options = { risk: "write", approve: remember(), grants: new Map() };
  const { call, records } = guarded(options);
  await call({ to: "ann", body: "hi" });
  await call({ body: "hi", to: "ann" });
  await call({ to: "bob", body: "hi" });
  expect(options.grants.get(records[0].fingerprint) - Date.now()).toBeCloseTo(300_000, -5);
  await guarded({ ...options, name: "fax" }).call({ to: "ann", body: "hi" });
  options.grants.set(records[0].fingerprint, Date.now() - 1);
  await call({ to: "ann", body: "hi" });
  expect(records.map(({ decider }) => decider)).toEqual(["approver", "grant", "approver", "approver"]);
  expect(options.approve).toHaveBeenCalledTimes(4);
});

test("a critical call asks every time", async () => {
  const { call, records } = guarded({ risk: "critical", approve: remember() });
  await call({ to: "ann" });
  await call({ to: "ann" });
  expect(records.map(({ decider }) => decider)).toEqual(["approver", "approver"]);
});

test("a call that overruns is aborted, and answered even if it never returns", async () => {
  let aborted: Promise<unknown>;
  const run = (_, { signal }) => {
    aborted = once(signal, "abort");
    return new Promise(() => {});
  };
  expect((await guarded({ run, timeoutSeconds: 0.01 }).call({ to: "ann" })).outcome).toBe("timed-out");
  await aborted;
});

test("a call that is cancelled while it waits does not run once it is approved", async () => {
  const cancel = new AbortController();
  const approve = () => {
    cancel.abort();
    return { decision: "once" };
  };
  const { call, run } = guarded({ risk: "write", approve });
  expect((await call({ to: "ann" }, { abortSignal: cancel.signal })).outcome).toBe("cancelled");
  await new Promise(setImmediate);
  expect(run).not.toHaveBeenCalled();
});

test("long output is cut between characters, and says so", async () => {
  const text = await guarded({ run: () => "😀".repeat(10), maxOutputChars: 5 }).execute({ to: "ann" });
  expect(text).toMatch(/^😀😀\n<signal event="output-cut">\n<cause>The output was cut after 4 of its 20/);
});

test("a failure is a signal, and so is a record that could not be kept", async () => {
  const { outcome, text } = await guarded({ run: fail, audit: fail }).call({ to: "ann" });
  expect(outcome).toBe("failed");
  expect(text).toMatch(/call-failed.*out of order.*audit-failed/s);
});

test("the record has no secrets, though the tool gets them", async () => {
  const args = { to: `ghp_${"a".repeat(20)}`, password: "hunter2" };
  const { call, run, records } = guarded();
  await call(args);
  expect(run.mock.calls[0][0]).toEqual(args);
  expect(records).toMatchObject([{ tool: "mail", outcome: "ok", risk: "read", decider: "policy" }]);
  expect(JSON.stringify(records)).not.toMatch(/ghp_|hunter2/);
});

test("a risk or a limit that makes no sense is refused at once", () => {
  expect(() => guarded({ risk: "low" })).toThrow("one of read, write");
  expect(() => guarded({ timeoutSeconds: 0 })).toThrow("above 0");
});
