// Messages between seats, rooms and the owner.

import { messageText, ownerSaidMore } from "../../context/briefs";
import { answerMissing } from "../../context/plan-signals";
import { Problem } from "../../core/errors";
import { applyChange, type Change } from "../../core/model/change";
import { assertRunning, byId, newDelivery, newId, newSignal, now } from "../../core/model/items";
import type { Delivery, Message, Run, Seat } from "../../core/model/run";
import { OWNER } from "../../core/model/team";
import type { SendInput } from "../../core/model/tools";
import { headline } from "../../core/text";
import { addressOf, plainName, readersFor } from "../../core/workflow/addresses";
import { isOpen, readersOf, ringOf } from "../../core/workflow/asks";
import { ownerWords } from "../../core/workflow/owner-words";
import { UNSTORED, withoutWords } from "../../core/workflow/privacy";
import { owes, workFor } from "../../core/workflow/work";
import { writeReport } from "../delivery/report";
import { commit, type Engine, runOf, type Target, until } from "../engine";
import { treeOf } from "../runs/files";
import { forgetWords } from "../runs/privacy";

/** `from` is a seat or the owner. Gives what the sender should know. */
export async function sendMessage(engine: Engine, target: Target, from: string, input: SendInput): Promise<string> {
  // The end of a run drops what is queued and writes the report, so a late answer comes after both.
  if (from === OWNER) await until(engine, target.runId, ({ endedAt, closed }) => !endedAt || closed);
  // A message must get through even when git cannot read its author's worktree.
  const seen = input.evidence?.length
    ? await treeOf(runOf(engine, target.runId), from).catch(() => undefined)
    : undefined;
  const after = await commit(engine, target, (run) => {
    if (from !== OWNER || !run.messages.some((asked) => asked.id === input.replyTo && isOpen(asked)))
      assertRunning(run);
    return messageSent(run, from, input, seen);
  });
  if (after.closed) {
    await forgetWords(engine, after.id);
    await writeReport(engine, after.id);
  }
  const message = after.messages.findLast((each) => each.from === from);
  return message ? receipt(after, message) + stillOpen(after, message) : "Sent.";
}

export function messageSent(run: Run, from: string, input: SendInput, seen?: string): Change {
  const message = { ...newMessage(run, from, input), ...(seen && { seen }) };
  const carried = {
    kind: "message",
    about: message.id,
    title: `Message from ${from}`,
    text: messageText(message),
  } as const;
  const gist = run.private ? UNSTORED : headline(message.blocker ?? message.ask ?? message.context);
  const closed = input.withdraw ? withdrawnBy(run, message) : answeredBy(run, message);
  const messages = [...closed.map((asked) => ({ ...asked, answer: message.id })), message];
  // After the end, an answer waits for a follow-up, which a private run's words do not live to see.
  const readers = run.endedAt && run.private ? [] : readersFor(run, message).filter(({ retired }) => !retired);
  const deliveries = readers.map(({ id }) =>
    newDelivery({ ...carried, seat: id, interrupts: message.urgency !== "low" }),
  );
  return {
    event: {
      type: "message.sent",
      message: message.id,
      text: `${from} to ${message.to}${input.withdraw ? ", withdrawing what it sent" : ""}: ${gist}`,
    },
    put: {
      messages,
      deliveries: [...deliveries, ...forReviewers(applyChange(run, { put: { messages } }), message, readers)],
    },
  };
}

/** An oracle that has its brief already would otherwise judge without the owner's latest words. */
function forReviewers(run: Run, message: Message, readers: Seat[]): Delivery[] {
  if (message.from !== OWNER || run.endedAt) return [];
  const words = ownerWords({ ...run, private: false }).filter((word) => word.message === message.id);
  const text = ownerSaidMore(run.private ? words.map((word) => ({ ...word, on: null })) : words);
  return run.seats
    .filter((seat) => seat.mode === "oracle" && owes(run, seat) === "verdict" && !readers.includes(seat))
    .map(({ id }) => ({ ...newSignal(id, `The owner wrote to ${message.to}`, text), about: message.id }));
}

/** The sender's own open messages that this one takes back: the one that it names, or else all to the same reader. */
function withdrawnBy(run: Run, { from, to, replyTo }: Message): Message[] {
  const own = run.messages.filter((message) => message.from === from && isOpen(message));
  const meant = own.filter((message) => (replyTo ? message.id === replyTo : message.to === to));
  if (meant.length > 0) return meant;
  throw new Problem(
    `You have no open ask or blocker ${replyTo ? `with the id ${replyTo}` : `to ${to}`}.`,
    own.length > 0 ? `Name one of yours in replyTo: ${own.map(({ id }) => id).join(", ")}.` : "Go on with your work.",
  );
}

/** For an agent that hands in its work; empty if it has no open BLOCKER. */
export function blockersLeft(run: Run, seat: string): string {
  return run.messages
    .filter((message) => message.from === seat && message.blocker !== null && isOpen(message))
    .map((message) => `\nBefore you end your turn: your blocker ${message.id} is still open. ${howToWithdraw(message)}`)
    .join("");
}

function howToWithdraw({ id, to }: Message): string {
  return `The run cannot ship while it is. If it no longer stops you, withdraw it with \`send\`: to "${to}", replyTo "${id}", withdraw true, and in context what you decided.`;
}

/** The agent whose open message this answers. The owner and its readers can close it even once that agent has finished. */
function leftOpenBy(run: Run, from: string, given: string, replyTo: Message | undefined): string | undefined {
  if (!replyTo || !isOpen(replyTo) || (from !== OWNER && !wasSentTo(run, replyTo, from))) return undefined;
  const asker = run.seats.find(({ id }) => id === replyTo.from);
  return [asker?.id, asker?.agent].some((name) => name?.toLowerCase() === plainName(given)) ? asker?.id : undefined;
}

function wasSentTo(run: Run, message: Message, seat: string): boolean {
  return run.deliveries.some((delivery) => delivery.about === message.id && delivery.seat === seat);
}

function newMessage(run: Run, from: string, input: SendInput): Message {
  const replyTo = input.replyTo ? byId(run.messages, input.replyTo, "message") : undefined;
  const to = leftOpenBy(run, from, input.to, replyTo) ?? addressOf(run, from, input.to, replyTo);
  const [context, ask, blocker] = [
    input.context?.trim() ?? "",
    input.ask?.trim() || null,
    input.blocker?.trim() || null,
  ];
  if (!context && !ask && !blocker)
    throw new Problem(
      "The message is empty.",
      input.withdraw ? "Say why in context." : "Give a context, an ask or a blocker.",
    );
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

/** The open messages of a message's recipient, or of its room. */
function openWith(run: Run, { to }: Message): Message[] {
  return run.messages.filter(
    (asked) => isOpen(asked) && (asked.from === to || (asked.to === to && to.startsWith("#"))),
  );
}

/** Those of them that its sender has read. */
function owedBy(run: Run, reply: Message): Message[] {
  return openWith(run, reply).filter(({ id }) =>
    run.deliveries.some(({ about, seat, state }) => about === id && seat === reply.from && state === "delivered"),
  );
}

/**
 * A reply answers the message that it names. Agents often name none, so a plain statement answers the one ASK that it
 * can be meant for. A BLOCKER holds the run back, and is never closed by a guess.
 */
function answeredBy(run: Run, reply: Message): Message[] {
  if (reply.replyTo)
    return openWith(run, reply).filter(
      (asked) => asked.id === reply.replyTo && (reply.from === OWNER || wasSentTo(run, asked, reply.from)),
    );
  const owed = owedBy(run, reply);
  return owed.length === 1 && !owed[0]?.blocker && !reply.ask && !reply.blocker ? owed : [];
}

function stillOpen(run: Run, message: Message): string {
  const ids = owedBy(run, message).map(({ id }) => id);
  return ids.length > 0
    ? ` You have not answered ${ids.join(", ")} yet. To answer one, send a message that names it in replyTo.`
    : "";
}

function receipt(run: Run, message: Message): string {
  const sent = `Sent to ${message.to} as ${message.id}.`;
  if (run.seats.some(({ id, retired }) => id === message.to && retired))
    return `${sent} It has finished, so only the owner reads this.`;
  const readers = readersOf(run, message);
  if (message.to !== OWNER && !readers.some((reader) => workFor(run, reader))) {
    const when = readers.length > 0 ? "once a claim has passed the checks" : "by those who start later";
    return `${sent} It is read only ${when}, so do not wait for an answer.`;
  }
  if (!isOpen(message)) return sent;
  if (message.to === OWNER && run.unattended)
    return `${sent} This run is unattended, so no answer will come: decide for yourself.${message.blocker ? ` Your blocker stays open. ${howToWithdraw(message)}` : ""}`;
  return `${sent} The answer will come as a message. Go on with what does not depend on it, or end your turn.`;
}

export function askReminded(run: Run, ask: Message): Change {
  const readers = readersOf(run, ask).map(({ id }) => id);
  const reminder = {
    kind: "reminder",
    title: `Reminder: ${ask.from} has no answer yet`,
    text: answerMissing(run.private ? withoutWords(ask) : ask, ringOf(run, ask)),
  } as const;
  return {
    event: { type: "seat.reminded", seats: readers, text: `${readers.join(", ")} was reminded to answer ${ask.from}` },
    put: {
      messages: [{ ...ask, reminders: ask.reminders + 1 }],
      deliveries: readers.map((seat) => newDelivery({ seat, ...reminder })),
    },
  };
}
