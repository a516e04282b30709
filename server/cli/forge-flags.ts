// The flags that concern a forge, for every command that launches runs.
import { type Command, InvalidArgumentError, Option } from "commander";

function issueNumber(text: string): number {
  if (/^#?[1-9]\d{0,8}$/.test(text)) return Number(text.replace("#", ""));
  throw new InvalidArgumentError("Give the issue's number, such as 12.");
}

export function withForgeFlags(command: Command): Command {
  return command.addOption(
    new Option("--issue <number>", "take the goal from this issue on the forge; --goal then adds to it")
      .argParser(issueNumber)
      .conflicts("factory"),
  );
}
