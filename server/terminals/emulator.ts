// The keeper's own copy of a terminal's screen, from which new viewers start.
import serialize from "@xterm/addon-serialize";
import unicode from "@xterm/addon-unicode11";
import headless from "@xterm/headless";
import { OutputHistory } from "./history";
import { dropOldest, hasMargins, parseNow, unserializedModes } from "./internals";
import { isPlain, PlainRun } from "./plain-run";

/** Lines kept above the screen. */
const SCROLLBACK = 3000;
/** This many of them stay in xterm, for a terminal that grows taller. The others go to the history in such blocks. */
const BLOCK = 100;
/** Characters of plain output that may wait. Only very long lines come to so many. */
const MAX_WAITING = 2_000_000;
/** How long plain output waits, unless it is a flood. */
const TIDY_MS = 100;
/** With more characters than this in that time, whatever was packed would soon be dropped. */
const FLOOD = 200_000;

export type Screen = { cols: number; rows: number; screen: string };

export class Emulator {
  private readonly terminal: headless.Terminal;
  private readonly serializer = new serialize.SerializeAddon();
  private readonly history = new OutputHistory();
  private readonly waiting = new PlainRun();
  private written = 0;
  private flooded = false;
  private tidying: NodeJS.Timeout | undefined;

  /** `reply` gets the answers to the program's device queries; no viewer answers them. */
  constructor(cols: number, rows: number, reply: (text: string) => void) {
    this.terminal = new headless.Terminal({ cols, rows, scrollback: SCROLLBACK, allowProposedApi: true });
    this.terminal.loadAddon(this.serializer);
    // By its own tables xterm gives an emoji one column, where agent programs count two.
    this.terminal.loadAddon(new unicode.Unicode11Addon());
    this.terminal.unicode.activeVersion = "11";
    this.terminal.onData(reply);
    const { parser, buffer } = this.terminal;
    for (const erase of [{ final: "J" }, { prefix: "?", final: "J" }]) {
      parser.registerCsiHandler(erase, ([part]) => {
        if (part === 3 && buffer.active.type === "normal") this.history.keep(0);
        return false;
      });
    }
    parser.registerEscHandler({ final: "c" }, () => {
      this.history.keep(0);
      return false;
    });
  }

  /** `text` must not end inside an escape sequence. Output that `isHeldBack` is a flood, however slowly it comes. */
  write(text: string, isHeldBack = false): void {
    if (isPlain(text) && !hasMargins(this.terminal)) {
      // The cursor may have a screen to go down before anything scrolls.
      this.waiting.add(text, SCROLLBACK + 2 * this.terminal.rows);
      if (this.waiting.size > MAX_WAITING) this.catchUp();
    } else {
      this.catchUp();
      parseNow(this.terminal, text);
      if (!this.flooded) this.pack();
    }
    this.written += isHeldBack ? Number.POSITIVE_INFINITY : text.length;
    this.tidySoon();
  }

  resize(cols: number, rows: number): void {
    this.catchUp();
    this.trimHistory();
    this.terminal.resize(cols, rows);
    this.trimHistory();
  }

  screen(): Screen {
    this.catchUp();
    this.trimHistory();
    const [older, latest] = [this.history.text(), this.serialized(SCROLLBACK)];
    // The serializer draws on an empty screen, so the history is first scrolled off it.
    const below = latest.rows - 1;
    return older ? { ...latest, screen: `${older}${"\n".repeat(below)}\x1b[${below}A${latest.screen}` } : latest;
  }

  /** The screen without its scrollback. In a plain flood it may lack a colour that was set far above. */
  glimpse(): Screen {
    // Catching up with a flood would hold up typing in every other terminal.
    const tail = this.waiting.tail(this.terminal.rows);
    if (tail === null) this.catchUp();
    const last = this.serialized(0);
    return tail === null ? last : { ...last, screen: `${last.screen}\x1b[${last.rows}H\r\n${tail}` };
  }

  lastLines(count: number): string {
    this.catchUp();
    const buffer = this.terminal.buffer.active;
    const lines = Array.from({ length: buffer.length }, (_, row) => buffer.getLine(row)?.translateToString(true) ?? "");
    return lines
      .filter((line) => line.trim())
      .slice(-count)
      .join("\n");
  }

  dispose(): void {
    clearTimeout(this.tidying);
    this.terminal.dispose();
  }

  private serialized(scrollback: number): Screen {
    const { cols, rows } = this.terminal;
    return { cols, rows, screen: this.serializer.serialize({ scrollback }) + unserializedModes(this.terminal) };
  }

  private catchUp(): void {
    if (this.waiting.size > 0) for (const text of this.waiting.take()) parseNow(this.terminal, text);
  }

  private trimHistory(): void {
    this.history.keep(SCROLLBACK - this.terminal.buffer.normal.baseY);
  }

  private tidySoon(): void {
    this.tidying ??= setTimeout(() => {
      this.flooded = this.written > FLOOD;
      this.tidying = undefined;
      this.written = 0;
      if (this.flooded) this.tidySoon();
      else this.pack();
    }, TIDY_MS).unref();
  }

  private pack(): void {
    const { normal } = this.terminal.buffer;
    this.catchUp();
    this.trimHistory();
    let start = 0;
    for (let end = BLOCK; end <= normal.baseY - BLOCK; end++) {
      // A block holds whole lines, so that a viewer of another width can wrap them again.
      if (end - start < BLOCK || normal.getLine(end)?.isWrapped) continue;
      const range = { start, end: end - 1 };
      const text = this.serializer.serialize({ range, excludeModes: true, excludeAltBuffer: true });
      this.history.add(`${text}\x1b[0m\r\n`, end - start);
      start = end;
    }
    if (start > 0) dropOldest(this.terminal, start);
  }
}
