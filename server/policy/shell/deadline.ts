// A time limit for synchronous work. Unlike a count of steps, it also ends a slow parse or regular expression.
import { createContext, Script } from "node:vm";

/** An ordinary command takes a millisecond or so; this leaves room for a machine under heavy load. */
const LIMIT_MS = 2000;

/** The parser's time grows with the square of the nesting, and the gate follows only half this many levels anyway. */
const TANGLED = { brackets: 400, ms: 50 };

/** How long the gate may read this command. */
export function timeFor(command: string): number {
  let open = 0;
  for (const [mark] of command.matchAll(/[(){}]/g)) {
    open = Math.max(0, open + ("({".includes(mark) ? 1 : -1));
    if (open > TANGLED.brackets) return TANGLED.ms;
  }
  return LIMIT_MS;
}

const context = createContext({});
const call = new Script("work()");

/** Throws once the time is up. */
export function inTime<T>(work: () => T, timeout = LIMIT_MS): T {
  context.work = work;
  return call.runInContext(context, { timeout }) as T;
}
