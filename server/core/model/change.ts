// A change to a run: what one command writes, together with the event that tells of it.
import type { NewEvent } from "./event";
import type { Grant } from "./grant";
import type { Run, RunFacts, RunLists } from "./run";

export type Change = {
  event: NewEvent;
  facts?: Partial<RunFacts>;
  /** Items to add, or to replace by id. */
  put?: Partial<RunLists>;
  grant?: Grant;
  /** The ids of grants that have just allowed a call. */
  used?: string[];
  /** Dollars that count against the day's cap. */
  spent?: number;
};

export function applyChange(run: Run, { facts, put = {} }: Pick<Change, "facts" | "put">): Run {
  return {
    ...run,
    ...facts,
    seats: merge(run.seats, put.seats),
    tasks: merge(run.tasks, put.tasks),
    messages: merge(run.messages, put.messages),
    deliveries: merge(run.deliveries, put.deliveries),
    claims: merge(run.claims, put.claims),
    checks: merge(run.checks, put.checks),
    verdicts: merge(run.verdicts, put.verdicts),
    questions: merge(run.questions, put.questions),
    plans: merge(run.plans, put.plans),
    discoveries: merge(run.discoveries, put.discoveries),
    jobs: merge(run.jobs, put.jobs),
    calls: merge(run.calls, put.calls).filter((call) => call.state === "waiting"),
  };
}

function merge<Item extends { id: string }>(items: Item[], changed: Item[] | undefined): Item[] {
  return changed ? [...new Map([...items, ...changed].map((item) => [item.id, item])).values()] : items;
}

/** Several sets of items to put, as one. Of two with the same id, the later holds. */
export function mergePuts(...puts: Partial<RunLists>[]): Partial<RunLists> {
  const all: Record<string, unknown[]> = {};
  for (const [list, items] of puts.flatMap((put) => Object.entries(put))) all[list] = [...(all[list] ?? []), ...items];
  return all;
}
