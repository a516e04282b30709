// Open ASKs that hold someone up: who must answer, who waits, and who waits on each other.
import type { Message, Run, Seat } from "../model/run";
import { OWNER } from "../model/team";

export const MAX_REMINDERS = 2;

export function isOpen(message: Message): boolean {
  return (message.ask !== null || message.blocker !== null) && message.answer === null;
}

/** Its own sender has closed it. */
export function isWithdrawn(run: Run, { from, answer }: Message): boolean {
  return run.messages.some((other) => other.id === answer && other.from === from);
}

/** The seats that have been sent a message, and can still answer it. */
export function readersOf(run: Run, message: Message): Seat[] {
  const sentTo = run.deliveries.filter(({ about, state }) => about === message.id && state !== "dropped");
  return run.seats.filter((seat) => !seat.retired && sentTo.some((delivery) => delivery.seat === seat.id));
}

/** An ASK to agents whose sender has not since handed in its work, and so may be waiting for the answer. */
export function pressingAsks(run: Run): Message[] {
  return run.messages.filter((message) => {
    if (message.to === OWNER || message.ask === null || !isOpen(message)) return false;
    const hasMovedOn = [...run.claims, ...run.verdicts].some(
      ({ seat, at }) => seat === message.from && at >= message.at,
    );
    const isGone = run.seats.some(({ id, retired }) => id === message.from && retired);
    // An oracle reads nothing before it has a commit to judge.
    return !hasMovedOn && !isGone && readersOf(run, message).some(({ mode, commit }) => mode !== "oracle" || commit);
  });
}

/** Every reader has had it, and has ended its turn without an answer. */
export function isIgnored(run: Run, message: Message): boolean {
  return readersOf(run, message).every(
    (seat) =>
      seat.state === "idle" &&
      !run.deliveries.some((d) => d.seat === seat.id && d.state === "queued") &&
      !awaitsHelp(run, seat),
  );
}

/** It waits for the owner's answer, or for a job that it has delegated. */
export function awaitsHelp(run: Run, seat: Seat): boolean {
  const asksOwner = !run.unattended && run.messages.some((m) => m.from === seat.id && m.to === OWNER && isOpen(m));
  return asksOwner || run.jobs.some(({ by, result }) => by === seat.id && !result);
}

export function isAbandoned(run: Run, message: Message): boolean {
  return message.reminders >= MAX_REMINDERS && isIgnored(run, message);
}

/** With nobody there to answer in the reader's place, the sender of an abandoned ASK must go on without. */
export function awaitedBy(run: Run, seat: Seat): Message | undefined {
  return pressingAsks(run).find((ask) => ask.from === seat.id && !(run.unattended && isAbandoned(run, ask)));
}

/** The seats, its sender first, that wait on each other round to this ASK; empty if there is no such ring. */
export function ringOf(run: Run, message: Message): string[] {
  const asks = pressingAsks(run);
  const follow = (ask: Message, path: string[]): string[] => {
    if (ask.to === message.from) return path;
    if (path.includes(ask.to)) return [];
    const rings = asks.filter(({ from }) => from === ask.to).map((next) => follow(next, [...path, ask.to]));
    return rings.find((ring) => ring.length > 0) ?? [];
  };
  return follow(message, [message.from]);
}
