// A scripted move as a streamed answer, in the API of each agent program's provider.

/** `namespace` and a text `input` are for the Responses API. */
export type Reply = { say: string } | { id: string; tool: string; input: unknown; namespace?: string };

/** Input and output tokens. A rehearsal uses none. */
export type TokenCounts = [number, number];

function stream(events: Record<string, unknown>[], last = ""): Response {
  const body = events
    .map((event) => `${event.type ? `event: ${event.type}\n` : ""}data: ${JSON.stringify(event)}\n\n`)
    .join("");
  return new Response(body + last, { headers: { "content-type": "text/event-stream" } });
}

/** OpenAI Chat Completions. */
export function chatAnswer(reply: Reply, [input, output]: TokenCounts = [0, 0]): Response {
  const delta =
    "say" in reply
      ? { content: reply.say }
      : {
          tool_calls: [
            {
              index: 0,
              id: reply.id,
              type: "function",
              function: { name: reply.tool, arguments: JSON.stringify(reply.input) },
            },
          ],
        };
  const chunk = { id: crypto.randomUUID(), object: "chat.completion.chunk" };
  const choice = { index: 0, delta: {}, finish_reason: "say" in reply ? "stop" : "tool_calls" };
  return stream(
    [
      { ...chunk, choices: [{ index: 0, delta: { role: "assistant", ...delta } }] },
      { ...chunk, choices: [choice], usage: { prompt_tokens: input, completion_tokens: output } },
    ],
    "data: [DONE]\n\n",
  );
}

/** Anthropic Messages. */
export function messagesAnswer(reply: Reply, model: string, [input, output]: TokenCounts = [0, 0]): Response {
  const [block, delta] =
    "say" in reply
      ? [
          { type: "text", text: "" },
          { type: "text_delta", text: reply.say },
        ]
      : [
          { type: "tool_use", id: reply.id, name: reply.tool, input: {} },
          { type: "input_json_delta", partial_json: JSON.stringify(reply.input) },
        ];
  const message = { id: `msg_${crypto.randomUUID()}`, type: "message", role: "assistant", model, content: [] };
  return stream([
    { type: "message_start", message: { ...message, usage: { input_tokens: input, output_tokens: 0 } } },
    { type: "content_block_start", index: 0, content_block: block },
    { type: "content_block_delta", index: 0, delta },
    { type: "content_block_stop", index: 0 },
    {
      type: "message_delta",
      delta: { stop_reason: "say" in reply ? "end_turn" : "tool_use" },
      usage: { output_tokens: output },
    },
    { type: "message_stop" },
  ]);
}

/** OpenAI Responses. */
export function responsesAnswer(reply: Reply, [input, output]: TokenCounts = [0, 0]): Response {
  const id = `resp_${crypto.randomUUID()}`;
  const usage = { input_tokens: input, output_tokens: output, total_tokens: input + output };
  return stream([
    { type: "response.created", response: { id } },
    { type: "response.output_item.done", item: responsesItem(reply) },
    { type: "response.completed", response: { id, usage } },
  ]);
}

function responsesItem(reply: Reply): object {
  if ("say" in reply)
    return { type: "message", role: "assistant", content: [{ type: "output_text", text: reply.say }] };
  const { id, tool, input, namespace } = reply;
  if (typeof input === "string") return { type: "custom_tool_call", call_id: id, name: tool, input };
  return { type: "function_call", call_id: id, name: tool, namespace, arguments: JSON.stringify(input) };
}
