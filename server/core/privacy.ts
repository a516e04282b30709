// Private runs keep a message's words only until its reader has them.
import type { Message, Run } from "./run";
import { isOpen } from "./ship-gate";
import { OWNER } from "./team";

/** Stands where words were. */
export const UNSTORED = "(not stored)";

/** What is for the owner, a BLOCKER included, is kept until it is answered or the run has ended. */
export function isSpentMessage(run: Run, message: Message): boolean {
  if (!run.private || message.hash) return false;
  if (run.endedAt) return true;
  if (message.to === OWNER || message.blocker !== null) {
    if (isOpen(message) || (message.to === OWNER && message.answer === null)) return false;
  }
  return run.deliveries.every(({ about, state }) => about !== message.id || state !== "queued");
}

export function withoutWords(message: Message): Message {
  const { context, ask, blocker } = message;
  return { ...message, context: context && UNSTORED, ask: ask && UNSTORED, blocker: blocker && UNSTORED };
}
