// A signal: what an agent is told when something is refused or fails.
import { branch, leaf } from "./xml";

/** `details` are elements that are escaped already. */
export function signal(event: string, cause: string, steps: string[], details: string[] = []): string {
  const numbered = steps.map((step, index) => leaf("step", step, { n: String(index + 1) }));
  return branch("signal", { event }, [leaf("cause", cause), ...details, branch("steps", {}, numbered)]);
}

/** Ends a team tool with its message, which is a whole signal. */
export class Refusal extends Error {}
