// A signal: what an agent is told when something is refused or fails.
import { branch, leaf } from "./xml";

/** `details` are elements that are escaped already. */
export function signal(event: string, cause: string, steps: string[], details: string[] = []): string {
  const numbered = steps.map((step, index) => leaf("step", step, { n: String(index + 1) }));
  return branch("signal", { event }, [leaf("cause", cause), ...details, branch("steps", {}, numbered)]);
}

/** After steps that name another way, which the agent is meant to take. */
export const NO_DISGUISE = "Do not run the refused action itself from a script or under another name.";

/** A person's `note` may name another way, so it comes first. */
export function stepsAfterDenial(note: string | null | undefined, otherwise: string): string[] {
  return note
    ? [note, "Unless the note says so, do not try to get the same effect another way."]
    : ["Do not try to get the same effect another way.", otherwise];
}

/** Ends a team tool with its message, which is a whole signal. */
export class Refusal extends Error {}
