// OpenCode keeps its conversations in a database, so the bridge writes a transcript from its events.
import { appendFileSync } from "node:fs";
import { join } from "node:path";
import { type Edit, FROM_MUSTER, type Moment, type Transcript } from "../transcript";
import type { OpenCodeServer } from "./server";
import { type Input, type Message, type Part, succeeded } from "./wire";

const sessionFile = (state: string): string => join(state, "session.jsonl");

export const transcript: Transcript = {
  file: async ({ state }) => sessionFile(state),
  read: (line) => line as ReturnType<Transcript["read"]>,
};

/** `spell` gives a call as the gate gets it. */
export function recordConversation(
  { events }: OpenCodeServer,
  session: string,
  state: string,
  spell: (tool: string, input: Input) => { tool: string; input: Input },
): void {
  const messages = new Map<string, Message>();
  /** An event comes at each change of a part or message. */
  const recorded = new Set<string>();

  function record(key: string, moment: Moment): void {
    if (recorded.has(key)) return;
    recorded.add(key);
    const line = { at: new Date().toISOString(), moments: [moment] };
    appendFileSync(sessionFile(state), `${JSON.stringify(line)}\n`, { mode: 0o600 });
  }

  events.on("message.updated", ({ info }) => {
    if (info.sessionID === session) messages.set(info.id, info);
  });

  events.on("message.part.updated", ({ part }) => {
    const message = messages.get(part.messageID);
    if (!message) return;
    if (part.type !== "tool") {
      const words = wordsOf(part, message);
      return words && record(part.id, words);
    }
    const { callID: id, state: call } = part;
    if (call.status === "pending") return;
    const { tool, input } = spell(part.tool, call.input);
    const delegate = tool === "task" ? String(input.subagent_type) : undefined;
    record(part.id, { kind: "call", id, tool, input, edits: editsOf(tool, input), delegate });
    if (call.status === "running") return;
    const ok = call.status === "completed" && succeeded(call.metadata);
    record(`${part.id}/result`, { kind: "result", id, text: call.output ?? call.error ?? "", ok });
  });

  events.on("session.status", ({ sessionID, status }) => {
    if (sessionID === session && status.type === "retry")
      record(`retry/${status.next}`, { kind: "error", text: status.message });
  });

  events.on("session.error", ({ sessionID, error }) => {
    if (sessionID !== session || !error) return;
    const isAborted = error.name === "MessageAbortedError";
    const text = isAborted ? "" : (error.data?.message ?? error.name);
    record(`error/${recorded.size}`, { kind: isAborted ? "interrupted" : "error", text });
  });
}

function wordsOf(part: Part, message: Message): Moment | undefined {
  if ((part.type !== "text" && part.type !== "reasoning") || !part.text.trim()) return undefined;
  const { text } = part;
  if (message.role === "user") {
    if (part.metadata?.muster) return { kind: "told", title: FROM_MUSTER, text };
    return part.synthetic ? { kind: "told", title: "From OpenCode", text } : { kind: "typed", text };
  }
  if (!part.time?.end) return undefined;
  if (part.type === "reasoning") return { kind: "thought", text };
  return { kind: message.summary ? "compacted" : "said", text };
}

function editsOf(tool: string, input: Input): Edit[] | undefined {
  if (tool === "write") return [{ before: "", after: String(input.content ?? "") }];
  if (tool === "edit") return [{ before: String(input.oldString ?? ""), after: String(input.newString ?? "") }];
  return tool === "apply_patch" ? [{ patch: String(input.patchText ?? "") }] : undefined;
}
