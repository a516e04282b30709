// What an agent is shown of a failed check's output.
import { excerpt } from "../../context/signals";
import { LIMITS } from "../../core/limits";
import { failureMessages } from "../../proof/failure-messages";
import { asideIf } from "../../system/aside";
import { readLog } from "../command";
import { isMuchOutput } from "./test-results";

type Shown = { excerpt: string; messages: Map<string, string> };

/** `tests` are those that failed. */
export async function readFailures(log: string, tests: string[]): Promise<Shown> {
  return asideIf(await isMuchOutput([log]), "failure", failuresIn, log, tests);
}

export async function failuresIn(log: string, tests: string[]): Promise<Shown> {
  const { text } = await readLog(log, 0, LIMITS.output);
  return { excerpt: excerpt(text), messages: failureMessages(text, [...new Set(tests)]) };
}
