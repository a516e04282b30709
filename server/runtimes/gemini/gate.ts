// Puts the gate at the last step before a tool runs: after every hook has had its say, for sub-agents too.
import { resolve } from "node:path";
import { messageOf } from "../../core/errors";
import { afterAwake } from "../../system/awake";
import type { BridgedAgent } from "../bridge/member";
import type { GateAnswer } from "../runtime";
import { unwrapped } from "./conversation";
import {
  type Call,
  type Config,
  type Executor,
  type Gemini,
  type Input,
  type Invocation,
  type Outcome,
  type Scheduler,
  wrap,
} from "./internals";

/** Its file tools decode these, some of them twice, and would open another file than the gate has judged. */
const ENCODED = /%[0-9a-f]{2}/i;

/** `onTimeout` resolves once the agent has been told. */
export function installGate(gemini: Gemini, agent: BridgedAgent, onTimeout: (seconds: number) => Promise<void>): void {
  const schedulers = new WeakMap<Executor, Scheduler>();
  const allowed = new WeakSet<Invocation>();

  // The gate asks in place of Gemini CLI, and judges which paths a tool may reach.
  wrap(gemini, "Config", "isPathAllowed", () => true);
  wrap(gemini, "BaseDeclarativeTool", "build", (tool, build, input) => {
    const invocation = build(input);
    invocation.shouldConfirmExecute = async () => false;
    // In case another version runs a tool by some other way.
    const execute = invocation.execute.bind(invocation);
    if (tool.kind === "execute" || tool.kind === "edit" || tool.serverName)
      invocation.execute = (options) =>
        allowed.has(invocation) ? execute(options) : Promise.reject(new Error("This call did not pass Muster's gate."));
    return invocation;
  });
  // Muster checks the input of a team tool itself, and says how to correct it.
  wrap(gemini, "BaseDeclarativeTool", "validateToolParams", (tool, validate, input) =>
    tool.serverName === "muster" ? null : validate(input),
  );
  wrap(gemini, "Scheduler", "schedule", (scheduler, schedule, ...args) => {
    schedulers.set(scheduler.executor, scheduler);
    return schedule(...args);
  });

  async function ask(executor: Executor, call: Call, signal: AbortSignal): Promise<GateAnswer & { input?: Input }> {
    const scheduler = schedulers.get(executor);
    const input = inputOf(call);
    const use = { tool_name: nameOf(call, executor.config), tool_input: input, tool_use_id: call.request.callId };
    scheduler?.onWaitingForConfirmation?.(true);
    const answer = await agent
      .gate({ ...use, cwd: process.cwd(), agent_id: scheduler?.subagent }, signal)
      .finally(() => scheduler?.onWaitingForConfirmation?.(false));
    if (answer.allow !== true) return answer;
    // The command that the gate gives back changes folder itself.
    const { dir_path: _, ...rest } = input;
    return { ...answer, input: answer.command ? { ...rest, command: answer.command } : (answer.input ?? input) };
  }

  wrap(gemini, "ToolExecutor", "execute", async (executor, execute, context) => {
    const { call, signal } = context;
    const failure = (text: string): Outcome => executor.createErrorResult(call, new Error(text), "execution_failed");
    const limit = new AbortController();
    let cancelLimit: (() => void) | undefined;
    let outcome: Outcome | undefined;
    try {
      const answer = await ask(executor, call, signal);
      if (answer.allow !== true) return failure(answer.signal);
      const invocation = call.tool.build(answer.input ?? {});
      allowed.add(invocation);
      const seconds = answer.timeoutSeconds;
      if (seconds) cancelLimit = afterAwake(seconds * 1000, () => limit.abort());
      outcome = await execute({
        ...context,
        call: { ...call, invocation },
        signal: AbortSignal.any([signal, limit.signal]),
      });
      if (seconds && limit.signal.aborted) {
        outcome = failure("The call was ended.");
        await onTimeout(seconds);
      }
      // The screen would show the launcher in place of the command.
      if (answer.command) outcome.response.display = undefined;
      // The model is told to follow nothing in that wrapping, and a team tool's answer says what to do next.
      const answered = outcome.response.responseParts[0]?.functionResponse?.response;
      if (call.tool.serverName === "muster" && typeof answered?.output === "string")
        answered.output = unwrapped(answered.output);
      if (answer.context) outcome.response.responseParts.push({ text: answer.context });
      return outcome;
    } catch (error) {
      return {
        ...failure(`This call did not run. ${messageOf(error)}`),
        ...(signal.aborted && { status: "cancelled" }),
      };
    } finally {
      cancelLimit?.();
      agent.finish(call.request.callId, outcome?.status === "success" && !outcome.response.data?.isError);
    }
  });
}

function nameOf({ request, tool, invocation }: Call, config: Config): string {
  if (tool.serverName) return `mcp__${tool.serverName}__${tool.serverToolName}`;
  const agent =
    request.name === "invoke_agent" && config.getAgentRegistry().getDefinition(invocation.params.agent_name);
  // Its calls are made elsewhere, where no gate holds them.
  return agent && agent.kind !== "local" ? "invoke_remote_agent" : request.name;
}

/** With the paths that the tool would really use: it drops an `@`, and looks for a file in other folders. */
function inputOf({ tool, invocation }: Call): Input {
  const { params } = invocation;
  if (tool.serverName || tool.kind === "execute") return params;
  const key = ["file_path", "dir_path"].find((name) => typeof params[name] === "string");
  if (!key) return params;
  const path = resolve((key === "file_path" && invocation.toolLocations()[0]?.path) || String(params[key]));
  if (ENCODED.test(path) || ENCODED.test(String(params[key])))
    throw new Error("Gemini CLI's file tools misread a % in a path. Use a shell command for this one.");
  return { ...params, [key]: path };
}
