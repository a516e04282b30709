// Signals about a command that somebody other than its agent has ended.
import { signal } from "./signal";

type Command = { label: string; background: boolean };

function subject({ label, background }: Command): string {
  return background ? `The background process of \`${label}\`` : "This command";
}

export function endedByOwner(command: Command, after: string): string {
  const step = command.background
    ? "Start it again only if you still need it."
    : "Use what it printed. If you run it again, make sure that it ends by itself, or put `timeout` before it.";
  return signal("command-ended", `${subject(command)} was ended by the owner after ${after}.`, [step]);
}

export function overSeatLimit(command: Command, limit: string): string {
  const cause = `${subject(command)} was ended, because your commands and background processes together had more than ${limit}.`;
  return signal("limit-reached", cause, ["End the processes that you no longer need, and run less at once."]);
}
