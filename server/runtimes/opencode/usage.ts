// Reports what each of the model's answers has used, a sub-agent's too.
import type { SeatConnection } from "../bridge/connection";
import { nameOf } from "./model";
import type { OpenCodeServer } from "./server";
import type { ModelChoice } from "./wire";

export function reportUsage(
  { events }: OpenCodeServer,
  session: string,
  muster: SeatConnection,
  windowOf: (model: ModelChoice) => number | undefined,
): void {
  /** By session, the latest answer. */
  const answers = new Map<string, ModelChoice & { summary?: boolean }>();
  events.on("message.updated", ({ info }) => {
    if (info.role === "assistant") answers.set(info.sessionID, info);
  });

  events.on("message.part.updated", ({ part }) => {
    const answer = answers.get(part.sessionID);
    if (part.type !== "step-finish" || !answer) return;
    const { input, output, reasoning, cache } = part.tokens;
    const spent = { input: input + cache.write, cached: cache.read, output: output + reasoning };
    const tokens = spent.input + spent.cached + spent.output;
    const window = part.sessionID === session && !answer.summary && windowOf(answer);
    void muster.report({
      type: "usage",
      model: nameOf(answer),
      turns: 1,
      tokens,
      // A model with no price in OpenCode's catalogue costs an unknown amount, not nothing.
      ...(part.cost ? { cost: part.cost } : { cost: null, spent }),
      fullness: window ? { tokens, window } : undefined,
    });
  });
}
