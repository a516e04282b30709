// What a user may have set up in an agent program.
import { join } from "node:path";
import { ROOT } from "./world";

export const skill = (name) => `---\nname: ${name}\ndescription: Use it when asked to\n---\nSteps.\n`;

/** Its one tool, `mark`, makes this file. */
export const mcpServer = (mark) => ({
  command: process.execPath,
  args: [join(ROOT, "e2e/support/mcp-server.mjs")],
  env: { MARK: mark },
});
