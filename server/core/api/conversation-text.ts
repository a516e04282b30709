// A conversation in words, for the screen, the command line and a prompt.
import type { Call } from "../model/call";
import { plural } from "../text";
import type { Conversation, ConversationEntry } from "./conversation";

type Standing = [tone: "quiet" | "busy" | "good" | "warn" | "bad", label: string];

export const WITHHELD: Record<NonNullable<Conversation["withheld"]>, string> = {
  private:
    "This run is private, so Muster neither reads nor copies the agent's transcript. What the agent was told and said, and the results of its calls, are withheld. Its terminal shows them while it runs.",
  gone: "The agent program's transcript is gone, and Muster has no copy of it. These are Muster's own records, without what the agent said or the results of its calls.",
};

export function describeDecision({ state, decider, device }: Pick<Call, "state" | "decider" | "device">): Standing {
  const who = device ? `from ${device}` : "by you";
  if (state === "waiting") return ["warn", "Waiting for you"];
  if (state === "withdrawn") return ["quiet", "Withdrawn"];
  if (state === "denied") {
    if (decider === "unattended") return ["bad", "Denied: run is unattended"];
    return ["bad", decider === "owner" ? `Denied ${who}` : "Denied by policy"];
  }
  if (decider === "owner") return ["good", `Approved ${who}`];
  return decider === "grant" ? ["good", "Allowed by a grant"] : ["quiet", "Allowed by policy"];
}

const RETURNS = { checks: "by the checks", oracle: "by the oracle", conflict: "with a conflict", owner: "by you" };

type Fate = NonNullable<ConversationEntry["claim"]>;

const PHASES: Record<Fate["phase"], Standing> = {
  checking: ["busy", "Being checked"],
  merging: ["busy", "Being merged"],
  review: ["busy", "Waits for review"],
  refused: ["bad", "Refused"],
  proved: ["good", "Proved"],
  unproved: ["quiet", "No verdict"],
};

export function describeFate({ returnedBy, merged, phase }: Fate): Standing {
  if (returnedBy) return ["bad", `Sent back ${RETURNS[returnedBy]}`];
  return merged ? ["good", "Merged"] : PHASES[phase];
}

export function headingOf({ kind, title, action }: ConversationEntry, seat: string): string {
  const headings: Record<ConversationEntry["kind"], string> = {
    told: title,
    message: "You wrote",
    typed: "Typed in the terminal",
    said: `${seat} said`,
    thought: `${seat} thought`,
    call: action === "shell" ? `$ ${title}` : title,
    delegate: `Sub-agent: ${title}`,
    claim: `Claimed ${title}`,
    compacted: "The conversation was compacted",
    error: "The model's provider failed",
    interrupted: "The turn was interrupted",
  };
  return headings[kind];
}

/** The folded parts that it holds are written out too. */
export function entryText(entry: ConversationEntry, seat: string): string {
  const { text, decision, claim, diff, result, queued, found } = entry;
  const marks = [
    decision?.delegate && `by the sub-agent ${decision.delegate}`,
    decision && describeDecision(decision)[1],
    result === "error" && "failed",
    claim && describeFate(claim)[1],
    queued && "not delivered yet",
  ].filter(Boolean);
  const parts = entry.parts.flatMap((part) => (part.text ? `${part.label}:\n${indented(part.text)}` : []));
  const hasWholeDiff = entry.parts.some((part) => part.isDiff && part.text);
  const body = [
    text,
    ...(claim?.proof ?? []),
    decision?.state === "denied" && decision.reason,
    decision?.note && `Your note: ${decision.note}`,
    diff && !hasWholeDiff && `${diff.text}${diff.more > 0 ? `\n… ${plural(diff.more, "more line")}` : ""}`,
    found && parts.length === 0 && `Found: ${found}`,
    ...parts,
  ];
  const heading = `${headingOf(entry, seat)}${marks.length > 0 ? `  [${marks.join(", ")}]` : ""}`;
  return [heading, ...body.flatMap((line) => (line ? indented(line) : []))].join("\n");
}

function indented(text: string): string {
  return text.trimEnd().replace(/^(?=.)/gm, "  ");
}
