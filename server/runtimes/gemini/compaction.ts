// Lets Gemini CLI compact in the middle of a turn, and fetches what the model must be told again afterwards.
import type { SeatConnection } from "../bridge/connection";
import { type Content, type Gemini, type Part, wrap } from "./internals";

/** It cuts a conversation only before a user's words, and an agent may fill its window without hearing any. */
const PLACE_TO_CUT: Content[] = [
  { role: "model", parts: [{ text: "I am not done yet." }] },
  { role: "user", parts: [{ text: "Go on." }] },
];

/** Gives the function that takes the briefing, which is empty unless there has been a compaction. */
export function followCompactions(gemini: Gemini, muster: SeatConnection): () => Part[] {
  const briefing: Part[] = [];
  let isCompacting = false;
  let isAboutToCut = false;

  wrap(gemini, "GeminiChat", "getHistory", (_, getHistory, isCurated) => {
    const history = getHistory(isCurated);
    const isMidTurn = isAboutToCut && history.at(-2)?.parts.some((part) => part.functionResponse);
    isAboutToCut = false;
    return isMidTurn ? history.toSpliced(-1, 0, ...PLACE_TO_CUT) : history;
  });
  wrap(gemini, "GeminiClient", "tryCompressChat", async (_, compress, ...args) => {
    isCompacting = true;
    // The first thing that it does is to read the conversation.
    isAboutToCut = true;
    const result = await compress(...args).finally(() => {
      isCompacting = false;
    });
    if (result.compressionStatus === gemini.CompressionStatus.COMPRESSED)
      briefing[0] = { text: await muster.compacted() };
    return result;
  });
  // A compaction records again the messages that it keeps. The mark tells the conversation view to skip them.
  wrap(gemini, "ChatRecordingService", "appendRecord", (_, append, record) =>
    append(isCompacting && "content" in record ? { ...record, fromCompaction: true } : record),
  );

  return () => briefing.splice(0);
}
