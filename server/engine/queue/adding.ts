// Adding goals and issues to the queue.
import type { z } from "zod";
import { LaunchInput } from "../../core/api/inputs";
import type { Queued } from "../../core/api/queue";
import { Problem } from "../../core/errors";
import { LIMITS } from "../../core/limits";
import { newId, now } from "../../core/model/items";
import { Entry, type QueueInput } from "../../core/model/queue";
import { countEntries, findEntry, isIssueTaken, putEntry } from "../../store/entries";
import { findIssues } from "../delivery/issues";
import type { Engine } from "../engine";
import { hashOfJson } from "../runs/definition";
import { draftRun } from "../runs/drafting";
import { withBase } from "./base";
import { entryOf } from "./editing";
import { waitingView } from "./standing";

type Wanted = z.output<typeof QueueInput>;
type Drafted = Pick<Entry, "input" | "goal" | "issue">;

/** A launch for each goal and issue. The first is checked in full, so that the owner hears of a fault now and not in the morning. */
export async function draftEntries(engine: Engine, wanted: Wanted): Promise<Drafted[]> {
  const { goal, issue, ...common } = LaunchInput.parse(wanted);
  // Beside issues, a goal is what the owner adds to each, as it is at a launch.
  const note = issue || wanted.label ? goal : undefined;
  const goals = [...(goal && !note ? [goal] : []), ...wanted.goals];
  const numbers = [...(issue ? [issue] : []), ...wanted.issues];
  if (!common.factory && !wanted.label && goals.length + numbers.length === 0)
    throw new Problem("There is nothing to queue.", "Give a goal, an issue, a label or a factory.");
  const issues = wanted.label ? await findIssues(common.repo, { label: wanted.label }, common.pr?.remote) : [];
  for (const number of numbers) issues.push(...(await findIssues(common.repo, { number }, common.pr?.remote)));
  const drafted = [
    ...goals.map((each): Drafted => ({ input: { ...common, goal: each }, goal: each, issue: null })),
    ...[...new Map(issues.map((each) => [each.number, each])).values()].map(
      ({ number, title, url }): Drafted => ({
        input: { ...common, issue: number, goal: note },
        goal: title,
        issue: { number, url },
      }),
    ),
  ];
  const { facts } = await draftRun(
    engine,
    drafted[0]?.input ?? { ...common, goal: wanted.label, question: wanted.label ? false : common.question },
  );
  return common.factory ? [{ input: common, goal: facts.goal, issue: null }] : drafted;
}

export function assertQueueHasRoom({ store }: Engine, more: number): void {
  if (countEntries(store, true) + more > LIMITS.queue)
    throw new Problem(`The queue holds at most ${LIMITS.queue} waiting goals.`, "Add these once others have started.");
}

/** With the same `command`, it adds nothing a second time. */
export async function addToQueue(
  engine: Engine,
  wanted: Wanted,
  command = newId(),
  schedule: string | null = null,
): Promise<Queued> {
  const { store } = engine;
  const after = wanted.after === undefined ? null : entryOf(engine, wanted.after).id;
  const entries = (await draftEntries(engine, await withBase(wanted))).map((drafted, index) => {
    const id = hashOfJson([command, drafted.issue?.url ?? index]).slice(0, 10);
    return Entry.parse({ ...drafted, id, after, schedule, command: `queue/${id}`, at: now() });
  });
  const added = await store.transact(() => {
    const fresh = entries.filter(({ id, issue }) => findEntry(store, id) || !issue || !isIssueTaken(store, issue.url));
    assertQueueHasRoom(engine, fresh.length);
    for (const entry of fresh) if (!findEntry(store, entry.id)) putEntry(store, entry);
    return fresh;
  }, true);
  engine.events.emit("queue");
  return {
    added: added.map((entry) => ({ ...waitingView(entry, null), detail: "Queued." })),
    skipped: entries.flatMap((entry) => (entry.issue && !added.includes(entry) ? entry.issue.number : [])),
  };
}
