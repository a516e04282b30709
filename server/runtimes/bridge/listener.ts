// The bridge's own loopback port, on which the agent program reaches its hooks and, over MCP, the team tools.
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { Server } from "@modelcontextprotocol/sdk/server/index.js";
import { StreamableHTTPServerTransport } from "@modelcontextprotocol/sdk/server/streamableHttp.js";
import { CallToolRequestSchema, ListToolsRequestSchema } from "@modelcontextprotocol/sdk/types.js";
import { messageOf } from "../../core/errors";
import { shellQuote } from "../../core/text";
import { installed } from "../../system/install";
import type { ToolAnswer } from "../runtime";
import type { SeatConnection, SeatFile } from "./connection";

export type HookAnswer = { code?: number; stdout?: string; stderr?: string };

/** `gone` is aborted if the program ends the hook before it is answered. */
export type Hooks = Record<string, (input: unknown, gone: AbortSignal) => HookAnswer | Promise<HookAnswer>>;

export type Listener = {
  mcpUrl: string;
  token: string;
  /** The shell command that runs the hook of this name. */
  command(name: string): string;
  /** Resolves once the program has asked for the team tools. */
  toolsListed: Promise<unknown>;
};

export async function listen(seat: SeatFile, muster: SeatConnection, hooks: Hooks): Promise<Listener> {
  const token = randomUUID();
  const listed = new AbortController();

  async function answer(request: IncomingMessage, response: ServerResponse): Promise<unknown> {
    if (request.headers.authorization !== `Bearer ${token}`) return response.writeHead(401).end();
    if (request.method !== "POST") return response.writeHead(405).end();
    if (request.url === "/mcp") return serveTools(seat, muster, request, response, () => listed.abort());
    const hook = hooks[request.url?.replace("/hook/", "") ?? ""];
    if (!hook) return response.writeHead(404).end();
    const gone = new AbortController();
    response.on("close", () => response.writableEnded || gone.abort());
    return response.end(JSON.stringify(await hook(await json(request), gone.signal)));
  }

  const server = createServer((request, response) => {
    answer(request, response).catch((error: unknown) =>
      response.headersSent ? response.destroy() : response.writeHead(500).end(messageOf(error)),
    );
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const file = join(seat.state, "bridge.json");
  writeFileSync(file, JSON.stringify({ url, token }), { mode: 0o600 });
  // A repository's settings can set variables, and NODE_OPTIONS would run its code in place of the hook's.
  const start = ["/usr/bin/env", "-u", "NODE_OPTIONS", process.execPath, installed("dist/hook.js"), file];
  return {
    mcpUrl: `${url}/mcp`,
    token,
    command: (name) => [...start, name].map(shellQuote).join(" "),
    toolsListed: once(listed.signal, "abort"),
  };
}

async function serveTools(
  seat: SeatFile,
  muster: SeatConnection,
  request: IncomingMessage,
  response: ServerResponse,
  onList: () => void,
): Promise<void> {
  const server = new Server({ name: "muster", version: "1" }, { capabilities: { tools: {} } });
  server.setRequestHandler(ListToolsRequestSchema, () => {
    response.on("close", onList);
    return {
      tools: seat.tools.map(({ name, description, parameters }) => ({
        name,
        description,
        inputSchema: { ...parameters, type: "object" },
      })),
    };
  });
  server.setRequestHandler(CallToolRequestSchema, async ({ params }) => {
    const { ok, text } = await muster.ask<ToolAnswer>(`tools/${encodeURIComponent(params.name)}`, {
      id: randomUUID(),
      input: params.arguments,
    });
    return { content: [{ type: "text", text }], isError: !ok };
  });
  const transport = new StreamableHTTPServerTransport({ sessionIdGenerator: undefined, enableJsonResponse: true });
  response.on("close", () => void server.close());
  await server.connect(transport);
  await transport.handleRequest(request, response);
}
