// All that the owner has said about the work since the goal. It binds the team as the goal does.

import { now } from "../model/items";
import type { Run, RunFacts } from "../model/run";
import { OWNER } from "../model/team";
import { UNSTORED } from "./privacy";

/** `on` is the occasion, such as the question that it answers. `message` is the one that carried it. */
export type OwnerWord = { text: string; on: string | null; to: string | null; message: string | null; at: string };

/** Oldest first. A private run names its messages, but hands their words to nobody else. */
export function ownerWords(run: Run): OwnerWord[] {
  const word = (text: string | null | undefined, on: string, at: string): OwnerWord[] =>
    text ? [{ text, on, to: null, message: null, at }] : [];
  const messages = run.messages
    .filter(({ from }) => from === OWNER)
    .map(({ id, to, context, ask, blocker, replyTo, at }): OwnerWord => {
      if (run.private) return { text: UNSTORED, on: null, to, message: id, at };
      const asked = run.messages.find((other) => other.id === replyTo || other.answer === id);
      const question = asked && lines(asked.context, asked.ask, asked.blocker);
      return { text: lines(context, ask, blocker), on: question ?? null, to, message: id, at };
    });
  return [
    ...run.questions.flatMap(({ question, answer, at }) => word(answer, question, at)),
    ...run.plans.flatMap(({ note, at }) => word(note, "sending the plan back", at)),
    ...run.tasks.flatMap(({ type, title, done }) =>
      type === "decision" && done ? word(done.text, title, done.at) : [],
    ),
    ...run.remarks.flatMap(({ text, on, at }) => word(text, on, at)),
    ...messages,
  ].sort((a, b) => a.at.localeCompare(b.at));
}

function lines(...texts: (string | null)[]): string {
  return texts.filter(Boolean).join("\n");
}

/** Keeps a note that the owner gave with a decision, if they gave one. */
export function withOwnerRemark(run: Run, on: string, text: string | null | undefined): Partial<RunFacts> {
  return text ? { remarks: [...run.remarks, { text, on, at: now() }] } : {};
}
