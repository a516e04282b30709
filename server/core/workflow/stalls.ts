// What an unattended run that ends for want of an agent's work says about that agent.

import type { OwedWork, Run, Seat } from "../model/run";
import { MAX_REMINDERS } from "./asks";
import { isIdleWithWorkOwed, owes } from "./work";

const OWED: Record<OwedWork, string> = {
  claim: "claiming its work",
  verdict: "giving its verdict",
  goal: "proposing the goal",
  plan: "handing in the plan",
  handover: "handing out the tasks",
};

/** Each seat that ignored its reminders, with that as its trouble. In a rehearsal, the script has merely run out. */
export function stalledSeats(run: Run): Seat[] {
  if (run.rehearsal) return [];
  return run.seats.flatMap((seat) => {
    const debt = owes(run, seat);
    if (!debt || !isIdleWithWorkOwed(run, seat) || seat.reminders < MAX_REMINDERS) return [];
    const stopped = `${seat.id} stopped without ${OWED[debt]}, despite ${MAX_REMINDERS} reminders`;
    const words =
      seat.recent.length === 0
        ? {
            cause: `${stopped}. Its model called no tool.`,
            fix: "Use a model that can call tools; a local one also needs a chat template that offers them.",
          }
        : {
            cause: `${stopped}.`,
            fix: "Its terminal may show why. Follow up with what it lacks, or use a stronger model.",
          };
    return [{ ...seat, trouble: { kind: "stalled", output: "", ...words } }];
  });
}
