// Which program and model each agent gets, from the team's file, the owner's choices and what this machine has.

import type { Readiness } from "@/server/core/api/views";
import { type Choices, isAlias } from "@/server/core/model/profiles";
import type { Agent, Team } from "@/server/core/model/team";

export type Lineup = NonNullable<Choices["agents"]>;
export type Programs = { all: Readiness[]; rehearsing: boolean };

/** A rehearsal needs no sign-in. */
export function isUsable(program: Readiness, rehearsing: boolean): boolean {
  return rehearsing ? program.installed : program.ready;
}

export function programOf(agent: Pick<Agent, "runtime">, { all }: Programs): Readiness | undefined {
  return all.find(({ runtime }) => runtime === agent.runtime);
}

/** An agent for which the owner has chosen no program, and whose own cannot be used, gets the first that can. */
export function withStandIns(team: Team, chosen: Lineup, { all, rehearsing }: Programs): Lineup {
  const usable = all.filter((program) => isUsable(program, rehearsing)).map(({ runtime }) => runtime);
  return Object.fromEntries(
    Object.entries(team.agents).map(([name, { runtime }]) => {
      const standIn = usable.includes(runtime) ? runtime : (usable[0] ?? runtime);
      return [name, { runtime: standIn, ...chosen[name] }];
    }),
  );
}

/** The model behind an alias. Null leaves the choice to the program. */
export function realModel(model: string | undefined, program: Readiness | undefined): string | null {
  if (!model || !isAlias(model)) return model || null;
  return program?.ready ? program.aliases[model] : null;
}
