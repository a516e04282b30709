// Reading a file that grows by lines, a piece at a time, so that a big one never holds up the server.
import { createReadStream } from "node:fs";

const PIECE_BYTES = 256 * 1024;
/** A longer line is left out. */
const MAX_LINE_BYTES = 32 * 1024 * 1024;

/** Gives the whole lines from the byte `start` on, in batches, each with the byte at which it ends. */
export async function* linesFrom(file: string, start: number): AsyncGenerator<{ lines: string[]; end: number }> {
  let [position, end] = [start, start];
  let begun: Buffer[] = [];
  for await (const piece of createReadStream(file, { start, highWaterMark: PIECE_BYTES }) as AsyncIterable<Buffer>) {
    const whole = piece.lastIndexOf("\n") + 1;
    if (whole > 0) {
      const lines = Buffer.concat([...begun, piece.subarray(0, whole)])
        .toString()
        .split("\n");
      [begun, end] = [[], position + whole];
      yield { lines: lines.filter(Boolean), end };
    }
    position += piece.length;
    begun = position - end > MAX_LINE_BYTES ? [] : [...begun, piece.subarray(whole)];
  }
}
