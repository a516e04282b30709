// Following Claude Code's own record of the conversation, which alone tells of tokens and of Esc.
import { closeSync, fstatSync, openSync, readSync } from "node:fs";

export type TranscriptEntry = {
  type: string;
  timestamp?: string;
  content?: unknown;
  message?: { id?: string; model?: string; content?: unknown; usage?: Record<string, unknown> };
};

/** Gives the function that reads the whole lines added since it was last called. */
export function follow(path: string, { fromStart }: { fromStart: boolean }): () => TranscriptEntry[] {
  let offset = 0;
  const read = (): TranscriptEntry[] => {
    let file: number;
    try {
      file = openSync(path, "r");
    } catch {
      return [];
    }
    const bytes = Buffer.alloc(Math.max(0, fstatSync(file).size - offset));
    readSync(file, bytes, 0, bytes.length, offset);
    closeSync(file);
    const whole = bytes.subarray(0, bytes.lastIndexOf("\n") + 1);
    offset += whole.length;
    return whole.toString().split("\n").flatMap(parsed);
  };
  if (!fromStart) read();
  return read;
}

function parsed(line: string): TranscriptEntry[] {
  try {
    return [JSON.parse(line)];
  } catch {
    return [];
  }
}

export function tokensOf({ message }: TranscriptEntry): number {
  const kinds = ["input_tokens", "output_tokens", "cache_creation_input_tokens", "cache_read_input_tokens"];
  return kinds.reduce((sum, kind) => sum + Number(message?.usage?.[kind] ?? 0), 0);
}

export function isInterruption({ type, message }: TranscriptEntry): boolean {
  const blocks: { text?: string }[] = Array.isArray(message?.content) ? message.content : [];
  return type === "user" && blocks.some(({ text }) => text?.startsWith("[Request interrupted by user"));
}
