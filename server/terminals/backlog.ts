// The latest output of a terminal, by byte offset. Each viewer reads it at its own pace.

/** Enough to ride out a reconnect; a viewer that falls further behind gets a fresh screen instead. */
const CAPACITY = 512 * 1024;

export class Backlog {
  /** The offset of the next byte to come. */
  end = 0;
  private readonly ring = Buffer.alloc(CAPACITY);

  append(bytes: Buffer): void {
    for (let done = 0; done < bytes.length; ) {
      const copied = bytes.copy(this.ring, this.end % CAPACITY, done);
      done += copied;
      this.end += copied;
    }
  }

  holds(offset: number): boolean {
    return Number.isInteger(offset) && offset >= Math.max(0, this.end - CAPACITY) && offset <= this.end;
  }

  /** Up to `limit` bytes from `offset`; they are valid until the next append. */
  read(offset: number, limit: number): Buffer {
    const start = offset % CAPACITY;
    return this.ring.subarray(start, start + Math.min(limit, this.end - offset));
  }
}
