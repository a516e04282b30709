// Pi has no MCP of its own, so the tools of the team file's servers are registered here. Their calls pass the gate like any other.
import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";
import type { SeatFile } from "../../bridge/connection";
import { connectMcp } from "../../mcp";

/** The project's rules set a tool's time limit, so the client's own is out of the way. */
const CALL_MS = 86_400_000;

export async function registerMcpTools(pi: ExtensionAPI, servers: SeatFile["mcp"]): Promise<void> {
  for (const [server, spec] of Object.entries(servers)) {
    const client = await connectMcp(spec, process.cwd());
    pi.on("session_shutdown", () => client.close());
    const { tools } = client.getServerCapabilities()?.tools ? await client.listTools() : { tools: [] };
    for (const { name, description = "", inputSchema } of tools) {
      pi.registerTool({
        name: `mcp__${server}__${name}`.replace(/[^\w-]/g, "_").slice(0, 64),
        label: `${server}: ${name}`,
        description,
        parameters: inputSchema,
        async execute(_id, input, signal) {
          const result = await client.callTool({ name, arguments: input as Record<string, unknown> }, undefined, {
            signal,
            timeout: CALL_MS,
          });
          const parts: { text?: string; type: string }[] = Array.isArray(result.content) ? result.content : [];
          const text = parts.map((part) => part.text ?? `[${part.type}]`).join("\n");
          if (result.isError) throw new Error(text);
          return { content: [{ type: "text", text }], details: {} };
        },
      });
    }
  }
}
