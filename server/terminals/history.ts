// Older scrollback, as compressed text. In xterm a line takes 12 bytes a column, however little is on it.
import { deflateRawSync, inflateRawSync } from "node:zlib";

export class OutputHistory {
  private blocks: { rows: number; packed: Uint8Array }[] = [];

  /** `text` draws this many rows, and leaves the cursor at the start of the next. */
  add(text: string, rows: number): void {
    // The copy lets go of zlib's larger buffer.
    this.blocks.push({ rows, packed: new Uint8Array(deflateRawSync(text, { level: 1 })) });
  }

  /** Drops the blocks that have none of the latest `rows` in them. */
  keep(rows: number): void {
    let spare = this.blocks.reduce((sum, block) => sum + block.rows, -rows);
    while (this.blocks[0] && this.blocks[0].rows <= spare) spare -= this.blocks.shift()?.rows ?? 0;
  }

  text(): string {
    return this.blocks.map(({ packed }) => inflateRawSync(packed).toString()).join("");
  }
}
