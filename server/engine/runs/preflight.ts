// Finding out, before anything is made, whether each agent of a team can start: its program, model, servers and skills.

import { readSkills } from "../../config/team/skills";
import type { Readiness } from "../../core/api/views";
import { Problem } from "../../core/errors";
import { AGENT_PROGRAMS } from "../../core/model/agent-programs";
import { isAlias } from "../../core/model/profiles";
import { type Agent, DEFAULT_RUNTIME, type Program, RuntimeName, type Team } from "../../core/model/team";
import { probeMcp } from "../../runtimes/mcp";
import { priceOf } from "../../runtimes/prices";
import { readinessOf } from "../../runtimes/readiness";
import { RUNTIMES } from "../../runtimes/runtimes";

/** `team` has each alias replaced by its model. */
export type PreflightResult = { team: Team; subscribed: RuntimeName[]; warnings: string[] };

export type AskReadiness = typeof readinessOf;

/** Asking starts the program, which takes seconds, so one launch asks each only once. */
export function askingOnce(): AskReadiness {
  const asked: Record<string, Promise<Readiness>> = {};
  return (runtime, rehearsal = false) => (asked[`${runtime}/${rehearsal}`] ??= readinessOf(runtime, rehearsal));
}

/** The first runtime that is ready, if the team would use the default one and that is not. */
export async function standInFor(team: Team, ask: AskReadiness): Promise<RuntimeName | undefined> {
  const usesDefault = Object.values(team.agents).some(({ runtime }) => runtime === DEFAULT_RUNTIME);
  if (!usesDefault || (await ask(DEFAULT_RUNTIME)).ready) return undefined;
  return (await Promise.all(RuntimeName.options.map((runtime) => ask(runtime)))).find(({ ready }) => ready)?.runtime;
}

export function standInNotice(standIn: RuntimeName): string {
  return `${AGENT_PROGRAMS[DEFAULT_RUNTIME].title} is not ready, so agents that name no runtime use ${AGENT_PROGRAMS[standIn].title}.`;
}

export async function preflight(
  repo: string,
  team: Team,
  rehearsal: boolean,
  ask: AskReadiness = askingOnce(),
): Promise<PreflightResult> {
  const [agents, subscribed, warnings] = [{ ...team.agents }, new Set<RuntimeName>(), new Set<string>()];
  const clear = async (wanted: Program, name: string): Promise<Program> => {
    const cleared = await clearProgram(wanted, name, rehearsal, ask);
    for (const warning of cleared.warnings) warnings.add(warning);
    if (cleared.subscription) subscribed.add(wanted.runtime);
    return cleared.program;
  };
  for (const [name, agent] of Object.entries(team.agents)) {
    const own = await clear(agent, name);
    const fallback: Program[] = [];
    for (const other of agent.fallback ?? []) {
      // A team file is shared, and not every machine has every program.
      const found = await ask(other.runtime, rehearsal);
      if (found.ready || (rehearsal && found.installed)) fallback.push(await clear(other, name));
      else warnings.add(`${name} cannot fall back to ${found.title}. ${found.cause}`);
    }
    agents[name] = { ...agent, ...own, fallback: agent.fallback && fallback };
    await assertEquipped(repo, name, agent);
  }
  return { team: { ...team, agents }, subscribed: [...subscribed], warnings: [...warnings] };
}

/** Throws if the agent `name` could not run on it. The `program` that it gives has a model in place of an alias. */
export async function clearProgram(
  { runtime, model }: Program,
  name: string,
  rehearsal: boolean,
  ask: AskReadiness = askingOnce(),
): Promise<{ program: Program; subscription: boolean; warnings: string[] }> {
  const found = await ask(runtime, rehearsal);
  if (!found.ready && !(rehearsal && found.installed)) {
    const start = found.command ? ` Its command is: ${found.command}` : "";
    const demo = rehearsal ? "" : "\nTo see Muster work without a model, run: muster demo";
    throw new Problem(found.cause, `${found.fix}${start}${demo}`);
  }
  const account = found.ready ? found : null;
  if (model && !isAlias(model) && !(await RUNTIMES[runtime].knowsModel(model, account?.models ?? null))) {
    const known = ["fast", "deep", ...(account?.models ?? []).slice(0, 12)].join(", ");
    throw new Problem(
      `${found.title} has no model or alias "${model}", which the agent ${name} names.`,
      `Use one of ${known}, or another name that ${found.title} itself takes.`,
    );
  }
  const real = model && isAlias(model) ? (account?.aliases[model] ?? undefined) : model;
  const isUnpriced = account && !account.reportsCost && !account.subscription && real && !priceOf(real);
  const unpriced = `${found.title} reports no cost, and ${real} has no list price, so a limit on cost does not hold it. Limit its tokens or turns.`;
  return {
    program: { runtime, model: real },
    subscription: account?.subscription ?? false,
    warnings: [...(found.warning ? [found.warning] : []), ...(isUnpriced ? [unpriced] : [])],
  };
}

async function assertEquipped(repo: string, name: string, { mcp, skills }: Agent): Promise<void> {
  await readSkills(repo, skills);
  await Promise.all(
    Object.entries(mcp).map(([server, spec]) => probeMcp(`The MCP server "${server}" of ${name}`, spec, repo)),
  );
}
