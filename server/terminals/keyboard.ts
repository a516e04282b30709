// Input to a pty. node-pty writes through the thread pool, which adds two changes of thread to each keystroke.
import { writeSync } from "node:fs";

/** How soon to try again while the program is not reading. */
const RETRY_MS = 2;

export class Keyboard {
  private readonly queue: Buffer[] = [];
  private retry: NodeJS.Timeout | undefined;
  private readonly descriptor: number;

  /** `descriptor` does not block. */
  constructor(descriptor: number) {
    this.descriptor = descriptor;
  }

  type(text: string): void {
    if (text && this.queue.push(Buffer.from(text)) === 1) this.flush();
  }

  dispose(): void {
    clearTimeout(this.retry);
  }

  private flush(): void {
    try {
      for (let [bytes] = this.queue; bytes; [bytes] = this.queue) {
        const written = writeSync(this.descriptor, bytes);
        if (written < bytes.length) this.queue[0] = bytes.subarray(written);
        else this.queue.shift();
      }
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code === "EAGAIN") this.retry = setTimeout(() => this.flush(), RETRY_MS);
      else this.queue.length = 0;
    }
  }
}
