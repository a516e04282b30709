// Private runs keep a message's words only until its reader has them.

import type { Message, Run } from "../model/run";
import { OWNER } from "../model/team";
import { isOpen } from "./asks";
import { ownTurns } from "./shifts";

/** Stands where words were. */
export const UNSTORED = "(not stored)";

/** What is for the owner, a BLOCKER included, is kept until it is answered or the run has ended. */
export function isSpentMessage(run: Run, message: Message): boolean {
  if (!run.private || message.hash) return false;
  if (run.endedAt) return true;
  if (message.to === OWNER || message.blocker !== null) {
    if (isOpen(message) || (message.to === OWNER && message.answer === null)) return false;
  }
  // Before its model's first answer, a program that dies has to be given the message again.
  const hasAnswered = (seat: string): boolean => run.seats.some((each) => each.id === seat && ownTurns(each) > 0);
  return run.deliveries.every(
    ({ about, seat, state }) =>
      about !== message.id || state === "dropped" || (state === "delivered" && hasAnswered(seat)),
  );
}

export function withoutWords(message: Message): Message {
  const { context, ask, blocker } = message;
  return { ...message, context: context && UNSTORED, ask: ask && UNSTORED, blocker: blocker && UNSTORED };
}
