import serialize from "@xterm/addon-serialize";
import headless from "@xterm/headless";
import fc from "fast-check";
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { Emulator } from "./emulator";
import { parseNow } from "./internals";

const [COLS, ROWS, KEPT] = [20, 6, 3000];

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

function xterm(text, scrollback, cols = COLS) {
  const terminal = new headless.Terminal({ cols, rows: ROWS, scrollback, allowProposedApi: true });
  parseNow(terminal, text);
  return terminal;
}

/** Each row's text, and the style that it starts in. */
function rowsOf(buffer) {
  return Array.from({ length: buffer.length }, (_, row) => {
    const line = buffer.getLine(row);
    const [text, cell] = [line.translateToString(true), line.getCell(0)];
    return cell.getChars() ? `${text} ${cell.getFgColor()} ${Boolean(cell.isBold())}` : text;
  });
}

function shown({ buffer: { normal, active }, modes }) {
  const rows = rowsOf(normal).slice(-KEPT - ROWS);
  return { rows, screen: rowsOf(active).slice(-ROWS), cursor: [active.cursorX, active.cursorY], modes };
}

const lines = (count, text) => Array.from({ length: count }, (_, index) => `${text}${index}\r\n`);

const flood = fc
  .tuple(
    fc.constantFrom(1, 150, 700, 4000),
    fc.constantFrom("n", "é漢", "a line that is long enough to wrap", "\x1b[32mgreen\x1b[0m\x1b[K", "\x1b[34m", "\r\n"),
  )
  .map(([count, text]) => lines(count, text));
const control = fc
  .constantFrom(
    "\x1b[1m",
    "\x1b[31m",
    "\x1b[m",
    "\x1b[H",
    "\x1b[2J",
    "\x1b[3J",
    "\x1bc",
    "\x1b[?2004h",
    "\x1b[2;4r",
    "\x1b[r",
  )
  .map((sequence) => [sequence]);
const fullScreen = flood.map((pieces) => ["\x1b[?1049h\x1b[3J", ...pieces, "\x1b[?1049l"]);

test("a new viewer sees what a terminal that had parsed everything would show, scrollback included", () => {
  const steps = fc.array(fc.tuple(fc.oneof(flood, flood, control, control, fullScreen), fc.boolean()), {
    maxLength: 8,
  });
  const sameAsXterm = fc.property(steps, (played) => {
    const emulator = new Emulator(COLS, ROWS, () => {});
    for (const [pieces, pause] of played) {
      for (const piece of pieces) emulator.write(piece);
      if (pause) vi.runAllTimers();
    }
    // Both go through the serializer, which cannot draw an empty row that wraps.
    const serializer = new serialize.SerializeAddon();
    xterm(played.flatMap(([pieces]) => pieces).join(""), KEPT).loadAddon(serializer);
    expect(shown(xterm(emulator.screen().screen, 5000))).toEqual(shown(xterm(serializer.serialize(), KEPT)));
  });
  fc.assert(sameAsXterm, { numRuns: 40, seed: 1 });
});

test("packed scrollback is wrapped again at a new width", () => {
  const emulator = new Emulator(COLS, ROWS, () => {});
  const text = lines(500, "a line that is long enough to wrap").join("");
  emulator.write(text);
  vi.runAllTimers();
  emulator.resize(60, ROWS);
  expect(shown(xterm(emulator.screen().screen, KEPT, 60))).toEqual(shown(xterm(text, KEPT, 60)));
});

test.each([3, 7, 5000])("a glimpse after %i plain lines has the true screen and modes", (count) => {
  const pieces = ["\x1b[?2004hold\r\nscreen\x1b[H", ...lines(count, "a line that is long enough to wrap"), "half"];
  const emulator = new Emulator(COLS, ROWS, () => {});
  for (const piece of pieces) emulator.write(piece);
  expect(shown(xterm(emulator.glimpse().screen, 0))).toEqual(shown(xterm(pieces.join(""), 0)));
  expect(shown(xterm(emulator.screen().screen, KEPT))).toEqual(shown(xterm(pieces.join(""), KEPT)));
});

test("a query after a flood is answered at once, with the cursor's true place", () => {
  const replies = [];
  const emulator = new Emulator(COLS, ROWS, (reply) => replies.push(reply));
  for (const piece of [...lines(10_000, "n"), "abc", "\x1b[6n"]) emulator.write(piece);
  expect(replies).toEqual([`\x1b[${ROWS};4R`]);
});

test("a viewer that starts afresh has the program's margins, mouse and cursor", () => {
  const before = "\x1b[?1002h\x1b[?1006h\x1b[6Hstatus\x1b[1;5r\x1b[3Habove";
  const after = `${lines(10, "n").join("")}\x1b[?1006$p\x1b[?25$p`;
  const emulator = new Emulator(COLS, ROWS, () => {});
  emulator.write(before);
  // The viewer saw the cursor being hidden, and missed its return.
  const viewer = xterm("\x1b[?25l", KEPT);
  const replies = [];
  viewer.onData((reply) => replies.push(reply));
  viewer.reset();
  parseNow(viewer, emulator.screen().screen + after);
  expect.soft(shown(viewer)).toEqual(shown(xterm(before + after, KEPT)));
  expect(replies).toEqual(["\x1b[?1006;1$y", "\x1b[?25;1$y"]);
});

test("an emoji takes two columns, as agent programs count it", () => {
  const replies = [];
  new Emulator(COLS, ROWS, (reply) => replies.push(reply)).write("✅😀\x1b[6n");
  expect(replies).toEqual(["\x1b[1;5R"]);
});
