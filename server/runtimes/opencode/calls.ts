// What OpenCode's tool calls mean.
import { resolve } from "node:path";
import type { Action } from "../../core/model/call";
import { patchedFiles } from "../../core/model/patch";
import { isTeamTool } from "../../core/model/tools";
import { shellQuote } from "../../core/text";
import type { Input } from "./wire";

/** These act only within the conversation. What a sub-agent or a script goes on to do passes the gate call by call. */
const INWARD = /^(task|todowrite|skill|invalid|execute|list_mcp_resource(s|_templates))$/;
/** The argument in which each file tool has its path. */
const PATH_KEYS = new Map([
  ...["read", "write", "edit"].map((tool) => [tool, "filePath"] as const),
  ...["glob", "grep"].map((tool) => [tool, "path"] as const),
]);
/** Unlike Codex, OpenCode takes no indented line for a header. */
const PATCH_HEADER = /(?<=^|\n)(\*\*\* (?:Add File|Update File|Delete File|Move to):)([^\n]*)/g;

export function action(tool: string, input: Input): Action {
  const { command, workdir, patchText } = input;
  const other: Action = { kind: "other", tool, input };
  if (isTeamTool(tool) || INWARD.test(tool)) return { kind: "team", tool };
  if (tool === "bash" && typeof command === "string")
    return { kind: "shell", command: workdir ? `cd ${shellQuote(String(workdir))} && ${command}` : command };
  if (tool === "apply_patch" && typeof patchText === "string") {
    const {
      written: [path, ...also],
      deleted: deletes,
    } = patchedFiles(patchText);
    return path ? { kind: "write", path, content: patchText, also, deletes } : other;
  }
  const key = PATH_KEYS.get(tool);
  const path = key && (input[key] ?? ".");
  if (typeof path !== "string") return other;
  if (tool === "write") return { kind: "write", path, content: String(input.content) };
  if (tool === "edit") return { kind: "write", path, content: JSON.stringify(input, null, 2) };
  return { kind: "read", path, ...(tool === "grep" && { recursive: true }) };
}

export function withPaths(tool: string, input: Input, move: (path: string) => string): Input {
  if (tool === "apply_patch" && typeof input.patchText === "string") {
    const moved = (_header: string, verb: string, name: string): string => `${verb} ${move(name.trim())}`;
    return { ...input, patchText: input.patchText.replace(PATCH_HEADER, moved) };
  }
  const key = PATH_KEYS.get(tool);
  const path = key && input[key];
  return key && typeof path === "string" ? { ...input, [key]: move(path) } : input;
}

/** A call's input with nothing left in it that OpenCode and the gate could read differently, such as `~` or `link/..`. */
export function unambiguous(tool: string, input: Input, cwd: string): Input {
  // OpenCode would attach each `@file` of the prompt without a tool call, unless it is in backticks.
  if (tool === "task" && typeof input.prompt === "string")
    return { ...input, prompt: input.prompt.replace(/(?<![\w`])@[^\s`@]*/g, "`$&`") };
  if (tool !== "bash") return withPaths(tool, input, (path) => resolve(cwd, path));
  const workdir = resolve(cwd, String(input.workdir ?? ""));
  return { ...input, workdir: workdir === cwd ? undefined : workdir };
}

/** OpenCode calls an MCP server's tool `server_tool`, and Muster's rules call it `mcp__server__tool`. */
export function toolNamer(servers: string[], ownTools: string[]): (tool: string) => string {
  const prefixes = servers.map((name) => name.replace(/[^\w-]/g, "_")).sort((a, b) => b.length - a.length);
  return (tool) => {
    const server = ownTools.includes(tool) ? undefined : prefixes.find((name) => tool.startsWith(`${name}_`));
    return server ? `mcp__${server}__${tool.slice(server.length + 1)}` : tool;
  };
}
