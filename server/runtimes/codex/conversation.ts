// Reading Codex's rollout file. Its record of a command that ran holds the launcher, so only the result is taken from that.
import { readdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import { type Content, type Edit, FROM_MUSTER, type Moment, type Transcript, textOf } from "../transcript";

type FileChange = { type: string; content?: string; unified_diff?: string };

type Item = { id: string; status?: string } & (
  | { type: "UserMessage" | "AgentMessage"; content: Content }
  | { type: "CommandExecution"; aggregated_output?: string }
  | { type: "FileChange"; changes: Record<string, FileChange>; stdout?: string; stderr?: string }
  | {
      type: "McpToolCall";
      server: string;
      tool: string;
      arguments?: Record<string, unknown>;
      result?: { content: Content; isError?: boolean };
      error?: { message: string };
    }
);

type Payload =
  | { type: "item_completed"; item: Item }
  | { type: "function_call"; call_id: string; name: string; namespace?: string; arguments: string }
  | { type: "custom_tool_call"; call_id: string; name: string; input: string }
  | { type: "function_call_output" | "custom_tool_call_output"; call_id: string; output: Content }
  | { type: "reasoning"; summary: Content }
  | { type: "agent_message"; author?: string; content?: Content }
  | { type: "task_complete"; error?: { message: string } }
  | { type: "turn_aborted" };

type Line = { timestamp: string; type: string; payload: Payload & { message?: string } };

const DAY_MS = 86_400_000;

export const transcript: Transcript = {
  async file({ state, env }) {
    const thread = await readFile(join(state, "thread"), "utf8").catch(() => "");
    // A thread's id starts with the time at which it began, and its folder is that day in some time zone.
    const began = Number.parseInt(thread.replace("-", "").slice(0, 12), 16);
    for (const time of began ? [began, began - DAY_MS, began + DAY_MS] : []) {
      const day = new Date(time).toISOString().slice(0, 10).split("-");
      const folder = join(env.CODEX_HOME ?? join(env.HOME ?? "", ".codex"), "sessions", ...day);
      const name = (await readdir(folder).catch(() => [])).find((each) => each.endsWith(`${thread}.jsonl`));
      if (name) return join(folder, name);
    }
    return null;
  },
  read: (line) => ({ at: (line as Line).timestamp, moments: momentsOf(line as Line) }),
};

function momentsOf({ type, payload }: Line): Moment[] {
  if (type === "compacted") return [{ kind: "compacted", text: payload.message ?? "" }];
  switch (payload.type) {
    case "item_completed":
      return itemOf(payload.item);
    case "function_call": {
      const { call_id: id, name, namespace } = payload;
      const input = JSON.parse(payload.arguments || "{}");
      if (name === "exec_command") return [{ kind: "call", id, tool: "Bash", input: { command: input.cmd } }];
      const tool = namespace?.startsWith("mcp__") ? `${namespace}__${name}` : name;
      return [
        { kind: "call", id, tool, input, delegate: name === "spawn_agent" ? (input.task_name ?? name) : undefined },
      ];
    }
    case "custom_tool_call": {
      const { call_id: id, name: tool, input: text } = payload;
      if (tool !== "apply_patch") return [{ kind: "script", id, text }];
      return [{ kind: "call", id, tool, input: { command: text, cwd: "." }, edits: [{ patch: text }] }];
    }
    case "function_call_output":
    case "custom_tool_call_output":
      return [{ kind: "result", id: payload.call_id, text: textOf(payload.output), ok: null }];
    case "reasoning":
      return [{ kind: "thought", text: textOf(payload.summary) }];
    case "agent_message":
      return [{ kind: "told", title: `From the sub-agent ${payload.author}`, text: textOf(payload.content) }];
    case "task_complete":
      return payload.error ? [{ kind: "error", text: payload.error.message }] : [];
    case "turn_aborted":
      return [{ kind: "interrupted", text: "" }];
    default:
      return [];
  }
}

/** A script's own calls are recorded only here, once they are over. */
function itemOf(item: Item): Moment[] {
  const { id } = item;
  const ok = item.status === "completed";
  switch (item.type) {
    case "UserMessage": {
      const text = textOf(item.content);
      const isMusters = /^<(kickoff|review|message|signal|context)[ >]/.test(text);
      return [isMusters ? { kind: "told", title: FROM_MUSTER, text } : { kind: "typed", text }];
    }
    case "AgentMessage":
      return [{ kind: "said", text: textOf(item.content) }];
    case "CommandExecution":
      return [{ kind: "result", id, text: item.aggregated_output ?? "", ok }];
    case "FileChange":
      return [
        { kind: "call", id, tool: "apply_patch", input: {}, edits: editsOf(item.changes) },
        { kind: "result", id, text: `${item.stdout ?? ""}${item.stderr ?? ""}`, ok },
      ];
    case "McpToolCall":
      return [
        { kind: "call", id, tool: `mcp__${item.server}__${item.tool}`, input: item.arguments ?? {} },
        {
          kind: "result",
          id,
          text: item.error?.message ?? textOf(item.result?.content),
          ok: ok && !item.result?.isError,
        },
      ];
    default:
      return [];
  }
}

function editsOf(changes: Record<string, FileChange>): Edit[] {
  const files = Object.entries(changes);
  return files.flatMap(([path, { type, content = "", unified_diff: patch = "" }]): Edit[] => [
    ...(files.length > 1 ? [{ patch: `@@ ${path}` }] : []),
    type === "update" ? { patch } : type === "add" ? { before: "", after: content } : { before: content, after: "" },
  ]);
}
