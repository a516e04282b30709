// The programs that have had a seat one after another: what each used and wrote, and the words for that.
import { AGENT_PROGRAMS } from "../model/agent-programs";
import type { Run, Seat } from "../model/run";
import type { Departure, Shift } from "../model/takeover";
import type { RuntimeName } from "../model/team";
import { plural } from "../text";

const sum = (shifts: Shift[], figure: "turns" | "cost"): number =>
  shifts.reduce((total, shift) => total + shift[figure], 0);

/** The answers of the program that has the seat now. */
export function ownTurns(seat: Seat): number {
  return seat.turns - sum(seat.earlier, "turns");
}

/** What those of its answers cost that had a price. */
export function ownCost(seat: Seat): number {
  return Math.max(0, (seat.cost ?? seat.pricedCost) - sum(seat.earlier, "cost"));
}

/** What no subscription covers. */
export function meteredCost(seat: Seat): number {
  const paid = seat.earlier.filter(({ subscription }) => !subscription);
  return sum(paid, "cost") + (seat.subscription ? 0 : ownCost(seat));
}

/** Whether its cost is worked out from list prices, and is not what a provider charged. */
export function isEstimate(seat: Seat): boolean {
  return seat.cost !== null && (seat.estimated || [seat, ...seat.earlier].some(({ subscription }) => subscription));
}

export function describeProgram({
  runtime,
  model,
}: {
  runtime: RuntimeName;
  model?: string | null | undefined;
}): string {
  return `${AGENT_PROGRAMS[runtime].title}${model ? ` (${model})` : ""}`;
}

export function describeDeparture({ why }: Pick<Departure, "why">): string {
  return {
    quota: "its quota was used up",
    outage: "its provider stayed down",
    refused: "its provider refused it",
    owner: "the owner switched it",
  }[why];
}

/** `until` and `left` are null for the program that has the seat now. */
export type ShiftRow = {
  program: string;
  until: string | null;
  left: string | null;
  turns: number;
  cost: number | null;
  files: string[];
};

export function shiftsOf(run: Run, seat: Seat): ShiftRow[] {
  const named = (runtime: RuntimeName, model: string | null | undefined): string =>
    describeProgram({ runtime, model: run.rehearsal ? null : model });
  const since = seat.earlier.at(-1)?.until ?? "";
  const claim = run.claims.findLast(({ seat: id, at, ownFiles }) => id === seat.id && at >= since && ownFiles);
  return [
    ...seat.earlier.map(({ program, model, until, turns, cost, files, why }) => ({
      ...{ program: named(program.runtime, model ?? program.model), left: describeDeparture({ why }) },
      ...{ until, turns, files, cost: seat.cost === null ? null : cost },
    })),
    {
      ...{ program: named(seat.runtime, seat.model ?? seat.program?.model), until: null, left: null },
      ...{ turns: ownTurns(seat), cost: seat.cost === null ? null : ownCost(seat), files: claim?.ownFiles ?? [] },
    },
  ];
}

/** A seat's name and, if it has had several programs, the one that had it at that time. */
export function authorAt(run: Run, id: string, at: string): string {
  const seat = run.seats.find((each) => each.id === id);
  const shift = seat?.earlier.length
    ? shiftsOf(run, seat).find(({ until }) => until === null || at < until)
    : undefined;
  return shift ? `${id} on ${shift.program}` : id;
}

const SHOWN_FILES = 20;

/** One sentence for each program of each seat that has had several. */
export function authorLines(run: Run): string[] {
  return run.seats
    .filter(({ earlier }) => earlier.length > 0)
    .flatMap((seat) =>
      shiftsOf(run, seat).map(({ program, left, turns, files }, index, all) => {
        const isOwn = (made: { seat: string; at: string }): boolean =>
          made.seat === seat.id && all.findIndex(({ until }) => until === null || made.at < until) === index;
        const [claims, verdicts] = [run.claims.filter(isOwn).length, run.verdicts.filter(isOwn).length];
        const more = files.length > SHOWN_FILES ? " and more" : "";
        const did = [
          `took ${plural(turns, "turn")}`,
          files.length > 0 && `changed ${files.slice(0, SHOWN_FILES).join(", ")}${more}`,
          claims > 0 && `made ${plural(claims, "claim")}`,
          verdicts > 0 && `gave ${plural(verdicts, "verdict")}`,
        ];
        return `${seat.id} on ${program} ${did.filter(Boolean).join("; ")}.${left ? ` Then ${left}.` : ""}`;
      }),
    );
}
