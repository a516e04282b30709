// Which program and model each agent gets, from the team's file, the owner's choices and what this machine has.
import type { Choices } from "@/server/core/model/profiles";
import type { Team } from "@/server/core/model/team";
import { isUsable, type Programs } from "../shared/launch/programs";

export type Lineup = NonNullable<Choices["agents"]>;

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
