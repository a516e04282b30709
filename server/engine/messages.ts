// Messages between seats, rooms and the owner.

import { messageText } from "../context/briefs";
import { answerMissing } from "../context/plan-signals";
import { addressOf, readersFor } from "../core/addresses";
import { readersOf, ringOf } from "../core/asks";
import type { Change } from "../core/change";
import { Problem } from "../core/errors";
import { assertRunning, byId, newDelivery, newId, now } from "../core/items";
import { UNSTORED, withoutWords } from "../core/privacy";
import type { Message, Run } from "../core/run";
import { isOpen } from "../core/ship-gate";
import { OWNER } from "../core/team";
import { headline } from "../core/text";
import type { SendInput } from "../core/tools";
import { workFor } from "../core/work";
import { commit, type Engine, type Target } from "./engine";

/** `from` is a seat or the owner. Gives what the sender should know. */
export async function sendMessage(engine: Engine, target: Target, from: string, input: SendInput): Promise<string> {
  const after = await commit(engine, target, (run) => {
    assertRunning(run);
    return sent(run, from, input);
  });
  return receipt(
    after,
    after.messages.findLast((message) => message.from === from),
  );
}

export function sent(run: Run, from: string, input: SendInput): Change {
  const message = newMessage(run, from, input);
  const carried = {
    kind: "message",
    about: message.id,
    title: `Message from ${from}`,
    text: messageText(message),
  } as const;
  const gist = run.private ? UNSTORED : headline(message.blocker ?? message.ask ?? message.context);
  return {
    event: { type: "message.sent", text: `${from} to ${message.to}: ${gist}` },
    put: {
      messages: [...answeredBy(run, message).map((asked) => ({ ...asked, answer: message.id })), message],
      deliveries: readersFor(run, message).map(({ id }) =>
        newDelivery({ ...carried, seat: id, interrupts: message.urgency !== "low" }),
      ),
    },
  };
}

function newMessage(run: Run, from: string, input: SendInput): Message {
  const replyTo = input.replyTo ? byId(run.messages, input.replyTo, "message") : undefined;
  const to = addressOf(run, from, input.to, replyTo);
  const [context, ask, blocker] = [
    input.context?.trim() ?? "",
    input.ask?.trim() || null,
    input.blocker?.trim() || null,
  ];
  if (!context && !ask && !blocker) throw new Problem("The message is empty.", "Give a context, an ask or a blocker.");
  const { evidence = [], urgency = "normal" } = input;
  const unanswered = { answer: null, hash: null, reminders: 0, at: now() };
  return {
    id: newId(),
    from,
    to,
    context,
    ask,
    evidence,
    urgency,
    blocker,
    replyTo: replyTo?.id ?? null,
    ...unanswered,
  };
}

/** A reply answers the message that it names. Agents often name none; theirs answers what its reader had asked them, unless it only asks back. */
function answeredBy(run: Run, reply: Message): Message[] {
  const open = run.messages.filter(
    (asked) => isOpen(asked) && (asked.from === reply.to || (asked.to === reply.to && asked.to.startsWith("#"))),
  );
  const sent = (id: string): Run["deliveries"] =>
    run.deliveries.filter(({ about, seat }) => about === id && seat === reply.from);
  if (reply.replyTo)
    return open.filter(({ id }) => id === reply.replyTo && (reply.from === OWNER || sent(id).length > 0));
  return reply.context ? open.filter(({ id }) => sent(id).some(({ state }) => state === "delivered")) : [];
}

function receipt(run: Run, message: Message | undefined): string {
  if (!message) return "Sent.";
  const sent = `Sent to ${message.to} as ${message.id}.`;
  const readers = readersOf(run, message);
  if (message.to !== OWNER && !readers.some((reader) => workFor(run, reader))) {
    const when = readers.length > 0 ? "once a claim has passed the checks" : "by those who start later";
    return `${sent} It is read only ${when}, so do not wait for an answer.`;
  }
  if (!isOpen(message)) return sent;
  if (message.to === OWNER && run.unattended)
    return `${sent} This run is unattended, so no answer will come: decide for yourself.`;
  return `${sent} The answer will come as a message. Go on with what does not depend on it, or end your turn.`;
}

export function chased(run: Run, ask: Message): Change {
  const readers = readersOf(run, ask).map(({ id }) => id);
  const reminder = {
    kind: "reminder",
    title: `Reminder: ${ask.from} has no answer yet`,
    text: answerMissing(run.private ? withoutWords(ask) : ask, ringOf(run, ask)),
  } as const;
  return {
    event: { type: "seat.reminded", text: `${readers.join(", ")} was reminded to answer ${ask.from}` },
    put: {
      messages: [{ ...ask, reminders: ask.reminders + 1 }],
      deliveries: readers.map((seat) => newDelivery({ seat, ...reminder })),
    },
  };
}
