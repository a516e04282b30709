// Several attempts at a run's goal: what is stored of them, and the agents that make them. A new field needs a default.
import { z } from "zod";
import { LIMITS } from "../limits";
import { type Team, writerOf } from "./team";

const RANGE = `give a whole number of attempts from 1 to ${LIMITS.attempts}`;
export const AttemptCount = z.int(RANGE).min(1, RANGE).max(LIMITS.attempts, RANGE);

export const Attempts = z.object({
  /** The agent of each attempt, in the order of their numbers. Each has one seat, of the same name. */
  agents: z.array(z.string()),
  /** The attempt that the run puts forward. Its latest claim is the head. */
  lead: z.int(),
  /** The claim that the ranking has sent to the oracle. */
  review: z.string().nullable(),
  /** The owner goes on with the lead alone, whatever the ranking says. */
  picked: z.boolean(),
  /** Those that took so long that Muster no longer waits for them. */
  late: z.array(z.int()),
});
export type Attempts = z.infer<typeof Attempts>;

/** The lines that a claim adds or removes, in the product and in what serves the tests. */
export const ClaimSize = z.object({ files: z.int(), lines: z.int(), testLines: z.int() });
export type ClaimSize = z.infer<typeof ClaimSize>;

/** The room through which the owner writes to every attempt. No agent can write to it. */
export const ALL_ATTEMPTS = "attempts";

/** `builder`, `builder-2` and so on; empty if there is only one attempt. */
export function attemptAgents(team: Team, count = 1): string[] {
  const writer = writerOf(team);
  if (!writer || count < 2) return [];
  return Array.from({ length: count }, (_, index) => (index === 0 ? writer : `${writer}-${index + 1}`));
}

/** The team with a copy of its writer for each further attempt. An agent that has such a name already stays as it is. */
export function withAttempts(team: Team, count?: number): Team {
  const names = attemptAgents(team, count);
  if (names.length === 0) return team;
  const widened = (list: string[]): string[] => [
    ...new Set(list.flatMap((name) => (name === names[0] ? names : name))),
  ];
  const agents = Object.entries(team.agents)
    .flatMap(([name, agent]) => widened([name]).map((each) => [each, team.agents[each] ?? agent] as const))
    .map(([name, agent]) => [name, { ...agent, talks: agent.talks && widened(agent.talks) }]);
  const rooms = Object.entries(team.rooms).map(([room, members]) => [room, widened(members)]);
  return {
    ...team,
    agents: Object.fromEntries(agents),
    rooms: { ...Object.fromEntries(rooms), [ALL_ATTEMPTS]: names },
  };
}

/** The team as it is for one attempt. */
export function withoutAttempts(team: Team, attempts: Attempts | undefined): Team {
  if (!attempts) return team;
  const isKept = (name: string): boolean => attempts.agents.indexOf(name) < 1;
  const agents = Object.entries(team.agents)
    .filter(([name]) => isKept(name))
    .map(([name, agent]) => [name, { ...agent, talks: agent.talks?.filter(isKept) }]);
  const rooms = Object.entries(team.rooms)
    .filter(([room]) => room !== ALL_ATTEMPTS)
    .map(([room, members]) => [room, members.filter(isKept)]);
  return { ...team, agents: Object.fromEntries(agents), rooms: Object.fromEntries(rooms) };
}
