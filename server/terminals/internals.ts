// What the emulator needs of xterm beyond its public interface. emulator.test.ts holds the result to a plain xterm's.
import type { Terminal } from "@xterm/headless";

type Lines = { maxLength: number; trimStart(count: number): void };
type Rows = { lines: Lines; ybase: number; ydisp: number; savedY: number; scrollTop: number; scrollBottom: number };
type Core = {
  _inputHandler: { parse(text: string): void };
  buffers: { normal: Rows; active: Rows };
  coreService: { isCursorHidden: boolean };
  coreMouseService: { activeEncoding: string };
};

const CELL_BYTES = 12;
/** Cells lie outside V8's heap, where it lets 64 MB of dead ones gather, and the allocator never gives that back. */
const MAX_UNCOLLECTED = 8_000_000;
let uncollected = 0;

const coreOf = (terminal: Terminal): Core => Reflect.get(terminal, "_core");

/** `write` would queue the text, and then hold up every other terminal for 12 ms at a time. */
export function parseNow(terminal: Terminal, text: string): void {
  coreOf(terminal)._inputHandler.parse(text);
}

export function hasMargins(terminal: Terminal): boolean {
  const { scrollTop, scrollBottom } = coreOf(terminal).buffers.active;
  return scrollTop !== 0 || scrollBottom !== terminal.rows - 1;
}

/** Sets what the serializer leaves out: margins, the mouse's encoding, and the cursor, which a reset leaves hidden. */
export function unserializedModes(terminal: Terminal): string {
  const { buffers, coreService, coreMouseService } = coreOf(terminal);
  const { scrollTop, scrollBottom } = buffers.active;
  return [
    // Setting margins moves the cursor, so that is saved and put back.
    hasMargins(terminal) ? `\x1b7\x1b[${scrollTop + 1};${scrollBottom + 1}r\x1b8` : "",
    coreMouseService.activeEncoding === "SGR" ? "\x1b[?1006h" : "",
    coreService.isCursorHidden ? "\x1b[?25l" : "\x1b[?25h",
  ].join("");
}

/** Frees the oldest lines of scrollback. Lowering the `scrollback` option would also reset the margins. */
export function dropOldest(terminal: Terminal, count: number): void {
  const rows = coreOf(terminal).buffers.normal;
  rows.lines.trimStart(count);
  for (const row of ["ybase", "ydisp", "savedY"] as const) rows[row] = Math.max(0, rows[row] - count);
  // The ring keeps trimmed lines alive until a change of its size makes it copy the others.
  rows.lines.maxLength++;
  rows.lines.maxLength--;
  uncollected += count * terminal.cols * CELL_BYTES;
  if (uncollected < MAX_UNCOLLECTED) return;
  uncollected = 0;
  globalThis.gc?.();
}
