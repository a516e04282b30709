// Sends each of Pi's tool calls to Muster's gate. A handler that throws blocks the call, so this fails closed.

import { randomUUID } from "node:crypto";
import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";
import { signal } from "../../../context/signal";
import { afterAwake } from "../../../system/awake";
import type { SeatConnection } from "../../bridge/connection";

export function gateCalls(pi: ExtensionAPI, muster: SeatConnection): void {
  // Some providers use the same call id again and again, so Muster gets ids of its own.
  const allowed = new Map<string, { id: string; news: string | undefined; cancelLimit: (() => void) | undefined }>();

  pi.on("tool_call", async ({ toolName, toolCallId, input }, context) => {
    const id = randomUUID();
    const answer = await muster.gate({ id, tool: toolName, input: { ...input }, useId: toolCallId }, context.signal);
    if (answer.allow !== true) return { block: true, reason: answer.signal };
    const { command, timeoutSeconds: seconds } = answer;
    Object.assign(input, command ? { command } : answer.input);
    const expire = (): void => {
      context.abort();
      void muster.report({ type: "timed-out", seconds: seconds ?? 0 });
    };
    allowed.set(toolCallId, {
      id,
      news: answer.context,
      cancelLimit: seconds ? afterAwake(seconds * 1000, expire) : undefined,
    });
    return undefined;
  });

  pi.on("tool_result", ({ toolCallId, content }) => {
    const text = allowed.get(toolCallId)?.news;
    return text ? { content: [...content, { type: "text", text }] } : undefined;
  });

  // Pi refuses bad arguments itself, before the gate sees the call.
  pi.on("message_end", ({ message }) => {
    const [first] = message.role === "toolResult" && message.isError ? message.content : [];
    if (message.role !== "toolResult" || first?.type !== "text" || !first.text.startsWith("Validation failed"))
      return undefined;
    const text = signal("tool-refused", first.text, [`Correct the arguments, and call ${message.toolName} again.`]);
    return { message: { ...message, content: [{ type: "text", text }] } };
  });

  pi.on("tool_execution_end", ({ toolCallId, isError }) => {
    const call = allowed.get(toolCallId);
    allowed.delete(toolCallId);
    call?.cancelLimit?.();
    if (call) muster.note({ type: "result", call: call.id, ok: !isError });
  });
}
