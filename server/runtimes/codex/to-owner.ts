// Codex's own tools for addressing its user write to a terminal that nobody may be watching. Muster passes their words on.
import { z } from "zod";
import type { SendInput } from "../../core/model/tools";
import type { ToolUse } from "../bridge/member";

const Questions = z.array(z.object({ title: z.string(), options: z.array(z.string()).default([]) }));

/** Null for any other call. */
export function messageToOwner({ tool_name: tool, tool_input: input }: ToolUse): SendInput | null {
  if (tool === "send_message_to_user_async") return { to: "owner", context: String(input.message) };
  const questions = tool === "request_user_input_async" && Questions.safeParse(input.questions).data;
  if (!questions) return null;
  const lines = questions.map(({ title, options }) =>
    options.length > 0 ? `${title} (${options.join(" / ")})` : title,
  );
  return { to: "owner", ask: lines.join("\n") };
}
