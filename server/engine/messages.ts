// Messages between seats and the owner.
import { messageText } from "../context/briefs";
import { Problem } from "../core/errors";
import { assertRunning, byId, newDelivery, newId, now } from "../core/items";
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
    const message = newMessage(run, from, input);
    const title = `Message from ${from}`;
    const interrupts = message.urgency !== "low";
    const delivery = newDelivery({
      seat: message.to,
      kind: "message",
      about: message.id,
      title,
      text: messageText(message),
      interrupts,
    });
    const gist = headline(message.blocker ?? message.ask ?? message.context);
    return {
      event: { type: "message.sent", text: `${from} to ${message.to}: ${gist}` },
      put: {
        messages: [...answeredBy(run, message).map((asked) => ({ ...asked, answer: message.id })), message],
        deliveries: message.to === OWNER ? [] : [delivery],
      },
    };
  });
  return receipt(
    after,
    after.messages.findLast((message) => message.from === from),
  );
}

function newMessage(run: Run, from: string, input: SendInput): Message {
  const names = [OWNER, ...run.seats.map(({ id }) => id)].filter((name) => name !== from);
  const to = names.find((name) => name.toLowerCase() === input.to.trim().toLowerCase());
  if (!to)
    throw new Problem(`There is nobody named "${input.to}" to write to.`, `Send it to one of: ${names.join(", ")}.`);
  const [context, ask, blocker] = [
    input.context?.trim() ?? "",
    input.ask?.trim() || null,
    input.blocker?.trim() || null,
  ];
  if (!context && !ask && !blocker) throw new Problem("The message is empty.", "Give a context, an ask or a blocker.");
  const replyTo = input.replyTo ? byId(run.messages, input.replyTo, "message").id : null;
  const { evidence = [], urgency = "normal" } = input;
  return { id: newId(), from, to, context, ask, evidence, urgency, blocker, replyTo, answer: null, at: now() };
}

/** A reply answers the message that it names. Agents often name none; theirs answers what they had been asked by its reader. */
function answeredBy(run: Run, reply: Message): Message[] {
  const open = run.messages.filter((asked) => isOpen(asked) && asked.from === reply.to);
  if (reply.replyTo)
    return open.filter(({ id, to }) => id === reply.replyTo && (to === reply.from || reply.from === OWNER));
  return open.filter(
    ({ id, to }) => to === reply.from && run.deliveries.some((d) => d.about === id && d.state === "delivered"),
  );
}

function receipt(run: Run, message: Message | undefined): string {
  if (!message) return "Sent.";
  const sent = `Sent to ${message.to} as ${message.id}.`;
  const reader = run.seats.find(({ id }) => id === message.to);
  if (reader && !workFor(run, reader))
    return `${sent} It is read only once a claim has passed the checks, so do not wait for an answer.`;
  if (!isOpen(message)) return sent;
  if (!reader && run.unattended) return `${sent} This run is unattended, so no answer will come: decide for yourself.`;
  return `${sent} The answer will come as a message. Go on with what does not depend on it, or end your turn.`;
}
