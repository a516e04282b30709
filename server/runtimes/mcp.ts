// Connecting to an MCP server that a team file names.
import type { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { messageOf, Problem } from "../core/errors";
import type { McpServer } from "../core/model/team";
import { plain } from "../core/text";

const START_MS = 60_000;

/** Replaces each `${NAME}`, so that a team file need hold no secret. */
export function expandVariables(server: McpServer, env: Record<string, string | undefined>): McpServer {
  return JSON.parse(JSON.stringify(server), (_key, value: unknown) =>
    typeof value !== "string"
      ? value
      : value.replace(/\$\{(\w+)\}/g, (_, name: string) => {
          const found = env[name];
          if (found === undefined) throw new Error(`the variable ${name} is not set`);
          return found;
        }),
  );
}

/** The SDK is loaded only when there is a server, since it takes a while. */
export async function connectMcp(
  server: McpServer,
  cwd: string,
  onStderr: (text: string) => void = () => {},
): Promise<Client> {
  const client = new (await import("@modelcontextprotocol/sdk/client/index.js")).Client({
    name: "muster",
    version: "1",
  });
  if ("url" in server) {
    const { StreamableHTTPClientTransport } = await import("@modelcontextprotocol/sdk/client/streamableHttp.js");
    await client.connect(
      new StreamableHTTPClientTransport(new URL(server.url), { requestInit: { headers: server.headers } }),
      { timeout: START_MS },
    );
    return client;
  }
  const { StdioClientTransport } = await import("@modelcontextprotocol/sdk/client/stdio.js");
  const transport = new StdioClientTransport({ ...server, cwd, stderr: "pipe" });
  transport.stderr?.on("data", (chunk: Buffer) => onStderr(chunk.toString()));
  await client.connect(transport, { timeout: START_MS });
  return client;
}

/** Starts the server and ends it again. `who` names it in the error. */
export async function probeMcp(who: string, server: McpServer, cwd: string): Promise<void> {
  let printed = "";
  try {
    const client = await connectMcp(expandVariables(server, process.env), cwd, (text) => {
      printed = (printed + text).slice(-1000);
    });
    await client.close();
  } catch (error) {
    throw new Problem(
      plain(`${who} does not start: ${messageOf(error)}\n${printed}`).trim(),
      "Correct it under `mcp` in the team file, or take it out.",
    );
  }
}
