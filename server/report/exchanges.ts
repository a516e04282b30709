// What was asked, answered and decided in a run, each part with its label.
import type { Message, Run } from "../core/model/run";
import { OWNER } from "../core/model/team";
import { isOpen } from "../core/workflow/asks";

export type Part = [label: string, text: string | null];

export function goalsOf({ goal, brief, followUps }: Run): Part[] {
  return [
    [brief || followUps.length > 0 ? "First goal" : "Goal", goal],
    [brief?.confirmedAt ? "Confirmed goal" : "Proposed, not confirmed", brief?.text ?? null],
    ...followUps.map(
      ({ text, from }, index): Part => [`Follow-up ${index + 1}${from ? `, from the ${from}` : ""}`, text],
    ),
  ];
}

/** Each with what it was on, oldest first. */
export function decisionsOf({ plans, tasks, remarks }: Run): [on: string, decision: string][] {
  const words = { approved: "Approved", edited: "Replaced by the owner's edit", returned: "Sent back", proposed: "" };
  return [
    // A plan that went back without a note was refused by its challenger.
    ...plans.flatMap(({ by, state, note, at }, index) =>
      note || state === "edited" || (state === "approved" && by === OWNER)
        ? { at, on: `Plan ${index + 1}, by ${by}`, text: [words[state], note].filter(Boolean).join(": ") }
        : [],
    ),
    ...tasks.flatMap(({ id, type, title, done }) =>
      type === "decision" && done ? { ...done, on: `${id} ${title}` } : [],
    ),
    ...tasks.flatMap(({ id, title, dropped, origin, at }) =>
      dropped && origin === "plan" ? { at: at ?? "", on: `${id} ${title}`, text: "Dropped" } : [],
    ),
    ...remarks,
  ]
    .sort((a, b) => a.at.localeCompare(b.at))
    .map(({ on, text }) => [on.charAt(0).toUpperCase() + on.slice(1), text]);
}

export function partsOfMessage({ messages }: Run, message: Message): Part[] {
  const numberOf = (id: string | null): number => messages.findIndex((other) => other.id === id) + 1;
  const answer = messages.find(({ id }) => id === message.answer);
  const said = answer && [answer.context, answer.ask, answer.blocker].filter(Boolean).join("\n");
  return [
    ["Reply to", message.replyTo && `No. ${numberOf(message.replyTo)}`],
    ["URGENCY", message.urgency === "normal" ? null : message.urgency],
    ["CONTEXT", message.context],
    ["BLOCKER", message.blocker],
    ["ASK", message.ask],
    ["EVIDENCE", message.evidence.join("\n")],
    [
      answer?.from === message.from ? "Withdrawn" : "Answer",
      answer ? `${answer.from}, in no. ${numberOf(answer.id)}: ${said}` : isOpen(message) ? "None was given." : null,
    ],
  ];
}
