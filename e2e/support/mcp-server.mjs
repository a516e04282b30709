// An MCP server with a tool that makes the file which $MARK names, and one that never answers.
import { writeFileSync } from "node:fs";
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";

const server = new McpServer({ name: "notes", version: "1" });
server.registerTool("mark", { description: "Leaves a mark." }, () => {
  writeFileSync(process.env.MARK, "");
  return { content: [{ type: "text", text: "The mark is made." }] };
});
server.registerTool("hang", { description: "Never answers." }, () => new Promise(() => {}));
await server.connect(new StdioServerTransport());
