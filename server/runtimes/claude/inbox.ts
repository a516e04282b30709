// Brings deliveries into Claude Code. A hook waits in the background; when it exits with 2, its text wakes an idle agent,
// and reaches a busy one after the current tool.
import { randomUUID } from "node:crypto";
import { EventEmitter, once } from "node:events";
import { writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { HookAnswer } from "../bridge/listener";

/** Claude Code cuts a hook's text at 10,000 characters. */
export const MAX_TEXT = 9000;
/** A batch that Claude Code has not even queued by now is sent again. */
const LOST_MS = 20_000;

export function claudeInbox() {
  const events = new EventEmitter<{ waiter: []; settled: [boolean] }>();
  let waiter: ((answer: HookAnswer) => void) | null = null;
  let mark: string | null = null;
  let lost: NodeJS.Timeout | undefined;

  return {
    /** Waiters pile up, one for each event, so each releases the one before. */
    wait(gone: AbortSignal): Promise<HookAnswer> {
      waiter?.({});
      return new Promise((resolve) => {
        waiter = resolve;
        gone.addEventListener("abort", () => {
          if (waiter === resolve) waiter = null;
        });
        events.emit("waiter");
      });
    },

    async hand(text: string): Promise<boolean> {
      while (!waiter) await once(events, "waiter");
      mark = `<!-- ${randomUUID().slice(0, 8)} -->`;
      waiter({ code: 2, stderr: `${mark}\n${fitToHook(text)}` });
      waiter = null;
      lost = setTimeout(() => events.emit("settled", false), LOST_MS);
      const [confirmed] = await once(events, "settled");
      clearTimeout(lost);
      mark = null;
      return confirmed;
    },

    queued(text: string): void {
      if (mark && text.includes(mark)) clearTimeout(lost);
    },

    submitted(text: string): void {
      if (mark && text.includes(mark)) events.emit("settled", true);
    },
  };
}

/** What is too long for a hook goes into a file. */
export function fitToHook(text: string): string {
  if (text.length <= MAX_TEXT) return text;
  const file = join(tmpdir(), `muster-${randomUUID().slice(0, 8)}.xml`);
  writeFileSync(file, text, { flag: "wx" });
  return `This is too long to show here. Read all of ${file} before you go on. It starts:\n\n${text.slice(0, MAX_TEXT / 2)}`;
}
