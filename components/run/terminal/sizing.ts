// Only the viewer being typed in sets the terminal's size. Any other shows the recorded size, in a font that fits its width.
import { FitAddon } from "@xterm/addon-fit";
import type { Terminal } from "@xterm/xterm";
import { FONT_PX } from "./theme";

/** Below this the pane scrolls sideways instead. */
const SMALLEST_PX = 5;
const STEP_PX = 0.25;
/** Agent programs draw their status under the line that is typed in. */
const ROWS_UNDER_CURSOR = 3;

export type Sizing = {
  /** Takes the size that the server reports. */
  show(cols: number, rows: number): void;
  /** Makes the terminal fill this viewer, if it has the focus and has not already. */
  typed(): void;
  /** Scrolls a short pane to the selection or, with none, to the cursor. */
  reveal(): void;
  dispose(): void;
};

export function keepSized(term: Terminal, host: HTMLElement, writable: () => boolean, onResized: () => void): Sizing {
  const fit = new FitAddon();
  term.loadAddon(fit);
  const driving = () => writable() && document.hasFocus() && document.activeElement === term.textarea;

  /** Measuring lays the page out, which no keystroke should wait for. */
  let filled = false;

  function drive(): void {
    if (!driving()) return;
    filled = true;
    term.options.fontSize = FONT_PX;
    const room = fit.proposeDimensions();
    if (!room?.cols || !room.rows || (room.cols === term.cols && room.rows === term.rows)) return;
    term.resize(room.cols, room.rows);
    onResized();
  }

  function scale(): void {
    filled = false;
    // Each try lays the page out, so the first is close to the answer.
    const ratio = (fit.proposeDimensions()?.cols ?? term.cols) / term.cols;
    const guess = Math.ceil(((term.options.fontSize ?? FONT_PX) * ratio) / STEP_PX + 1) * STEP_PX;
    for (let size = Math.max(SMALLEST_PX, Math.min(FONT_PX, guess)); size >= SMALLEST_PX; size -= STEP_PX) {
      term.options.fontSize = size;
      const room = fit.proposeDimensions();
      if (!room || room.cols >= term.cols) break;
    }
    revealCursor();
  }

  /** A pane that is too short for every row shows those that end at the cursor. */
  function revealCursor(): void {
    const { cursorY, viewportY } = term.buffer.active;
    const selected = term.getSelectionPosition()?.end.y;
    const rows = (selected === undefined ? cursorY : selected - viewportY) + 1 + ROWS_UNDER_CURSOR;
    host.scrollTop = ((term.element?.offsetHeight ?? 0) * rows) / term.rows - host.clientHeight;
  }

  const observer = new ResizeObserver(() => (driving() ? drive() : scale()));
  observer.observe(host);
  host.addEventListener("focusin", drive);
  const cursor = term.onCursorMove(() => filled || revealCursor());

  return {
    show(cols, rows) {
      if (filled && cols === term.cols && rows === term.rows) return;
      term.resize(cols, rows);
      scale();
    },
    typed: () => void (filled || drive()),
    reveal: revealCursor,
    dispose() {
      observer.disconnect();
      cursor.dispose();
      host.removeEventListener("focusin", drive);
    },
  };
}
