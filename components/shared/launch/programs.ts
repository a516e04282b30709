// The agent programs of this machine, and which of them can be used.
import type { Readiness } from "@/server/core/api/views";
import type { Program } from "@/server/core/model/team";

type Runs = Pick<Program, "runtime">;

export type Programs = { all: Readiness[]; rehearsing: boolean };

/** A rehearsal needs no sign-in. */
export function isUsable(program: Readiness, rehearsing: boolean): boolean {
  return rehearsing ? program.installed : program.ready;
}

export function programOf(agent: Runs, { all }: Programs): Readiness | undefined {
  return all.find(({ runtime }) => runtime === agent.runtime);
}

/** One that can be used and is not among the `taken`, if there is one; else the last of those, for another model. */
export function anotherProgram(taken: [Runs, ...Runs[]], { all, rehearsing }: Programs): Program {
  const free = all.find((each) => isUsable(each, rehearsing) && !taken.some(({ runtime }) => runtime === each.runtime));
  return { runtime: (free ?? taken.at(-1) ?? taken[0]).runtime };
}
