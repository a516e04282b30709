// One viewer of a terminal: a cursor into its backlog. A slow viewer never holds up the program or another viewer.
import type { TerminalAttach, TerminalFrame } from "../core/api";
import type { Terminal } from "./terminal";

/** Bytes that may be on their way to a viewer unacknowledged. */
const WINDOW = 256 * 1024;
const MAX_FRAME = 64 * 1024;
/** A keystroke's echo goes out at once; what follows within this time is batched. */
const BATCH_MS = 4;

export type Viewer = { ack(offset: number): void; dispose(): void };

export function view(terminal: Terminal, from: TerminalAttach["from"], emit: (frame: TerminalFrame) => void): Viewer {
  const { backlog, epoch } = terminal;
  let sent = from?.epoch === epoch ? from.offset : -1;
  let acked = sent;
  let awaitingScreen = false;
  let batch: NodeJS.Timeout | undefined;

  function pump(window = WINDOW): void {
    while (!awaitingScreen && sent !== backlog.end && sent - acked < window) {
      if (!backlog.holds(sent)) {
        restart();
        return;
      }
      const bytes = backlog.read(sent, MAX_FRAME);
      sent += bytes.length;
      emit({ type: "data", offset: sent, bytes });
    }
  }

  function restart(): void {
    awaitingScreen = true;
    terminal.snapshot((screen, offset) => {
      awaitingScreen = false;
      sent = acked = offset;
      emit({ type: "screen", epoch, offset, live: true, ...screen });
      pump();
    });
  }

  function onOutput(): void {
    if (batch) return;
    pump();
    batch = setTimeout(() => {
      batch = undefined;
      if (sent !== backlog.end && sent - acked < WINDOW) onOutput();
    }, BATCH_MS);
  }

  function onSize(cols: number, rows: number): void {
    pump(Number.POSITIVE_INFINITY);
    emit({ type: "size", cols, rows });
  }

  terminal.on("output", onOutput).on("size", onSize);
  pump();
  return {
    ack(offset) {
      acked = Math.max(acked, Math.min(offset, sent));
      if (!batch) pump();
    },
    dispose() {
      clearTimeout(batch);
      terminal.off("output", onOutput).off("size", onSize);
    },
  };
}
