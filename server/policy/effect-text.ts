// An effect in a few words, for explaining a decision.
import { type Effect, readableWord } from "./effect";

export function readableText(effect: Effect): string {
  if (effect.kind !== "start") return `${effect.kind} ${effect.subject} (${effect.zone})`;
  if (effect.deed !== "command") return `${effect.deed}: ${effect.subject}`;
  return `start ${readableWord(effect.commands.at(-1)?.join(" ") ?? "")}`;
}
