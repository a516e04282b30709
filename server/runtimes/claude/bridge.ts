// Runs in a seat's terminal: starts Claude Code there, and stands between its hooks and Muster.
import { exec } from "node:child_process";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { connectSeat, readSeatFile } from "../bridge/connection";
import { type HookAnswer, listen } from "../bridge/listener";
import { approval, bridgedAgent, denial, sessionContext, type ToolUse, takeTerminal } from "../bridge/member";
import { refusalOf } from "../bridge/refusal";
import { claudeInbox, fitToHook, MAX_TEXT } from "./inbox";
import { claudeArguments, ownStatusLine } from "./settings";
import { isInterruption } from "./transcript";
import { type StatusLineInput, trackUsage } from "./usage";

type HookEvent = Partial<ToolUse> & {
  hook_event_name: string;
  session_id: string;
  transcript_path: string;
  model?: string;
  prompt?: string;
  error?: string;
  last_assistant_message?: string;
  notification_type?: string;
  message?: string;
  source?: string;
  background_tasks?: { type: string; status: string }[];
};

const TRANSCRIPT_MS = 250;
/** A background command may be a server, which never ends. After this long the agent counts as idle all the same. */
const BACKGROUND_MS = 30 * 60_000;

const seat = readSeatFile();
const sessionFile = join(seat.state, "session.json");
const earlier: { id: string; transcript: string } | null = existsSync(sessionFile)
  ? JSON.parse(readFileSync(sessionFile, "utf8"))
  : null;
const resume = earlier && existsSync(earlier.transcript) ? earlier.id : null;
const muster = connectSeat(seat);
const agent = bridgedAgent(muster);
const inbox = claudeInbox();
const usage = trackUsage(muster, resume !== null);
let hasStarted = false;
/** Counts signs of work, so that the end of a turn is not reported after the start of the next. */
let beats = 0;
let promptedAt = 0;
let waiting: NodeJS.Timeout | undefined;

async function gate(use: ToolUse, gone: AbortSignal): Promise<HookAnswer> {
  beats++;
  readTranscript();
  const answer = await agent.gate(use, gone);
  if (!answer.allow) return { stdout: JSON.stringify(denial(answer.signal)) };
  const rewritten = answer.command ? { ...use.tool_input, command: answer.command } : answer.input;
  const additionalContext = answer.context && fitToHook(answer.context);
  return {
    stdout: JSON.stringify(approval({ permissionDecision: "allow", updatedInput: rewritten, additionalContext })),
  };
}

let blockedBy: string | null = null;

function readTranscript(): void {
  for (const entry of usage.read()) {
    if (entry.type === "queue-operation") inbox.queued(String(entry.content));
    if (entry.type === "system" && /blocked by hook/i.test(String(entry.content))) blockedBy = String(entry.content);
    if (entry.type === "attachment") inbox.submitted(JSON.stringify(entry));
    if (isInterruption(entry) && Date.parse(entry.timestamp ?? "") >= promptedAt) agent.become({ type: "interrupted" });
  }
  // Muster's own hook can tell of a prompt after the transcript says that another hook blocked it, and would undo that.
  if (blockedBy === null || !agent.isWorking()) return;
  agent.become({ type: "blocked", text: blockedBy });
  blockedBy = null;
}

/** The kickoff waits for this. It comes through a hook too, so an agent whose hooks are off is never given work. */
async function start({ model }: HookEvent): Promise<void> {
  hasStarted = true;
  await listener.toolsListed;
  agent.become({ type: "ready", model: model ?? null });
  await agent.deliver(MAX_TEXT, inbox.hand);
}

async function endTurn(event: HookEvent): Promise<void> {
  const at = beats;
  // The transcript is written a moment after the hook is called.
  await delay(TRANSCRIPT_MS);
  readTranscript();
  await usage.priced();
  const running = (event.background_tasks ?? []).filter(({ status }) => status === "running");
  if (at !== beats || running.some(({ type }) => type === "subagent")) return;
  if (event.hook_event_name !== "Stop")
    return agent.become(refusalOf(`${event.last_assistant_message} (${event.error})`, usage.resetsAt()));
  agent.become({ type: "idle", said: event.last_assistant_message ?? undefined, awaitsCommand: running.length > 0 });
  clearTimeout(waiting);
  if (running.length > 0) waiting = setTimeout(() => at === beats && agent.become({ type: "idle" }), BACKGROUND_MS);
}

async function onEvent(event: HookEvent): Promise<HookAnswer> {
  switch (event.hook_event_name) {
    case "SessionStart":
      writeFileSync(sessionFile, JSON.stringify({ id: event.session_id, transcript: event.transcript_path }));
      usage.open(event.transcript_path);
      if (!hasStarted) void start(event);
      if (event.source === "compact" && !event.agent_id)
        return { stdout: JSON.stringify(sessionContext(fitToHook(await muster.compacted()))) };
      break;
    case "UserPromptSubmit":
      beats++;
      promptedAt = Date.now();
      agent.become({ type: "working" });
      inbox.submitted(event.prompt ?? "");
      break;
    case "PostToolUse":
    case "PostToolUseFailure":
      agent.finish(event.tool_use_id ?? "", event.hook_event_name === "PostToolUse");
      break;
    case "PermissionRequest":
      // Only a call that the gate has allowed gets this far.
      return {
        stdout: JSON.stringify({
          hookSpecificOutput: { hookEventName: "PermissionRequest", decision: { behavior: "allow" } },
        }),
      };
    case "ConfigChange":
      // The agent can write these files, and a hook in them would run outside the sandbox.
      return event.source === "project_settings" || event.source === "local_settings" ? { code: 2 } : {};
    case "Notification":
      if (/permission_prompt|elicitation_dialog/.test(event.notification_type ?? ""))
        agent.become({ type: "dialog", text: event.message ?? "" });
      // Esc before the model has answered leaves no other trace.
      if (event.notification_type === "idle_prompt" && agent.isWorking()) agent.become({ type: "interrupted" });
      break;
    default:
      void endTurn(event);
  }
  return {};
}

function statusLine(status: StatusLineInput): Promise<HookAnswer> {
  usage.take(status);
  const own = ownStatusLine();
  return new Promise((resolve) => {
    if (!own) return resolve({});
    const child = exec(own, { timeout: 5000 }, (_error, stdout) => resolve({ stdout }));
    child.stdin?.on("error", () => {}).end(JSON.stringify(status));
  });
}

const listener = await listen(seat, muster, {
  gate: (input, gone) => gate(input as ToolUse, gone),
  event: (input) => onEvent(input as HookEvent),
  wait: (_input, gone) => inbox.wait(gone),
  status: (input) => statusLine(input as StatusLineInput),
});
setInterval(readTranscript, TRANSCRIPT_MS);
takeTerminal("claude", claudeArguments(seat, listener, resume));
