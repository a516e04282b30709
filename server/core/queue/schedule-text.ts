// What a schedule queues, in words.
import type { Schedule } from "../model/queue";
import { headline, plural } from "../text";

export function describeSchedule({ queues: { factory, label, goal, goals, issue, issues } }: Schedule): string {
  if (factory) return `The factory ${factory}`;
  if (label) return `Open issues with the label ${label}`;
  const all = [...(goal ? [goal] : []), ...goals, ...[...(issue ? [issue] : []), ...issues].map((each) => `#${each}`)];
  return all.length > 1 ? plural(all.length, "goal") : headline(all.join());
}
