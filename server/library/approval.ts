// The words that runs, the gate and guarded tools share.

export type Risk = "read" | "write" | "execute" | "critical";

/** `remember` also allows this exact call for the next `minutes`. A denial's `note` is told to the agent. */
export type Approval =
  { decision: "once" } | { decision: "remember"; minutes: number } | { decision: "deny"; note?: string };
