// A scripted move as a streamed answer of the OpenAI Chat Completions API.
import { z } from "zod";

const ChatRequest = z.object({ messages: z.array(z.looseObject({ role: z.string() })) });

export function turnsTaken(request: unknown): number {
  return ChatRequest.parse(request).messages.filter(({ role }) => role === "assistant").length;
}

export function chatAnswer(turn: number, move: { say: string } | { tool: string; input: unknown }): Response {
  const delta =
    "say" in move
      ? { content: move.say }
      : {
          tool_calls: [
            {
              index: 0,
              id: `step_${turn}`,
              type: "function",
              function: { name: move.tool, arguments: JSON.stringify(move.input) },
            },
          ],
        };
  const choices = [
    { delta: { role: "assistant", ...delta } },
    { delta: {}, finish_reason: "say" in move ? "stop" : "tool_calls" },
  ];
  const chunks = choices.map((choice) =>
    JSON.stringify({ id: `turn_${turn}`, object: "chat.completion.chunk", choices: [{ index: 0, ...choice }] }),
  );
  const body = [...chunks, "[DONE]"].map((data) => `data: ${data}\n\n`).join("");
  return new Response(body, { headers: { "content-type": "text/event-stream" } });
}
