// Who may address whom, and which seats a message reaches.

import { Problem } from "../errors";
import { ALL_ATTEMPTS } from "../model/attempts";
import type { Message, Run, Seat } from "../model/run";
import { OWNER } from "../model/team";
import { isOpen } from "./asks";
import { areRivals } from "./attempts";
import { isExaminer, isKeptFromExam } from "./examining";

/** The agents, seats and rooms that `from` may write to first. */
export function addressesOf(run: Run, from: string): string[] {
  const sender = run.seats.find(({ id }) => id === from);
  const job = run.jobs.find(({ id }) => id === sender?.job);
  if (job) return [OWNER, job.by];
  const talks = sender && run.team.agents[sender.agent]?.talks;
  const may = (name: string): boolean => !talks || talks.includes(name);
  const rooms = Object.entries(run.team.rooms).filter(
    ([room, members]) => !sender || (members.includes(sender.agent) && !(run.attempts && room === ALL_ATTEMPTS)),
  );
  const isOpenTo = (seat: Seat): boolean =>
    seat.job ? !sender || run.jobs.some(({ id, by }) => id === seat.job && by === from) : may(seat.agent);
  const isAcrossExam = (seat: Seat): boolean =>
    sender !== undefined &&
    [sender, seat].some((each) => isExaminer(run, each)) &&
    [sender, seat].some((each) => isKeptFromExam(run, each));
  return [
    ...(sender ? [OWNER] : []),
    ...run.seats
      .filter((seat) => seat.id !== from && !seat.retired && isOpenTo(seat) && !isAcrossExam(seat))
      .filter(({ id }) => !areRivals(run, from, id))
      .map(({ id }) => id),
    ...rooms.map(([room]) => `#${room}`).filter(may),
  ];
}

export function plainName(given: string): string {
  return given.trim().toLowerCase().replace(/^@/, "").replace("/", "-");
}

/** The seat, room or `owner` that a sender means by `given`. */
export function addressOf(run: Run, from: string, given: string, replyTo: Message | undefined): string {
  const name = plainName(given);
  const allowed = addressesOf(run, from);
  const seat = seatNamed(run, from, name, replyTo);
  const room = Object.keys(run.team.rooms).find((each) => each.toLowerCase() === name.replace(/^#/, ""));
  const to = name === OWNER ? OWNER : (seat?.id ?? (room && `#${room}`));
  const fix = `Send it to one of: ${allowed.join(", ")}.`;
  if (!to || to === from) throw new Problem(`There is nobody named "${given}" to write to.`, fix);
  if (seat?.retired) {
    const open = run.messages.find((message) => message.from === to && isOpen(message));
    throw new Problem(
      `${to} has finished.`,
      open ? `To close what it left open, name ${open.id} in replyTo. ${fix}` : fix,
    );
  }
  const hasWritten = run.messages.some(
    (m) => m.from === to && run.deliveries.some((d) => d.about === m.id && d.seat === from),
  );
  if (allowed.includes(to) || hasWritten) return to;
  throw new Problem(`The team's rules do not let ${from} address ${to}.`, fix);
}

/** An agent's name means the seat that is being answered, the one on the same task, or its only one at work. */
function seatNamed(run: Run, from: string, name: string, replyTo: Message | undefined): Seat | undefined {
  const sender = run.seats.find(({ id }) => id === from);
  const exact = run.seats.find(({ id }) => id.toLowerCase() === name);
  if (!sender && exact && !exact.retired && (exact.launches > 0 || !run.seats.some(({ task }) => task))) return exact;
  const copies = run.seats.filter(
    ({ id, agent, retired, job }) => agent.toLowerCase() === name && id !== from && !retired && !job,
  );
  const onTasks = copies.filter(({ task, mode }) => task && mode !== "oracle");
  const hasAsked = (seat: Seat): boolean =>
    run.messages.some((m) => m.from === seat.id && m.to === from && m.ask && !m.answer);
  return (
    copies.find(({ id }) => id === replyTo?.from) ??
    copies.find(({ task }) => task && task === sender?.task) ??
    copies.find(hasAsked) ??
    (onTasks.length === 1 ? onTasks[0] : copies.find(({ task }) => !task)) ??
    exact
  );
}

/** A room's message reaches its members that are at work. Only a question starts those that are not. */
export function readersFor(run: Run, { from, to, ask }: Message): Seat[] {
  if (!to.startsWith("#")) return run.seats.filter(({ id }) => id === to);
  return (run.team.rooms[to.slice(1)] ?? []).flatMap((member) => {
    const seats = run.seats.filter(({ agent, retired, job }) => agent === member && !retired && !job);
    const begun = seats.filter(({ commit, task }) => commit !== null || task !== null);
    return (begun.length > 0 || ask === null ? begun : seats.filter(({ mode }) => mode !== "oracle")).filter(
      ({ id }) => id !== from && !areRivals(run, from, id),
    );
  });
}
