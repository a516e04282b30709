// Any function as a tool: its arguments checked, its calls approved and recorded, its time and output bounded.
import { signal } from "../context/signal";
import { messageOf } from "../core/errors";
import { Risk } from "../core/model/call";
import { mask, maskAll, secretValues } from "../policy/secrets";
import { decide } from "./tool-approval";
import { checkArgs, describing, fingerprintOf } from "./tool-input";
import type { AuditRecord, GrantStore, GuardedTool, ToolOptions } from "./tool-types";

type Ending = Pick<AuditRecord, "outcome" | "text">;
type Facts = Pick<AuditRecord, "args" | "fingerprint" | "risk" | "decider">;
type Tool<Args> = ToolOptions<Args> & { grants: GrantStore; timeoutSeconds: number; maxOutputChars: number };

/** A timer that is set for longer fires at once. */
const MAX_TIMER_MS = 2 ** 31 - 1;

export function guardTool<Args = Record<string, unknown>>(options: ToolOptions<Args>): GuardedTool {
  const { name, description, input, risk, grants = new Map(), timeoutSeconds = 60, maxOutputChars = 20_000 } = options;
  if (typeof risk !== "function" && !Risk.options.includes(risk))
    throw new TypeError(`The risk of ${name} must be a function, or one of ${Risk.options.join(", ")}.`);
  if (!(timeoutSeconds > 0 && maxOutputChars > 0))
    throw new RangeError(`The timeoutSeconds and maxOutputChars of ${name} must be above 0.`);
  const tool = { ...options, grants, timeoutSeconds, maxOutputChars };
  const call: GuardedTool["call"] = (args, { abortSignal = new AbortController().signal } = {}) =>
    recorded(tool, args, abortSignal);
  return {
    description,
    inputSchema: describing(name, input),
    call,
    execute: async (args, how) => (await call(args, how)).text,
  };
}

async function recorded<Args>(tool: Tool<Args>, given: unknown, cancel: AbortSignal): Promise<Ending> {
  const started = new Date();
  const facts: Facts = { args: null, fingerprint: null, risk: null, decider: null };
  const known = secretValues(process.env);
  const { outcome, text } = await unlessAborted(cancel, () => attempt(tool, given, cancel, facts)).catch(
    (error: unknown): Ending => {
      if (cancel.aborted)
        return { outcome: "cancelled", text: signal("call-cancelled", "The call was cancelled.", [MAY_HAVE_RUN]) };
      const cause = mask(messageOf(error), known).slice(0, tool.maxOutputChars);
      return { outcome: "failed", text: signal("call-failed", `${tool.name} failed: ${cause}`, [MAY_HAVE_RUN, RETRY]) };
    },
  );
  try {
    await tool.audit?.({
      ...facts,
      tool: tool.name,
      args: maskAll(facts.args, known),
      outcome,
      text: mask(text, known),
      at: started.toISOString(),
      ms: Date.now() - started.getTime(),
    });
    return { outcome, text };
  } catch {
    const steps = ["Tell the user. Do not repeat the call for this reason."];
    return { outcome, text: `${text}\n${signal("audit-failed", "This call could not be recorded.", steps)}` };
  }
}

const MAY_HAVE_RUN = "Find out whether it had any effect before you repeat it.";
const RETRY = "Put the cause right, or go on without it.";

/** Fills in `facts` as far as it gets. */
async function attempt<Args>(tool: Tool<Args>, given: unknown, cancel: AbortSignal, facts: Facts): Promise<Ending> {
  // Copies, so that what runs is what was fingerprinted, and what is recorded is what was given.
  const json = JSON.stringify(given) ?? "null";
  facts.args = JSON.parse(json);
  const fingerprint = fingerprintOf(tool.name, facts.args);
  facts.fingerprint = fingerprint;
  const checked = await checkArgs(tool.input, JSON.parse(json));
  if ("faults" in checked) {
    const cause = `${tool.name} did not run: ${checked.faults.slice(0, 2000)}`;
    return { outcome: "bad-arguments", text: signal("bad-arguments", cause, ["Correct them, and call it again."]) };
  }
  const { args } = checked;
  const { refusal, ...decided } = await decide(tool, tool.grants, {
    tool: tool.name,
    args,
    fingerprint,
    signal: cancel,
  });
  Object.assign(facts, decided);
  return refusal === null ? inTime(tool, args, cancel) : { outcome: "denied", text: refusal };
}

async function inTime<Args>(tool: Tool<Args>, args: Args, cancel: AbortSignal): Promise<Ending> {
  const late = new AbortController();
  const timer = setTimeout(
    () => late.abort(new DOMException("The call timed out.", "TimeoutError")),
    Math.min(tool.timeoutSeconds * 1000, MAX_TIMER_MS),
  );
  const either = AbortSignal.any([cancel, late.signal]);
  try {
    const output = await unlessAborted(either, async () => tool.run(args, { signal: either }));
    const text = typeof output === "string" ? output : (JSON.stringify(output) ?? "Done.");
    return { outcome: "ok", text: bounded(text, tool.maxOutputChars) };
  } catch (error) {
    if (!late.signal.aborted) throw error;
    const cause = `${tool.name} was given up after ${tool.timeoutSeconds} s.`;
    const steps = [MAY_HAVE_RUN, "Do a smaller part of the work in one call."];
    return { outcome: "timed-out", text: signal("call-timed-out", cause, steps) };
  } finally {
    clearTimeout(timer);
  }
}

/** Settles on an abort even if `work` pays it no heed. */
function unlessAborted<Value>(abort: AbortSignal, work: () => Promise<Value>): Promise<Value> {
  return new Promise((resolve, reject) => {
    abort.throwIfAborted();
    const stop = (): void => reject(abort.reason);
    abort.addEventListener("abort", stop, { once: true });
    work()
      .then(resolve, reject)
      .finally(() => abort.removeEventListener("abort", stop));
  });
}

function bounded(text: string, limit: number): string {
  if (text.length <= limit) return text;
  // Providers refuse half of a surrogate pair.
  const kept = text.slice(0, limit).replace(/[\uD800-\uDBFF]$/, "");
  const cause = `The output was cut after ${kept.length} of its ${text.length} characters. The rest was not kept.`;
  return `${kept}\n${signal("output-cut", cause, ["If you need the rest, ask for a smaller part of it."])}`;
}
