// Only the viewer being typed in sets the terminal's size. Any other shows the recorded size, in a font that fits.
import { FitAddon } from "@xterm/addon-fit";
import type { Terminal } from "@xterm/xterm";
import { FONT_PX } from "./theme";

/** Below these the pane scrolls instead. Cut-off columns hurt more than cut-off rows, so width may shrink further. */
const SMALLEST_PX = { forWidth: 5, forHeight: 10 };
const STEP_PX = 0.25;

export type Sizing = {
  /** Takes the size that the server reports. */
  show(cols: number, rows: number): void;
  /** Makes the terminal fill this viewer, if it has the focus. */
  drive(): void;
  dispose(): void;
};

export function keepSized(term: Terminal, host: HTMLElement, writable: () => boolean, onResized: () => void): Sizing {
  const fit = new FitAddon();
  term.loadAddon(fit);
  const driving = () => writable() && document.hasFocus() && document.activeElement === term.textarea;

  function drive(): void {
    if (!driving()) return;
    term.options.fontSize = FONT_PX;
    const room = fit.proposeDimensions();
    if (!room?.cols || !room.rows || (room.cols === term.cols && room.rows === term.rows)) return;
    term.resize(room.cols, room.rows);
    onResized();
  }

  function scale(): void {
    for (let size = FONT_PX; size >= SMALLEST_PX.forWidth; size -= STEP_PX) {
      term.options.fontSize = size;
      const room = fit.proposeDimensions();
      if (!room || (room.cols >= term.cols && (room.rows >= term.rows || size <= SMALLEST_PX.forHeight))) break;
    }
  }

  const observer = new ResizeObserver(() => (driving() ? drive() : scale()));
  observer.observe(host);
  host.addEventListener("focusin", drive);

  return {
    show(cols, rows) {
      term.resize(cols, rows);
      scale();
    },
    drive,
    dispose() {
      observer.disconnect();
      host.removeEventListener("focusin", drive);
    },
  };
}
