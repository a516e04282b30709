// One program in a pty: its output goes to the emulator and the backlog, and its last screen to a file.
import { randomUUID } from "node:crypto";
import { EventEmitter } from "node:events";
import { closeSync, constants, openSync, writeFileSync } from "node:fs";
import { type IPty, spawn } from "node-pty";
import { Backlog } from "./backlog";
import { Emulator, type Screen } from "./emulator";
import { MAX_ESCAPE, UNFINISHED_ESCAPE } from "./escapes";
import type { LastScreen, Program } from "./wire";

const START = { cols: 100, rows: 30 };
/** The emulator drops output when flooded, so the program is paused while this much is unparsed. */
const MAX_UNPARSED = 256 * 1024;

export class Terminal extends EventEmitter<{ output: []; size: [number, number]; exit: [] }> {
  /** Tells this program's offsets from those of an earlier one in the same seat. */
  readonly epoch = randomUUID();
  readonly backlog = new Backlog();
  private readonly pty: IPty;
  private readonly emulator = new Emulator(START.cols, START.rows, (reply) => this.input(reply));
  private unparsed = 0;
  private unfinished = "";
  private exited = false;

  constructor({ file, args, cwd, env }: Program, record: string) {
    super();
    this.setMaxListeners(0);
    this.pty = spawn(file, args, { ...START, cwd, env, name: "xterm-256color" });
    // On Node 20 a program's last output is lost unless the other end of the pty stays open.
    const held = openSync(String(Reflect.get(this.pty, "ptsName")), constants.O_RDWR | constants.O_NOCTTY);
    this.pty.onData((text) => this.output(text));
    this.pty.onExit(({ exitCode, signal }) => {
      this.exited = true;
      closeSync(held);
      this.emulator.write("", () => this.end(record, signal ? `signal ${signal}` : `code ${exitCode}`));
    });
  }

  input(text: string): void {
    if (!this.exited) this.pty.write(text);
  }

  resize(cols: number, rows: number): void {
    if (this.exited || (cols === this.pty.cols && rows === this.pty.rows)) return;
    this.pty.resize(cols, rows);
    this.emulator.write("", () => this.emulator.resize(cols, rows));
    this.emit("size", cols, rows);
  }

  /** The screen as it is at `offset`, which is never inside an escape sequence. */
  snapshot(take: (screen: Screen, offset: number) => void): void {
    const offset = this.backlog.end;
    this.emulator.write("", () => take(this.emulator.screen(), offset));
  }

  private output(chunk: string): void {
    const text = this.unfinished + chunk;
    this.unfinished = UNFINISHED_ESCAPE.exec(text.slice(-MAX_ESCAPE))?.[0] ?? "";
    const bytes = Buffer.from(text.slice(0, text.length - this.unfinished.length));
    this.backlog.append(bytes);
    this.emit("output");
    this.unparsed += bytes.length;
    if (this.unparsed > MAX_UNPARSED) this.pty.pause();
    this.emulator.write(bytes, () => {
      this.unparsed -= bytes.length;
      if (this.unparsed <= MAX_UNPARSED / 2) this.pty.resume();
    });
  }

  private end(record: string, exit: string): void {
    const last: LastScreen = { ...this.emulator.screen(), text: this.emulator.lastLines(20), exit };
    try {
      writeFileSync(record, JSON.stringify(last));
    } catch (error) {
      // The other terminals must go on, even on a full disk.
      console.error(error);
    }
    this.emit("exit");
    setImmediate(() => this.emulator.dispose());
  }
}
