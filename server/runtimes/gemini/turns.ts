// Follows Gemini CLI's turns: reports the agent's state, and adds deliveries and the briefing after a compaction.
import { readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setImmediate as nextTick } from "node:timers/promises";
import { messageOf } from "../../core/errors";
import { plain } from "../../core/text";
import type { SeatConnection } from "../bridge/connection";
import type { BridgedAgent } from "../bridge/member";
import { refusalOf } from "../bridge/refusal";
import type { SeatReport } from "../runtime";
import { followCompactions } from "./compaction";
import type { GeminiInbox } from "./inbox";
import { type Gemini, type Message, type Part, type StreamEvent, wrap } from "./internals";

/** So much of a delivery is shown in the terminal. */
const SHOWN = 2000;

type Side = {
  muster: SeatConnection;
  agent: BridgedAgent;
  inbox: GeminiInbox;
  sessionFile: string;
  takeRefusal(): string | undefined;
};

const partsOf = (message: Message): Part[] =>
  [message].flat().map((part) => (typeof part === "string" ? { text: part } : part));

/** Gives the function that tells whether the model or a tool is at work. */
export function followTurns(gemini: Gemini, { muster, agent, inbox, sessionFile, takeRefusal }: Side): () => boolean {
  let isStreaming = false;
  let batches = 0;
  const takeBriefing = followCompactions(gemini, muster);

  function end(report: SeatReport): void {
    agent.become(report);
    // A waiting batch would start the next turn at once. After an error or Esc, Muster decides when that is.
    if (report.type !== "idle") inbox.giveBack();
  }
  const interrupted = (): void => void (agent.isWorking() && end({ type: "interrupted" }));

  /** What an event means for the state, if the turn ends with it. */
  function endingOf(event: StreamEvent): SeatReport | undefined {
    const value = event.value as { error: { message: string }; message: string; reason: string };
    switch (event.type) {
      case "error":
        // The terminal and the transcript then show the provider's words too.
        value.error.message = takeRefusal() ?? value.error.message;
        return refusalOf(value.error.message);
      case "invalid_stream":
        return /malformed/.test(value.message) ? refusalOf(value.message) : undefined;
      case "context_window_will_overflow":
        return { type: "refused", kind: "window", error: "The conversation does not fit the model's context window." };
      case "max_session_turns":
        return { type: "refused", kind: "other", error: "Gemini CLI has reached its setting model.maxSessionTurns." };
      case "agent_execution_blocked":
      case "agent_execution_stopped":
        return { type: "blocked", text: value.reason };
      default:
        return undefined;
    }
  }

  wrap(gemini, "GeminiClient", "sendMessageStream", async function* (_, send, message, signal, ...rest) {
    // It calls itself when a hook tells it to go on.
    if (isStreaming) return yield* send(message, signal, ...rest);
    const parts = inbox.fill(partsOf(message));
    if (parts.length === 0) return undefined;
    const [promptId, turns, typed] = rest;
    let ending: SeatReport | undefined;
    let said = "";
    let hasCalls = false;
    let hasAnswered = false;
    isStreaming = true;
    agent.become({ type: "working" });
    signal.addEventListener("abort", interrupted);
    try {
      for await (const event of send(parts, signal, promptId, turns, typeof typed === "string" ? typed : undefined)) {
        if (event.type === "retry") [said, hasCalls] = ["", false];
        if (event.type === "content") said += event.value;
        hasCalls ||= event.type === "tool_call_request";
        hasAnswered ||= event.type === "finished";
        const meant = endingOf(event);
        // A hook that speaks after the answer has kept nothing from the model.
        if (meant && !(meant.type === "blocked" && hasAnswered)) ending = meant;
        yield event;
      }
    } catch (error) {
      ending = refusalOf(takeRefusal() ?? messageOf(error));
      throw error;
    } finally {
      removeErrorReports();
      // Muster takes back the last delivery that was confirmed when it hears that a hook blocked it.
      if (ending?.type === "blocked" && inbox.confirm(parts)) await nextTick();
      if (!signal.aborted && (ending || !hasCalls)) end(ending ?? { type: "idle", said });
      isStreaming = false;
    }
    return undefined;
  });

  wrap(gemini, "Scheduler", "schedule", async (scheduler, schedule, ...args) => {
    batches++;
    const outcomes = await schedule(...args).finally(() => batches--);
    const isStopped = outcomes.some(({ response }) => response.errorType === "stop_execution");
    if (isStopped && !scheduler.subagent) agent.become({ type: "idle" });
    return outcomes;
  });

  wrap(gemini, "GeminiChat", "sendMessageStream", async (chat, send, model, message, id, signal, asker, ...rest) => {
    if (asker !== "main") return send(model, message, id, signal, asker, ...rest);
    const parts = [...partsOf(message), ...takeBriefing()];
    // When this resolves, the message is in the conversation and in the transcript.
    const stream = await send(model, parts, id, signal, asker, ...rest);
    const recording = chat.getChatRecordingService();
    writeFileSync(
      sessionFile,
      JSON.stringify({ id: recording.sessionId, transcript: recording.getConversationFilePath() }),
    );
    const delivered = inbox.confirm(parts);
    if (delivered) gemini.coreEvents.emitFeedback("info", plain(delivered.slice(0, SHOWN)));
    return stream;
  });
  // After an error it would forget the last message, and after Esc all since the last prompt, deliveries included.
  wrap(gemini, "AgentChatHistory", "rollback", () => {});

  return () => isStreaming || batches > 0;
}

/** With each error, it writes the whole conversation to the seat's temporary folder, where a private run must keep no words. */
function removeErrorReports(): void {
  for (const name of readdirSync(tmpdir()))
    if (name.startsWith("gemini-client-error-")) rmSync(join(tmpdir(), name), { force: true, recursive: true });
}
