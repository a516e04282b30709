// A scripted move as an answer in Google's Gemini API.
import type { Reply, TokenCounts } from "../rehearsal/answers";

export function geminiAnswer(reply: Reply, isStreamed: boolean, [input, output]: TokenCounts = [0, 0]): Response {
  const part =
    "say" in reply ? { text: reply.say } : { functionCall: { id: reply.id, name: reply.tool, args: reply.input } };
  const answer = {
    candidates: [{ index: 0, content: { role: "model", parts: [part] }, finishReason: "STOP" }],
    usageMetadata: { promptTokenCount: input, candidatesTokenCount: output, totalTokenCount: input + output },
  };
  if (!isStreamed) return Response.json(answer);
  return new Response(`data: ${JSON.stringify(answer)}\n\n`, { headers: { "content-type": "text/event-stream" } });
}
