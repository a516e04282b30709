// Brings Muster's deliveries into the next request to the model. Nothing is typed, so the input line is left alone.
import { randomUUID } from "node:crypto";
import type { Part } from "./internals";

/** How often an idle agent is woken again. Its interface drops a hint that comes just as a turn ends. */
const WAKE_MS = 250;

export type GeminiInbox = ReturnType<typeof geminiInbox>;

/** `steer` gives the program a hint, with which its interface starts a turn. That flattens text, so it carries only a mark. */
export function geminiInbox(steer: (hint: string) => void) {
  const mark = randomUUID();
  let batch: { part: Part; settle(isRead: boolean): void } | null = null;
  let onArrival = (): void => {};

  return {
    hand(text: string): Promise<boolean> {
      const wake = setInterval(() => steer(mark), WAKE_MS);
      return new Promise<boolean>((settle) => {
        batch = { part: { text }, settle };
        onArrival();
        steer(mark);
      }).finally(() => clearInterval(wake));
    },

    /** Resolves when a batch is waiting. */
    arrival: (): Promise<void> =>
      new Promise((resolve) => {
        onArrival = resolve;
        if (batch) resolve();
      }),

    /** A request's parts without the marks, and with the batch that is waiting. */
    fill(parts: Part[]): Part[] {
      const own = parts.flatMap((part) => {
        if (!part.text?.includes(mark)) return [part];
        const text = part.text.replaceAll(mark, "");
        return /<user_input>\s*<\/user_input>/.test(text) ? [] : [{ text }];
      });
      return batch ? [...own, batch.part] : own;
    },

    giveBack(): void {
      batch?.settle(false);
      batch = null;
    },

    /** Confirms the batch if it is among these parts, and gives its text. */
    confirm(parts: Part[]): string | undefined {
      if (!batch || !parts.includes(batch.part)) return undefined;
      const { part, settle } = batch;
      batch = null;
      settle(true);
      return part.text;
    },
  };
}
