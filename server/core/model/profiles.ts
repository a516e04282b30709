// Compute profiles, and what a team comes to with the choices made at launch. A profile never touches the gate.
import { attemptAgents, withAttempts } from "./attempts";
import type { Agent, Budget, Effort, Profile, Team } from "./team";

export const ALIASES = ["fast", "deep"] as const;
export type Alias = (typeof ALIASES)[number];

export function isAlias(model: string): model is Alias {
  return ALIASES.some((alias) => alias === model);
}

type Settings = { model: Alias; oracleModel: Alias; effort: Effort; parallel: number; budget: Budget };

const PROFILES: Record<Profile, Settings> = {
  low: { model: "fast", oracleModel: "fast", effort: "low", parallel: 1, budget: { cost: 5, turns: 200, minutes: 60 } },
  medium: {
    model: "fast",
    oracleModel: "deep",
    effort: "medium",
    parallel: 2,
    budget: { cost: 25, turns: 600, minutes: 240 },
  },
  high: {
    model: "deep",
    oracleModel: "deep",
    effort: "high",
    parallel: 3,
    budget: { cost: 75, turns: 1500, minutes: 720 },
  },
  max: { model: "deep", oracleModel: "deep", effort: "max", parallel: 6, budget: { cost: 250, turns: 5000 } },
};

/** With no profile, each program keeps the model and effort that its user gave it. */
const NO_PROFILE = { parallel: 3, budget: { cost: 25 } };

/** What the launch form or the command line changes in the team's file. */
export type Choices = {
  profile?: Profile | undefined;
  agents?: Record<string, Partial<Pick<Agent, "runtime" | "model" | "fallback">>> | undefined;
  budget?: Budget | undefined;
  attempts?: number | undefined;
};

/** `meteredOnly` is set when the limit on cost is a default, which what a subscription covers does not count against. */
export type ResolvedTeam = { team: Team; budget: Budget; meteredOnly: boolean };

/** A choice outranks the team's file, which outranks the profile. Aliases are left for each runtime to resolve. */
export function resolveTeam(written: Team, choices: Choices): ResolvedTeam {
  const team = withAttempts(written, choices.attempts);
  const [writer = "", ...copies] = attemptAgents(written, choices.attempts);
  const profile = choices.profile ?? team.profile;
  const settings = profile && PROFILES[profile];
  const agents = Object.entries(team.agents).map(([name, agent]): [string, Agent] => {
    const inherited = copies.includes(name) && !written.agents[name] ? choices.agents?.[writer] : undefined;
    const given = choices.agents?.[name];
    const choice = given?.runtime || given?.model ? given : { ...inherited, ...given };
    const { runtime = agent.runtime, model: chosen, fallback: others = agent.fallback } = choice;
    // One program's name for a model means nothing to another.
    const own = agent.model && (runtime === agent.runtime || isAlias(agent.model)) ? agent.model : undefined;
    const usual = settings?.[agent.mode === "oracle" ? "oracleModel" : "model"];
    const fallback = others?.map((other) => ({ ...other, model: other.model ?? usual }));
    return [
      name,
      { ...agent, runtime, model: chosen ?? own ?? usual, fallback, effort: agent.effort ?? settings?.effort },
    ];
  });
  const { parallel = (settings ?? NO_PROFILE).parallel, cost, tokens, turns, minutes } = team.limits;
  const own = { cost, tokens, turns, minutes };
  const given = Object.fromEntries(
    [...Object.entries(own), ...Object.entries(choices.budget ?? {})].filter(([, value]) => value !== undefined),
  );
  return {
    team: { ...team, profile, agents: Object.fromEntries(agents), limits: { ...team.limits, parallel } },
    budget: { ...(settings ?? NO_PROFILE).budget, ...given },
    meteredOnly: given.cost === undefined,
  };
}
