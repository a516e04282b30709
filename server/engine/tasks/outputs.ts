// Holding the output of a task or job to its schema.

import { Problem } from "../../core/errors";
import type { Change } from "../../core/model/change";
import type { Run } from "../../core/model/run";
import type { Task } from "../../core/model/task";
import { conform } from "../../proof/json-schema";
import { commit, type Engine, type Target } from "../engine";

/** A wrong output is sent back this many times. The next one fails the work. */
export const MAX_MISSES = 2;

/** A wrong output is recorded by `missed`, which is given a `failure` if that was the last try, and is then refused. */
export async function checkedOutput(
  engine: Engine,
  { runId, command }: Target,
  { schema, misses }: Pick<Task, "schema" | "misses">,
  given: unknown,
  missed: (run: Run, misses: number, failure: string | null) => Change,
): Promise<unknown> {
  if (!schema) return undefined;
  const { value, faults } = await conform(schema, given, "output");
  if (!faults) return value;
  const failure = misses < MAX_MISSES ? null : `Its output missed the schema ${misses + 1} times: ${faults}.`;
  await commit(engine, { runId, command: command && `${command}/missed` }, (run) => missed(run, misses + 1, failure));
  throw new Problem(
    `The output does not meet its schema: ${faults}.`,
    failure
      ? "That was the last try, and the work has failed. End your turn."
      : "Call `claim` again, with an `output` that does.",
  );
}
