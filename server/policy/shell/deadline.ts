// A time limit for synchronous work. Unlike a count of steps, it also ends a slow parse or regular expression.
import { createContext, Script } from "node:vm";

/** An ordinary command takes a millisecond or so; this leaves room for a machine under heavy load. */
const LIMIT_MS = 2000;

const context = createContext({});
const call = new Script("work()");

/** Throws once the time is up. */
export function inTime<T>(work: () => T): T {
  context.work = work;
  return call.runInContext(context, { timeout: LIMIT_MS }) as T;
}
