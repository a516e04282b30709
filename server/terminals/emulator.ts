// The keeper's own copy of a terminal's screen, from which new viewers start.
import serialize from "@xterm/addon-serialize";
import headless from "@xterm/headless";

/** Lines kept above the screen. Each costs about 1 KB in the keeper. */
const SCROLLBACK = 3000;

export type Screen = { cols: number; rows: number; screen: string };

export class Emulator {
  private readonly terminal: headless.Terminal;
  private readonly serializer = new serialize.SerializeAddon();
  private cursorHidden = false;

  /** `reply` gets the answers to the program's device queries; no viewer answers them. */
  constructor(cols: number, rows: number, reply: (text: string) => void) {
    this.terminal = new headless.Terminal({ cols, rows, scrollback: SCROLLBACK, allowProposedApi: true });
    this.terminal.loadAddon(this.serializer);
    this.terminal.onData(reply);
    // The serializer restores every mode but this one.
    for (const final of ["h", "l"]) {
      this.terminal.parser.registerCsiHandler({ prefix: "?", final }, (modes) => {
        if (modes.includes(25)) this.cursorHidden = final === "l";
        return false;
      });
    }
  }

  /** `parsed` is called when the screen shows these bytes, and none that came later. */
  write(bytes: Uint8Array | string, parsed: () => void): void {
    this.terminal.write(bytes, parsed);
  }

  resize(cols: number, rows: number): void {
    this.terminal.resize(cols, rows);
  }

  screen(): Screen {
    const { cols, rows } = this.terminal;
    return { cols, rows, screen: this.serializer.serialize() + (this.cursorHidden ? "\x1b[?25l" : "") };
  }

  lastLines(count: number): string {
    const buffer = this.terminal.buffer.active;
    const lines = Array.from({ length: buffer.length }, (_, row) => buffer.getLine(row)?.translateToString(true) ?? "");
    return lines
      .filter((line) => line.trim())
      .slice(-count)
      .join("\n");
  }

  dispose(): void {
    this.terminal.dispose();
  }
}
