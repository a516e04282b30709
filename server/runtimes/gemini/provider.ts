// Stands in Gemini CLI's line to its provider: adds the role and the effort, reports usage, and leaves retries to Muster.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { messageOf } from "../../core/errors";
import type { SeatConnection, SeatFile } from "../bridge/connection";
import { type Gemini, type ModelAnswer, type ModelRequest, wrap } from "./internals";

/** Gemini 3 and later take a level of thinking. */
const LEVELS = { low: "LOW", medium: "MEDIUM", high: "HIGH", max: "HIGH" };

/** Gives the function that takes the provider's refusal of the last request, in the provider's words. */
export function watchProvider(gemini: Gemini, seat: SeatFile, muster: SeatConnection): () => string | undefined {
  const role = readFileSync(join(seat.state, "role.md"), "utf8");
  let refusal: string | undefined;

  function asMember({ config, ...request }: ModelRequest): ModelRequest {
    const thinking = config?.thinkingConfig;
    const effort = thinking?.thinkingLevel && !seat.rehearsal ? seat.effort : undefined;
    return {
      ...request,
      config: {
        ...config,
        systemInstruction: `${config?.systemInstruction ?? ""}\n\n${role}`,
        ...(effort ? { thinkingConfig: { ...thinking, thinkingLevel: LEVELS[effort] } } : {}),
      },
    };
  }

  /** `asker` is "main", "subagent", or a helper such as the one that picks a model or writes a summary. */
  function report(model: string, asker: string, usage: ModelAnswer["usageMetadata"] = {}): void {
    const { promptTokenCount: read = 0, cachedContentTokenCount: cached = 0 } = usage;
    const output = (usage.candidatesTokenCount ?? 0) + (usage.thoughtsTokenCount ?? 0);
    const tokens = read + output;
    void muster.report({
      type: "usage",
      model,
      turns: asker === "main" || asker === "subagent" ? 1 : 0,
      tokens,
      cost: null,
      spent: { input: read - cached, cached, output },
      fullness: asker === "main" ? { tokens, window: gemini.tokenLimit(model) } : undefined,
    });
  }

  async function* counted(stream: AsyncIterable<ModelAnswer>, model: string, asker: string) {
    let usage: ModelAnswer["usageMetadata"];
    try {
      for await (const chunk of stream) {
        usage = chunk.usageMetadata ?? usage;
        yield chunk;
      }
      usage ??= {};
    } finally {
      if (usage) report(model, asker, usage);
    }
  }

  /** Gemini CLI would retry an error that it recognises for minutes, and then change the agent's model for a weaker one. */
  async function once<Answer>(asked: Promise<Answer>, request: ModelRequest, asker: string): Promise<Answer> {
    refusal = undefined;
    try {
      return await asked;
    } catch (error) {
      // A sub-agent's work would be lost with the error.
      if (asker === "subagent" || request.config?.abortSignal?.aborted) throw error;
      refusal = `${(error as { status?: number }).status ?? ""} ${messageOf(error)}`.trim();
      throw new Error("The provider gave no answer.");
    }
  }

  wrap(gemini, "LoggingContentGenerator", "generateContent", async (_, generate, request, id, asker) => {
    const answer = await once(generate(request, id, asker), request, asker);
    report(request.model, asker, answer.usageMetadata);
    return answer;
  });
  wrap(gemini, "LoggingContentGenerator", "generateContentStream", async (_, generate, request, id, asker) => {
    const stream = await once(generate(asker === "main" ? asMember(request) : request, id, asker), request, asker);
    return counted(stream, request.model, asker);
  });
  // Without a handler there is no dialog about quota.
  wrap(gemini, "Config", "getFallbackModelHandler", () => undefined);

  return () => {
    const taken = refusal;
    refusal = undefined;
    return taken;
  };
}
