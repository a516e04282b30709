// The arguments of `muster attempts` and `muster pick`.
import { type Command, InvalidArgumentError } from "commander";
import { LIMITS } from "../core/limits";
import type { AttemptsFlags } from "./attempts";

/** A count of attempts, or the number of one. */
export function attemptNumber(text: string): number {
  if (/^[1-9]\d*$/.test(text) && Number(text) <= LIMITS.attempts) return Number(text);
  throw new InvalidArgumentError(`Give a whole number from 1 to ${LIMITS.attempts}.`);
}

export function addAttemptCommands(program: Command): void {
  program
    .command("attempts [run]")
    .description("compare a run's attempts, the best first")
    .option("--diff <number>", "print the changes of this attempt", attemptNumber)
    .option("--json", "print the result as one JSON value")
    .action(async (run: string | undefined, flags: AttemptsFlags) => (await import("./attempts")).attempts(run, flags));
  program
    .command("pick")
    .description("go on with another of a run's attempts, also after the run has ended")
    .argument("<run>")
    .argument("<attempt>", "its number", attemptNumber)
    .option("--json", "print the result as one JSON value")
    .action(async (run: string, attempt: number, flags: AttemptsFlags) =>
      (await import("./attempts")).pick(run, attempt, flags),
    );
}
