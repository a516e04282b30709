// Doing work that could hold the server up for long in a process of its own. cli/aside.ts is that program.
import { fork } from "node:child_process";
import { Semaphore } from "async-mutex";
import { Problem, type ProblemKind } from "../core/errors";
import { installed } from "./install";

export type JobName =
  | "yaml"
  | "plan"
  | "rows"
  | "test-results"
  | "failure"
  | "change"
  | "mutants"
  | "report"
  | "schema"
  | "conform"
  | "intake";
export type Request = { name: JobName; args: unknown[] };
export type Reply = { result: unknown } | { error: string; fix?: string; kind?: ProblemKind };

/** Of one kind of job. Each kind has its own places, so that a slow claim keeps no file waiting. */
const AT_ONCE = 2;
const places = new Map<JobName, Semaphore>();

/**
 * Calls `work`, which is the job of that name, here or, for a large input, in a new process. That takes a tenth of a
 * second more. The arguments and the result are plain data.
 */
export async function asideIf<Args extends unknown[], Result>(
  isLarge: boolean,
  name: JobName,
  work: (...args: Args) => Result | Promise<Result>,
  ...args: Args
): Promise<Result> {
  if (!isLarge) return work(...args);
  const place = places.get(name) ?? new Semaphore(AT_ONCE);
  places.set(name, place);
  const reply = await place.runExclusive(() => ask({ name, args }));
  if ("result" in reply) return reply.result as Result;
  throw reply.fix === undefined ? new Error(reply.error) : new Problem(reply.error, reply.fix, reply.kind);
}

function ask(request: Request): Promise<Reply> {
  return new Promise((resolve, reject) => {
    const child = fork(installed("dist/aside.js"), {
      execArgv: [],
      serialization: "advanced",
      stdio: ["ignore", "ignore", "inherit", "ipc"],
    });
    child.once("message", (reply: Reply) => {
      resolve(reply);
      child.kill();
    });
    child.on("error", reject).once("close", (code, signal) => {
      reject(new Error(`The process for the job "${request.name}" ended with ${signal ?? `exit code ${code}`}.`));
    });
    child.send(request);
  });
}
