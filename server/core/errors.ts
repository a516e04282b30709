// The one error that people see: what went wrong, and what to do about it.

/** `unavailable` passes by itself, as a forge's outage or rate limit does. */
export type ProblemKind = "bad-input" | "not-found" | "conflict" | "no-room" | "moved" | "unavailable";

export class Problem extends Error {
  constructor(
    message: string,
    readonly fix: string,
    readonly kind: ProblemKind = "bad-input",
  ) {
    super(message);
  }
}

/** With its fix, if it has one. */
export function describeError(error: unknown): string {
  return error instanceof Problem ? `${error.message} ${error.fix}` : messageOf(error);
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
