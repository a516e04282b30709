// One viewer of a terminal: a cursor into its backlog. A slow viewer never holds up the program or another viewer.
import type { TerminalAttach, TerminalFrame } from "../core/api/inputs";
import type { Terminal } from "./terminal";

/** Bytes that may be on their way to a viewer unacknowledged. */
const WINDOW = 256 * 1024;
const MAX_FRAME = 64 * 1024;
/** A keystroke's echo goes out at once; what follows within this time is batched. */
const BATCH_MS = 4;
/** Output is a flood while more than these bytes come in this time, or once typing elsewhere has paused it so often. */
const FLOOD = { bytes: 32 * 1024, ms: 40, pauses: 3 };
/** Nobody can read a flood, and each glimpse of it is a whole screen to draw. */
const GLIMPSE_MS = { usual: 250, besideTyping: 1000 };

export type Viewer = { ack(offset: number): void; dispose(): void };

export function attachViewer(
  terminal: Terminal,
  from: TerminalAttach["from"],
  emit: (frame: TerminalFrame) => void,
): Viewer {
  const { backlog, emulator, epoch } = terminal;
  let sent = from?.epoch === epoch ? from.offset : -1;
  let acked = sent;
  let batch: NodeJS.Timeout | undefined;
  let skimming: NodeJS.Timeout | undefined;
  let glimpsed = { at: 0, offset: -1 };
  let disposed = false;

  function pump(window = WINDOW): void {
    while (!disposed && !skimming && sent !== backlog.end && sent - acked < window) {
      if (!backlog.holds(sent) || terminal.pacing.pauses >= FLOOD.pauses) {
        skim();
        return;
      }
      const bytes = backlog.read(sent, MAX_FRAME);
      sent += bytes.length;
      emit({ type: "data", offset: sent, bytes });
    }
  }

  function restart(): void {
    skimming = undefined;
    sent = acked = backlog.end;
    emit({ type: "screen", epoch, offset: sent, live: true, ...emulator.screen() });
  }

  /** A viewer that a flood has left behind gets glimpses while that lasts, and then the screen with its scrollback. */
  function skim(): void {
    const before = backlog.end;
    skimming = setTimeout(() => {
      const isHeldBack = terminal.pacing.pauses > 0;
      if (backlog.end - before < FLOOD.bytes && !isHeldBack) return restart();
      const pause = isHeldBack ? GLIMPSE_MS.besideTyping : GLIMPSE_MS.usual;
      if (acked >= glimpsed.offset && performance.now() - glimpsed.at > pause) {
        sent = backlog.end;
        glimpsed = { at: performance.now(), offset: sent };
        // With no epoch, a viewer that loses its connection now cannot go on from a screen that lacks its scrollback.
        emit({ type: "screen", epoch: "", offset: sent, live: true, ...emulator.glimpse() });
      }
      skim();
    }, FLOOD.ms);
  }

  function onOutput(): void {
    if (batch || skimming) return;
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

  function dispose(): void {
    disposed = true;
    clearTimeout(batch);
    clearTimeout(skimming);
    terminal.off("output", onOutput).off("size", onSize).off("exit", dispose);
  }

  terminal.on("output", onOutput).on("size", onSize).on("exit", dispose);
  if (backlog.holds(sent)) pump();
  else restart();
  return {
    ack(offset) {
      acked = Math.max(acked, Math.min(offset, sent));
      if (!batch) pump();
    },
    dispose,
  };
}
