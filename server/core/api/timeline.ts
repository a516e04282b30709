// Where a run's time and money went: one lane for each seat, one for the checks, and one for waiting on the owner.

import { z } from "zod";
import type { Call } from "../model/call";
import { describeAction } from "../model/call";
import type { RunEvent } from "../model/event";
import type { Run } from "../model/run";
import { OWNER } from "../model/team";
import { headline } from "../text";
import { shiftsOf } from "../workflow/shifts";
import { waitsOf } from "./waits";

/** In milliseconds since the epoch. */
const Span = z.object({ from: z.number(), to: z.number(), label: z.string() });
type Span = z.infer<typeof Span>;

export const Lane = z.object({
  kind: z.enum(["seat", "checks", "owner"]),
  name: z.string(),
  /** A seat that has had several programs has a lane for each. */
  program: z.string().optional(),
  spans: z.array(Span),
  ms: z.number(),
  cost: z.number().nullable(),
});
export type Lane = z.infer<typeof Lane>;

export function timelineOf(run: Run, calls: Call[], now: number, events: RunEvent[]): Lane[] {
  const end = run.endedAt ? Date.parse(run.endedAt) : now;
  const span = (from: string, to: string | null | undefined, label: string): Span => ({
    from: Date.parse(from),
    to: to ? Date.parse(to) : end,
    label,
  });
  const lane = (kind: Lane["kind"], name: string, spans: Span[], cost: number | null = null): Lane => ({
    kind,
    name,
    spans,
    ms: covered(spans),
    cost,
  });
  const seats = run.seats
    .filter(({ launches }) => launches > 0)
    .flatMap((seat) => {
      const open = seat.state === "working" ? [span(seat.since, null, "Working")] : [];
      const turns = [...seat.turnsAt.map(([from, to]) => span(from, to, "Working")), ...open];
      const shifts = shiftsOf(run, seat);
      const shiftOf = ({ from }: Span) => shifts.find(({ until }) => until === null || from < Date.parse(until));
      return shifts.map((shift) => ({
        ...lane(
          "seat",
          seat.id,
          turns.filter((turn) => shiftOf(turn) === shift),
          shift.cost,
        ),
        ...(shifts.length > 1 && { program: shift.program }),
      }));
    });
  const checks = run.checks.flatMap(({ startedAt, endedAt, name }) =>
    startedAt ? span(startedAt, endedAt, name) : [],
  );
  const waits = [
    ...calls
      .filter(({ state, decider }) => state === "waiting" || decider === "owner")
      .map(({ at, decidedAt, action }) => span(at, decidedAt, headline(describeAction(action)))),
    ...run.messages
      .filter(({ to, ask, blocker }) => !run.unattended && to === OWNER && (ask ?? blocker))
      .map(({ at, from, answer }) =>
        span(at, run.messages.find(({ id }) => id === answer)?.at, `A question from ${from}`),
      ),
    ...waitsOf(run, events).map(({ from, to, label }) => span(from, to, label)),
  ];
  return [...seats, lane("checks", "Checks", checks), lane("owner", "Waiting for the owner", waits)];
}

/** Time that spans share counts once. */
function covered(spans: Span[]): number {
  let [total, reached] = [0, 0];
  for (const { from, to } of spans.toSorted((a, b) => a.from - b.from)) {
    total += Math.max(0, to - Math.max(from, reached));
    reached = Math.max(reached, to);
  }
  return total;
}
