// How a run has ended. That is recorded with its end, so a rule that a later Muster adds fails no earlier run.

import type { Change } from "../model/change";
import { applyChange } from "../model/change";
import type { Ending, Outcome } from "../model/ending";
import type { Run } from "../model/run";
import { goalTask, makesCommit } from "../workflow/graph";
import { headClaim } from "./head";
import { isOverridden, shipGate } from "./ship-gate";

/** Null while the run goes on. */
export function outcome(run: Run): Outcome | null {
  return run.endedAt ? (run.ending ?? judgeEnding(run)).outcome : null;
}

/** By today's rules, whatever is recorded. Work that was proved before a stop still ships. */
export function judgeEnding(ended: Run): Ending {
  const run = { ...ended, ending: null };
  const reasons = shipGate(run);
  if (reasons.length === 0 || isOverridden(run)) return { outcome: makesCommit(run) ? "ship" : "answered", reasons };
  return { outcome: run.stopped && !run.landed ? "stopped" : "no-ship", reasons };
}

/**
 * The change, with the ending that it leads to. After the end, only a change that alters the evidence is judged anew, as
 * when the owner accepts a finding or runs a check again. Nothing alters the outcome of what has landed.
 */
export function withEnding(before: Run, change: Change): Change {
  if (!before.endedAt && !change.facts?.endedAt) return change;
  if (before.ending && before.landed && change.facts?.endedAt !== null) return change;
  const after = applyChange(before, change);
  const ending = after.endedAt ? judgeEnding(after) : null;
  const stands = ending && before.ending && JSON.stringify(ending) === JSON.stringify(judgeEnding(before));
  return stands ? change : { ...change, facts: { ...change.facts, ending } };
}

/** The commit as which its work last landed, also if a follow-up has reopened it since. */
export function lastLanded(run: Run): string | null {
  return run.landed?.commit ?? run.followUps.findLast(({ landed }) => landed)?.landed ?? null;
}

/** The JSON value that the team's output schema asks for, once it has been given. */
export function outputOf(run: Run): unknown {
  const task = run.tasks.findLast(({ schema }) => schema);
  return task && (task.done ?? headClaim(run))?.output;
}

export function answerOf(run: Run): string | null {
  return goalTask(run).done?.text ?? null;
}
