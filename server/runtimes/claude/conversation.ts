// Reading Claude Code's transcript as a conversation.
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { type Content, type Edit, FROM_MUSTER, type Moment, type Transcript, textOf } from "../transcript";

type Replacement = { old_string?: string; new_string?: string };
type Input = Replacement & { content?: string; edits?: Replacement[]; description?: string; subagent_type?: string };

type Block =
  | { type: "text"; text: string }
  | { type: "thinking"; thinking: string }
  | { type: "tool_use"; id: string; name: string; input: Input }
  | { type: "tool_result"; tool_use_id: string; content?: Content; is_error?: boolean };

type Line = {
  type: string;
  timestamp: string;
  isMeta?: boolean;
  isSidechain?: boolean;
  isCompactSummary?: boolean;
  isApiErrorMessage?: boolean;
  message?: { content: string | Block[] };
  attachment?: { type: string; prompt?: Content; content?: string[] };
};

export const transcript: Transcript = {
  file: ({ state }) =>
    readFile(join(state, "session.json"), "utf8")
      .then((text) => String(JSON.parse(text).transcript))
      .catch(() => null),
  read: (line) => ({ at: (line as Line).timestamp, moments: momentsOf(line as Line) }),
};

function momentsOf({ type, message, attachment, ...line }: Line): Moment[] {
  if (line.isMeta || line.isSidechain) return [];
  // What reaches a busy agent is attached to its current turn.
  if (attachment?.type === "queued_command") return promptOf(textOf(attachment.prompt));
  if (attachment?.type === "hook_additional_context") {
    const text = attachment.content?.join("\n") ?? "";
    return [{ kind: "told", title: /^<(signal|context)\b/.test(text) ? FROM_MUSTER : "From a hook", text }];
  }
  if (!message || (type !== "user" && type !== "assistant")) return [];
  const { content } = message;
  if (line.isCompactSummary) return [{ kind: "compacted", text: textOf(content) }];
  if (line.isApiErrorMessage) return [{ kind: "error", text: textOf(content) }];
  const blocks: Block[] = typeof content === "string" ? [{ type: "text", text: content }] : content;
  return blocks.flatMap((block): Moment[] => {
    switch (block.type) {
      case "text":
        return type === "user" ? promptOf(block.text) : [{ kind: "said", text: block.text }];
      case "thinking":
        return [{ kind: "thought", text: block.thinking }];
      case "tool_use": {
        const { id, name: tool, input } = block;
        const delegate = /^(Agent|Task)$/.test(tool) ? (input.description ?? input.subagent_type ?? tool) : undefined;
        return [{ kind: "call", id, tool, input, edits: editsOf(tool, input), delegate }];
      }
      case "tool_result":
        return [{ kind: "result", id: block.tool_use_id, text: textOf(block.content), ok: !block.is_error }];
      default:
        return [];
    }
  });
}

/** Claude Code records much as the user's words that no person typed. */
function promptOf(text: string): Moment[] {
  const inside = (tag: string): string | undefined => new RegExp(`<${tag}>(.*?)</${tag}>`, "s").exec(text)?.[1];
  if (text.startsWith("[Request interrupted by user")) return [{ kind: "interrupted", text: "" }];
  if (text.startsWith("<task-notification>")) {
    const title = inside("summary") ?? "From Claude Code";
    return [{ kind: "told", title, text: title === FROM_MUSTER ? text : (inside("result") ?? text) }];
  }
  if (/^<command-(name|message)>/.test(text))
    return [{ kind: "typed", text: `${inside("command-name")} ${inside("command-args") ?? ""}`.trim() }];
  if (text.startsWith("<bash-input>")) return [{ kind: "typed", text: `!${inside("bash-input")}` }];
  return /^<(local-command|bash-std|system-reminder)/.test(text) ? [] : [{ kind: "typed", text }];
}

function editsOf(tool: string, input: Input): Edit[] | undefined {
  if (tool === "Write") return [{ before: "", after: String(input.content ?? "") }];
  if (tool !== "Edit" && tool !== "MultiEdit") return undefined;
  return (input.edits ?? [input]).map(({ old_string = "", new_string = "" }) => ({
    before: old_string,
    after: new_string,
  }));
}
