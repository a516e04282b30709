// The most time that this machine gives to one claim's mutants.
import { Problem } from "../core/errors";

/** In seconds; null if it sets no limit of its own. */
export function mutationCap(): number | null {
  const given = process.env.MUSTER_MUTATION_SECONDS?.trim();
  return given ? secondsIn(given, "MUSTER_MUTATION_SECONDS") : null;
}

export function secondsIn(text: string, name: string): number {
  if (/^\d+(\.\d+)?$/.test(text)) return Number(text);
  throw new Problem(`${name} is "${text}", which is no number of seconds.`, "Give a number, or 0 to try no mutants.");
}
