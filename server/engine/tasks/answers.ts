// The answer to a goal that was a question.

import type { Change } from "../../core/model/change";
import { now } from "../../core/model/items";
import type { Run } from "../../core/model/run";
import { OWNER } from "../../core/model/team";
import { headline } from "../../core/text";
import { awaitsHelp } from "../../core/workflow/asks";

export function answered(run: Run, text: string, output?: unknown): Change | null {
  const task = run.tasks.at(-1);
  const event = { type: "run.answered", text: `${task?.seat} answers: ${headline(text)}` };
  return task ? { event, put: { tasks: [{ ...task, done: { text, output, at: now() } }] } } : null;
}

/** An agent that ends its turn without a claim has answered by its last message to the owner or, failing that, by what it `said`. */
export function answeredInPassing(run: Run, said: string): Change | null {
  const [task, [seat]] = [run.tasks.at(-1), run.seats];
  if (!run.question || run.endedAt || !task || !seat || task.done || task.schema || awaitsHelp(run, seat)) return null;
  const last = run.messages.findLast(({ to, at }) => to === OWNER && at >= (task.at ?? ""));
  const sent =
    last && !last.ask && !last.blocker && [last.context, ...last.evidence.map((entry) => `- ${entry}`)].join("\n");
  const text = (sent || said).trim();
  return text ? answered(run, text) : null;
}
