// Typing goes before a flood. A flood keeps two cores busy, and an echo would wait for its turn at each of its steps.
import type { IPty } from "node-pty";

/** For this long after a key, its writer counts as still typing. */
const TYPING_MS = 500;
/** Meanwhile another terminal is read at no more than this rate, which only a flood comes near. */
const RATE = { characters: 32 * 1024, ms: 50 };

/** One for all terminals of a keeper. */
export type Typing = { into: unknown; at: number };

export class Pacing {
  private readonly pty: IPty;
  private readonly typing: Typing;
  private window = { since: 0, characters: 0 };
  private paused = { at: 0, count: 0 };

  constructor(pty: IPty, typing: Typing) {
    this.pty = pty;
    this.typing = typing;
  }

  /** How often in a row it has just been paused, because it had more to say than was read. */
  get pauses(): number {
    return performance.now() - this.paused.at < 3 * RATE.ms ? this.paused.count : 0;
  }

  typed(): void {
    Object.assign(this.typing, { into: this, at: performance.now() });
  }

  read(characters: number): void {
    const now = performance.now();
    if (this.typing.into === this || now - this.typing.at > TYPING_MS) return;
    if (now - this.window.since >= RATE.ms) this.window = { since: now, characters: 0 };
    this.window.characters += characters;
    if (this.window.characters < RATE.characters || !this.isRunning()) return;
    this.paused = { at: now, count: this.pauses + 1 };
    this.pty.pause();
    setTimeout(() => this.pty.resume(), this.window.since + RATE.ms - now);
  }

  /** node-pty drops what is unread soon after a program's exit. */
  private isRunning(): boolean {
    try {
      return process.kill(this.pty.pid, 0);
    } catch {
      return false;
    }
  }
}
