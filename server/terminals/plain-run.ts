// Output that only adds lines. It asks nothing and sets no mode, so it can wait, and what would scroll away is never parsed.

// biome-ignore lint/suspicious/noControlCharactersInRegex: any control but a tab, a line end, a colour or an erasure within the line
const NOT_PLAIN = /[\0-\x08\x0b\x0c\x0e-\x1a\x1c-\x1f\x80-\x9f]|\x1b(?!\[[\d;:]*[mK])/;
// biome-ignore lint/suspicious/noControlCharactersInRegex: it matches the sequences that set colours and styles
const STYLE = /\x1b\[[\d;:]*m/g;
const RESETS = ["\x1b[m", "\x1b[0m", "\x1b[00m"];

export const isPlain = (text: string): boolean => !NOT_PLAIN.test(text);

function countLines(text: string): number {
  let lines = 0;
  for (let at = text.indexOf("\n"); at >= 0; at = text.indexOf("\n", at + 1)) if (text[at - 1] === "\r") lines++;
  return lines;
}

/** The sequences in `text` that decide the style at its end. */
function lastStyle(text: string): string {
  if (!text.includes("\x1b")) return "";
  const reset = Math.max(0, ...RESETS.map((sequence) => text.lastIndexOf(sequence)));
  return text.slice(reset).match(STYLE)?.join("") ?? "";
}

export class PlainRun {
  private pieces: { text: string; lines: number }[] = [];
  private style = "";
  private lines = 0;
  private characters = 0;

  get size(): number {
    return this.characters + this.style.length;
  }

  /** `lasting` is how many lines it takes to push all that came before out of the scrollback. */
  add(text: string, lasting: number): void {
    const lines = countLines(text);
    this.pieces.push({ text, lines });
    this.lines += lines;
    this.characters += text.length;
    for (let [first] = this.pieces; first && this.lines - first.lines > lasting; [first] = this.pieces) {
      this.pieces.shift();
      this.lines -= first.lines;
      this.characters -= first.text.length;
      const style = lastStyle(first.text);
      this.style = RESETS.some((reset) => style.startsWith(reset)) ? style : this.style + style;
    }
  }

  /** Its last `count` lines and what follows them; null if it has no more than those. */
  tail(count: number): string | null {
    if (this.lines <= count) return null;
    let from = this.pieces.length;
    for (let lines = 0; lines <= count; ) lines += this.pieces[--from]?.lines ?? 0;
    const text = this.pieces
      .slice(from)
      .map((piece) => piece.text)
      .join("");
    return text
      .split("\r\n")
      .slice(-count - 1)
      .join("\r\n");
  }

  /** Empties the run, and gives pieces that leave a terminal without margins as all of it would have. */
  take(): string[] {
    const texts = [this.style, ...this.pieces.map(({ text }) => text)];
    this.pieces = [];
    this.style = "";
    this.lines = this.characters = 0;
    return texts;
  }
}
