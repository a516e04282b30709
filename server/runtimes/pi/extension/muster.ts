// The extension that makes Pi a member of a team. It runs inside Pi, bundled apart from the server.

import { randomUUID } from "node:crypto";
import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";
import { asMeant } from "../../../core/model/tool-input";
import { connectSeat, readSeatFile } from "../../bridge/connection";
import type { ToolAnswer } from "../../runtime";
import { tendCompaction } from "./compaction";
import { gateCalls } from "./gate";
import { receiveDeliveries } from "./inbox";
import { registerMcpTools } from "./mcp";
import { reportState } from "./state";

export default async function muster(pi: ExtensionAPI): Promise<void> {
  const seat = readSeatFile();
  const connection = connectSeat(seat);
  gateCalls(pi, connection);
  const isBrokenOff = tendCompaction(pi, connection, seat.compactAt);
  reportState(pi, connection, process.env.MUSTER_PI_SETTLES === "true", isBrokenOff);
  receiveDeliveries(pi, connection, isBrokenOff);

  for (const tool of seat.tools) {
    pi.registerTool({
      ...tool,
      label: tool.name,
      promptSnippet: tool.description,
      // A claim must see the edits that the model made in the same turn.
      executionMode: "sequential",
      // Pi checks the arguments before Muster sees them.
      prepareArguments: asMeant,
      async execute(_id, input, signal) {
        const { ok, text } = await connection.ask<ToolAnswer>(
          `tools/${tool.name}`,
          { id: randomUUID(), input },
          signal,
        );
        if (!ok) throw new Error(text);
        return { content: [{ type: "text", text }], details: {} };
      },
    });
  }

  await registerMcpTools(pi, seat.mcp);

  if (!seat.rehearsal) return;
  const cost = { input: 0, output: 0, cacheRead: 0, cacheWrite: 0 };
  pi.registerProvider("rehearsal", {
    baseUrl: `${seat.url}/seat/model`,
    apiKey: seat.token,
    api: "openai-completions",
    // The window is so wide that Pi never compacts, which would lose the place in the script.
    models: [
      { id: "script", name: "Rehearsal", reasoning: false, input: ["text"], cost, contextWindow: 1e9, maxTokens: 8192 },
    ],
  });
}
