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

  wrap(gemini, "ChatCompressionService", "compress", (_, compress, chat, ...rest) => {
    const getHistory = (isCurated: boolean): Content[] => {
      const history = chat.getHistory(isCurated);
      const isMidTurn = history.at(-2)?.parts.some((part) => part.functionResponse);
      return isMidTurn ? history.toSpliced(-1, 0, ...PLACE_TO_CUT) : history;
    };
    return compress(Object.assign(Object.create(chat), { getHistory }), ...rest);
  });
  wrap(gemini, "GeminiClient", "tryCompressChat", async (_, compress, ...args) => {
    isCompacting = true;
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
