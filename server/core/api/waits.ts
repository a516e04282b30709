// When a run waited for the owner, other than for a call or an answer. "Needs you" is not stored, so its events tell.
import type { EventType, RunEvent } from "../model/event";
import type { Run } from "../model/run";
import type { Stage } from "../plan/planning";
import { planningStageOf } from "../plan/planning";
import { needTitle } from "../workflow/need-text";
import { needs } from "../workflow/needs";

/** `to` is null while it lasts. */
export type Wait = { from: string; to: string | null; label: string };

/** Each lasts from the last of its `begin` events to one of its `end` events. `stage` is the run's while it does. */
const PLANNING: { label: string; stage: Stage; begin: EventType[]; end: EventType[] }[] = [
  { label: "The interview", stage: "questions", begin: ["interview.asked"], end: ["interview.answered"] },
  { label: "The goal", stage: "goal", begin: ["goal.proposed"], end: ["goal.confirmed", "goal.returned"] },
  {
    label: "The plan",
    stage: "approval",
    begin: ["run.launched", "plan.proposed", "plan.challenged"],
    end: ["plan.approved", "plan.returned"],
  },
];

/** No event begins the wait for one of these decisions, so it counts from when the run last did anything. */
const DECISIONS: EventType[] = [
  "task.decided",
  "checks.accepted",
  "checks.adopted",
  "tests.excused",
  "seat.retried",
  "limit.set",
];
const ENDS: EventType[] = ["run.ended", "run.stopped", "run.failed"];
const COUNTED_ELSEWHERE = ["approval", "message", "interview", "goal", "plan"];

export function waitsOf(run: Run, events: RunEvent[]): Wait[] {
  return run.unattended ? [] : [...planningWaits(run, events), ...decisionWaits(run, events)];
}

function planningWaits(run: Run, events: RunEvent[]): Wait[] {
  return PLANNING.flatMap(({ label, stage, begin, end }) => {
    const waits: Wait[] = [];
    let from: string | null = null;
    for (const { type, at } of events) {
      if (begin.includes(type) || (from && type === "run.followed")) from = at;
      if (!from || !end.includes(type)) continue;
      waits.push({ from, to: at, label });
      from = null;
    }
    return from && planningStageOf(run) === stage ? [...waits, { from, to: null, label }] : waits;
  });
}

function decisionWaits(run: Run, events: RunEvent[]): Wait[] {
  const waits: Wait[] = [];
  let last: string | null = null;
  let isOver = false;
  for (const { type, at, text } of events) {
    if (last && !isOver && DECISIONS.includes(type)) waits.push({ from: last, to: at, label: text });
    isOver = ENDS.includes(type) || (isOver && type !== "run.followed" && type !== "run.updated");
    last = at;
  }
  const open = run.endedAt ? undefined : needs(run).find(({ kind }) => !COUNTED_ELSEWHERE.includes(kind));
  return open && last ? [...waits, { from: last, to: null, label: needTitle(open) }] : waits;
}
