// A task's Verify commands as one script, which fails as soon as one of them does.
import { parse } from "unbash";

/** `set -e` alone lets `a && b` and `! a` fail unnoticed, so each command that starts a line also checks the one before. */
export function verifyScript(commands: string): string {
  const starts = parse(commands).commands.map(({ pos }) => pos);
  const cuts = starts.slice(1).filter((pos) => /\n[ \t]*$/.test(commands.slice(0, pos)));
  const parts = [0, ...cuts].map((start, index) => commands.slice(start, cuts[index]));
  return `set -e\n${parts.join("(exit $?)\n")}`;
}
