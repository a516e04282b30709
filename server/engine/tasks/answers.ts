// The answer to a goal that was a question.

import type { Change } from "../../core/model/change";
import type { NewEvent } from "../../core/model/event";
import { now } from "../../core/model/items";
import type { Run } from "../../core/model/run";
import { OWNER } from "../../core/model/team";
import { headline } from "../../core/text";
import { awaitsHelp } from "../../core/workflow/asks";
import { goalTask, isQuestion } from "../../core/workflow/graph";

export function answered(run: Run, text: string, output?: unknown): Change {
  const task = goalTask(run);
  const event: NewEvent = { type: "run.answered", text: `${task.seat} answers: ${headline(text)}` };
  return { event, put: { tasks: [{ ...task, done: { text, output, at: now() } }] } };
}

/** An agent that ends its turn without a claim has answered by its last message to the owner or, failing that, by what it `said`. */
export function answeredInPassing(run: Run, said: string): Change | null {
  const task = goalTask(run);
  const seat = run.seats.find(({ id }) => id === task.seat);
  if (!isQuestion(task) || run.endedAt || !seat || task.done || task.schema || awaitsHelp(run, seat)) return null;
  const last = run.messages.findLast(({ to, at }) => to === OWNER && at >= (task.at ?? ""));
  const sent =
    last && !last.ask && !last.blocker && [last.context, ...last.evidence.map((entry) => `- ${entry}`)].join("\n");
  const text = (sent || said).trim();
  return text ? answered(run, text) : null;
}
