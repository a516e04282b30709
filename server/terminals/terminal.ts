// One program in a pty: its output goes to the emulator and the backlog, and its last screen to a file.
import { randomUUID } from "node:crypto";
import { EventEmitter } from "node:events";
import { closeSync, constants, openSync, writeFileSync } from "node:fs";
import { type IPty, spawn } from "node-pty";
import { Backlog } from "./backlog";
import { Emulator } from "./emulator";
import { MAX_ESCAPE, UNFINISHED_ESCAPE } from "./escapes";
import { Keyboard } from "./keyboard";
import { Pacing, type Typing } from "./pacing";
import type { LastScreen, ProgramLaunch } from "./wire";

const START = { cols: 100, rows: 30 };

export class Terminal extends EventEmitter<{ output: []; size: [number, number]; exit: [] }> {
  /** Tells this program's offsets from those of an earlier one in the same seat. */
  readonly epoch = randomUUID();
  readonly backlog = new Backlog();
  readonly pacing: Pacing;
  private readonly pty: IPty;
  private readonly keyboard: Keyboard;
  /** Between two outputs its screen is that at the backlog's end, which is never inside an escape sequence. */
  readonly emulator = new Emulator(START.cols, START.rows, (reply) => this.input(reply));
  private unfinished = "";
  private exited = false;

  constructor({ file, args, cwd, env }: ProgramLaunch, record: string, typing: Typing = { into: null, at: -Infinity }) {
    super();
    this.setMaxListeners(0);
    this.pty = spawn(file, args, { ...START, cwd, env, name: "xterm-256color" });
    // On Node 20 a program's last output is lost unless the other end of the pty stays open.
    const held = openSync(String(Reflect.get(this.pty, "ptsName")), constants.O_RDWR | constants.O_NOCTTY);
    this.keyboard = new Keyboard(Number(Reflect.get(this.pty, "fd")));
    this.pacing = new Pacing(this.pty, typing);
    this.pty.onData((text) => this.output(text));
    this.pty.onExit(({ exitCode, signal }) => {
      this.exited = true;
      this.keyboard.dispose();
      closeSync(held);
      this.end(record, signal ? `signal ${signal}` : `code ${exitCode}`);
    });
  }

  /** From a person. */
  type(text: string): void {
    this.input(text);
    this.pacing.typed();
  }

  input(text: string): void {
    if (!this.exited) this.keyboard.type(text);
  }

  resize(cols: number, rows: number): void {
    if (this.exited || (cols === this.pty.cols && rows === this.pty.rows)) return;
    this.pty.resize(cols, rows);
    this.emulator.resize(cols, rows);
    this.emit("size", cols, rows);
  }

  private output(chunk: string): void {
    const text = this.unfinished + chunk;
    this.unfinished = UNFINISHED_ESCAPE.exec(text.slice(-MAX_ESCAPE))?.[0] ?? "";
    const whole = text.slice(0, text.length - this.unfinished.length);
    this.backlog.append(Buffer.from(whole));
    this.emit("output");
    this.pacing.read(chunk.length);
    this.emulator.write(whole, this.pacing.pauses > 0);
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
