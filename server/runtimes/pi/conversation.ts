// Reading Pi's session file.
import { join } from "node:path";
import { type Content, type Edit, FROM_MUSTER, type Moment, type Transcript, textOf } from "../transcript";

type Replacement = { oldText?: string; newText?: string };
type Input = Replacement & { content?: string; edits?: Replacement[] };
type Block = { type: string; text: string; thinking: string; id: string; name: string; arguments: Input };

type Message =
  | { role: "user"; content: Content }
  | { role: "assistant"; content: Block[]; stopReason: string; errorMessage?: string }
  | { role: "toolResult"; toolCallId: string; content: Content; isError: boolean }
  | { role: "bashExecution"; command: string };

type Line = { timestamp: string } & (
  | { type: "message"; message: Message }
  | { type: "custom_message"; customType: string; content: Content }
  | { type: "compaction"; summary: string }
);

export const sessionFile = (state: string): string => join(state, "session.jsonl");

export const transcript: Transcript = {
  file: async ({ state }) => sessionFile(state),
  read: (line) => ({ at: (line as Line).timestamp, moments: momentsOf(line as Line) }),
};

function momentsOf(line: Line): Moment[] {
  if (line.type === "compaction") return [{ kind: "compacted", text: line.summary }];
  if (line.type === "custom_message") {
    const title = line.customType.startsWith("muster") ? FROM_MUSTER : `From the extension ${line.customType}`;
    return [{ kind: "told", title, text: textOf(line.content) }];
  }
  if (line.type !== "message") return [];
  const { message } = line;
  switch (message.role) {
    case "user":
      return [{ kind: "typed", text: textOf(message.content) }];
    case "bashExecution":
      return [{ kind: "typed", text: `!${message.command}` }];
    case "toolResult":
      return [{ kind: "result", id: message.toolCallId, text: textOf(message.content), ok: !message.isError }];
    case "assistant": {
      const moments = message.content.flatMap(blockOf);
      if (message.stopReason === "aborted") return [...moments, { kind: "interrupted", text: "" }];
      return message.stopReason === "error"
        ? [...moments, { kind: "error", text: message.errorMessage ?? "" }]
        : moments;
    }
    default:
      return [];
  }
}

function blockOf({ type, text, thinking, id, name, arguments: input }: Block): Moment[] {
  if (type === "text") return [{ kind: "said", text }];
  if (type === "thinking") return [{ kind: "thought", text: thinking }];
  return type === "toolCall" ? [{ kind: "call", id, tool: name, input, edits: editsOf(name, input) }] : [];
}

function editsOf(tool: string, input: Input): Edit[] | undefined {
  if (tool === "write") return [{ before: "", after: String(input.content ?? "") }];
  if (tool !== "edit") return undefined;
  const edits = Array.isArray(input.edits) ? input.edits : [input];
  return edits.map(({ oldText = "", newText = "" }) => ({ before: oldText, after: newText }));
}
