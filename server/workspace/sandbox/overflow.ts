// Keeping the whole of an output that its agent's program will cut.
import { openSync, writeFileSync } from "node:fs";
import type { Ticket } from "./ticket";

export function keepOverflow({ bytes, lines, file, notice }: NonNullable<Ticket["overflow"]>) {
  const held: Buffer[] = [];
  const seen = { bytes: 0, lines: 0 };
  let opened: number | undefined;
  let hasFailed = false;
  return {
    take(chunk: Buffer): void {
      if (hasFailed) return;
      held.push(chunk);
      seen.bytes += chunk.length;
      if (opened === undefined) seen.lines += chunk.toString("latin1").split("\n").length - 1;
      if (seen.bytes <= bytes && seen.lines <= lines) return;
      try {
        // The agent can write in that folder, so a link that it left there is not followed.
        opened ??= openSync(file, "wx");
        writeFileSync(opened, Buffer.concat(held.splice(0)));
      } catch {
        hasFailed = true;
      }
    },
    notice: (): string => (opened === undefined || hasFailed ? "" : notice),
  };
}
