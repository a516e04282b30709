// The page's end of a direct line to a terminal, which server/terminals/direct.ts serves.
import type { TerminalFrame } from "@/server/core/api/inputs";

export type DirectLine = { type(text: string): void; close(): void };

const ON_PURPOSE = 1000;
/** It is on this machine, or out of reach. */
const OPEN_MS = 3000;

/** `onLost` is for a line that did not open, or that broke. One that the keeper closes has ended with its attachment. */
export function openLine(url: string, onFrame: (frame: TerminalFrame) => void, onLost: () => void): DirectLine {
  const line = new WebSocket(url);
  const limit = setTimeout(() => line.readyState === line.CONNECTING && line.close(), OPEN_MS);
  line.binaryType = "arraybuffer";
  line.onmessage = ({ data }: MessageEvent<string | ArrayBuffer>) =>
    onFrame(
      typeof data === "string"
        ? JSON.parse(data)
        : { type: "data", offset: new DataView(data).getFloat64(0), bytes: new Uint8Array(data, 8) },
    );
  // A line that the browser forbids has an error, and never closes.
  line.onerror = onLost;
  line.onclose = ({ code }) => code === ON_PURPOSE || onLost();
  return {
    type(text) {
      if (line.readyState === line.CONNECTING) line.addEventListener("open", () => line.send(text));
      else line.send(text);
    },
    close() {
      clearTimeout(limit);
      line.onmessage = line.onerror = line.onclose = null;
      line.close();
    },
  };
}
