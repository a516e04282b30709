// Reading Gemini CLI's transcript as a conversation.
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { type Edit, FROM_MUSTER, type Moment, type Transcript } from "../transcript";
import type { Input, Part } from "./internals";

type Line = {
  type?: string;
  timestamp: string;
  content?: string | Part[];
  thoughts?: { subject: string; description: string }[];
  toolCalls?: { id: string; name: string; args: Input; status: string }[];
  fromCompaction?: boolean;
};

export const transcript: Transcript = {
  file: ({ state }) =>
    readFile(join(state, "session.json"), "utf8")
      .then((text) => String(JSON.parse(text).transcript))
      .catch(() => null),
  read: (line) => ({ at: (line as Line).timestamp, moments: momentsOf(line as Line) }),
};

function momentsOf({ type, content = "", thoughts = [], toolCalls, fromCompaction }: Line): Moment[] {
  const parts = typeof content === "string" ? [{ text: content }] : content;
  const text = parts.map((part) => part.text ?? "").join("");
  if (fromCompaction) return text.includes("<state_snapshot>") ? [{ kind: "compacted", text }] : [];
  if (type === "user") return parts.flatMap(promptOf);
  if (type === "error") return [{ kind: "error", text }];
  if (type === "info")
    return /^(Request cancelled|User cancelled)/.test(text) ? [{ kind: "interrupted", text: "" }] : [];
  // What the program itself puts into the model's mouth is a list of parts.
  if (type !== "gemini" || typeof content !== "string") return [];
  // An answer is recorded once with its words, again with its calls, and again when they have ended.
  if (toolCalls) return toolCalls.filter(({ status }) => status === "scheduled").map(callOf);
  const thought = thoughts.map(({ subject, description }) => `${subject}\n${description}`.trim()).join("\n\n");
  return [
    ...(thought ? [{ kind: "thought", text: thought } as const] : []),
    ...(text ? [{ kind: "said", text } as const] : []),
  ];
}

function callOf({ id, name, args: input }: NonNullable<Line["toolCalls"]>[number]): Moment {
  const tool = name.replace(/^mcp_([^_]+)_/, "mcp__$1__");
  const delegate = tool === "invoke_agent" ? String(input.agent_name) : undefined;
  return { kind: "call", id, tool, input, edits: editsOf(tool, input), delegate };
}

function editsOf(tool: string, { content = "", old_string = "", new_string = "" }: Input): Edit[] | undefined {
  if (tool === "write_file") return [{ before: "", after: String(content) }];
  return tool === "replace" ? [{ before: String(old_string), after: String(new_string) }] : undefined;
}

function promptOf({ text, functionResponse }: Part): Moment[] {
  if (functionResponse) {
    const { output, error } = functionResponse.response ?? {};
    const result = unwrapped(String(error ?? output ?? "")).replace(/^Output: |\nProcess Group PGID: \d+$/g, "");
    const ok = error === undefined && !/\nExit Code: \d+$/.test(result);
    return [{ kind: "result", id: functionResponse.id ?? "", text: result, ok }];
  }
  if (!text || text.startsWith("<session_context>")) return [];
  if (text.startsWith("<hook_context>")) return [{ kind: "told", title: "From a hook", text }];
  if (text.startsWith("[System: ")) return [{ kind: "told", title: "From Gemini CLI", text }];
  if (/^<[a-z-]+[ >]/.test(text)) return [{ kind: "told", title: FROM_MUSTER, text }];
  const steering = /^User steering update:\n<user_input>(.*)<\/user_input>/s.exec(text)?.[1];
  return [{ kind: "typed", text: steering?.trim() ?? text }];
}

/** A tool's output without the element in which the program hands it to the model. */
export function unwrapped(output: string): string {
  return output.replace(/^<untrusted_context[^>]*>\n|\n<\/untrusted_context>$/g, "");
}
