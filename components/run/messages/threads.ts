// Messages gathered into threads, and the filters on them.

import type { Detail } from "@/components/client/urls";
import type { Message, Run } from "@/server/core/model/run";
import { isOpen } from "@/server/core/workflow/asks";

export type Filters = Pick<Detail, "agent" | "room" | "urgency" | "open">;
export type Thread = [Message, ...Message[]];

/** A message follows the one that it replies to or, without naming it, answers. */
export function threadsOf(messages: Message[]): Thread[] {
  const asked = new Map(messages.map(({ id, answer }) => [answer, id]));
  const threads = new Map<string | undefined, Thread>();
  for (const message of messages) {
    const thread = threads.get(message.replyTo ?? asked.get(message.id));
    thread?.push(message);
    threads.set(message.id, thread ?? [message]);
  }
  return [...new Set(threads.values())];
}

export function matches(run: Run, message: Message, { agent, room, urgency, open }: Filters): boolean {
  const involves = (seat: string) =>
    message.from === seat ||
    message.to === seat ||
    run.deliveries.some((each) => each.about === message.id && each.seat === seat);
  return (
    (!room || message.to === `#${room}`) &&
    (!urgency || message.urgency === urgency) &&
    (!open || isOpen(message)) &&
    (!agent || involves(agent))
  );
}
