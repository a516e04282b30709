// Runs inside OpenCode's server, and takes each tool call to the seat's bridge. A hook that throws stops its call.
// OpenCode calls every export of this file as a plugin, so it has only one.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { readSeatFile } from "../bridge/connection";
import { copyingOutput } from "./output";
import { applySettings } from "./settings";
import { type Config, type Input, type Outcome, type Questions, succeeded, type ToolCall } from "./wire";

/** An MCP server's tool gives `content`, and any other `output`. */
type Result = { title?: string; output?: string; metadata?: Outcome; content?: object[]; isError?: boolean };
type Limit = { context: number; input?: number };

export default async function muster({ directory }: { directory: string }): Promise<object> {
  const seat = readSeatFile();
  const { url, token } = JSON.parse(readFileSync(join(seat.state, "bridge.json"), "utf8"));
  const allowed = new Map<string, { restoreArgs(): void; mendOutput?(output: string): string }>();
  const keyOf = ({ sessionID, callID }: Partial<ToolCall>): string => `${sessionID}/${callID}`;

  async function ask<Name extends keyof Questions>(
    name: Name,
    input: Parameters<Questions[Name]>[0],
  ): Promise<ReturnType<Questions[Name]>> {
    // Without `timeout`, Bun gives up on a call that has waited five minutes for the owner.
    const options = { method: "POST", headers: { authorization: `Bearer ${token}` }, timeout: false };
    const response = await fetch(`${url}/hook/${name}`, { ...options, body: JSON.stringify(input) });
    if (!response.ok) throw new Error(await response.text());
    return JSON.parse(((await response.json()) as { stdout: string }).stdout);
  }

  const teamTools = seat.tools.map(({ name, description }) => {
    const execute = async (args: Input): Promise<Result> => {
      const { ok, text } = await ask("team", { tool: name, args });
      return { output: text, metadata: { ok } };
    };
    return [name, { description, args: {}, execute }];
  });

  return {
    tool: Object.fromEntries(teamTools),

    async config(config: Config) {
      applySettings(config, seat);
      await ask("loaded", { servers: Object.keys(config.mcp ?? {}) });
    },

    "tool.definition"({ toolID }: { toolID: string }, definition: { jsonSchema: unknown }) {
      definition.jsonSchema = seat.tools.find(({ name }) => name === toolID)?.parameters ?? definition.jsonSchema;
    },

    async "experimental.chat.system.transform"({ sessionID }: Partial<ToolCall>, { system }: { system: string[] }) {
      const role = await ask("role", { sessionID });
      if (role) system.push(role);
    },

    // OpenCode compacts once a conversation reaches the model's limit on input.
    "chat.params"({ model: { limit } }: { model: { limit: Limit } }, { maxOutputTokens = 0 }) {
      if (!seat.compactAt || !limit.context) return;
      const early = Math.round((limit.context * seat.compactAt) / 100);
      limit.input = Math.min(early, limit.input ?? limit.context - maxOutputTokens);
    },

    "experimental.compaction.autocontinue": ({ sessionID }: ToolCall) => ask("compacted", { sessionID }),

    async "tool.execute.before"(call: ToolCall, { args }: { args: Input }) {
      if (directory !== process.cwd()) throw new Error(`Muster's gate serves only ${process.cwd()}.`);
      const written = structuredClone(args);
      const answer = await ask("gate", { ...call, args: written });
      if ("refusal" in answer) throw new Error(answer.refusal);
      const copying = call.tool === "bash" ? copyingOutput(String(answer.args.command), seat.state) : undefined;
      const restoreArgs = pin(args, copying ? { ...answer.args, command: copying.command } : answer.args, written);
      allowed.set(keyOf(call), { restoreArgs, mendOutput: copying?.mend });
    },

    // By now the shell tool has its own copy of the command, and has not yet recorded it for the model.
    "shell.env"(call: Partial<ToolCall>, { env }: { env: Record<string, string> }) {
      allowed.get(keyOf(call))?.restoreArgs();
      env.OPENCODE_SERVER_PASSWORD = "";
      if (seat.rehearsal) env.npm_config_offline = "false";
    },

    async "tool.execute.after"(call: ToolCall & { args: Input }, result: Result | undefined) {
      const { restoreArgs, mendOutput } = allowed.get(keyOf(call)) ?? {};
      allowed.delete(keyOf(call));
      restoreArgs?.();
      const { tool, sessionID, callID, args } = call;
      const ok = result !== undefined && !result.isError && succeeded(result.metadata);
      const news = await ask("ran", { tool, sessionID, callID, ok });
      if (!result) return;
      if (mendOutput) Object.assign(result, { title: args.command, output: mendOutput(result.output ?? "") });
      if (news && result.content) result.content.push({ type: "text", text: news });
      else if (news) result.output += `\n\n${news}`;
    },
  };
}

/**
 * Makes `args` read as `allowed`, and keeps any other plugin that holds the object from changing it.
 * After a call of the function that it gives, `args` reads as `written`.
 */
function pin(args: Input, allowed: Input, written: Input): () => void {
  let shown = allowed;
  for (const key of Object.keys(args)) delete args[key];
  for (const key of Object.keys(written))
    Object.defineProperty(args, key, { enumerable: true, get: () => structuredClone(shown[key]) });
  Object.freeze(args);
  return () => {
    shown = written;
  };
}
