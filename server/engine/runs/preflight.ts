// Finding out, before anything is made, whether each agent of a team can start: its program, model, servers and skills.

import { readSkills } from "../../config/team/skills";
import type { Readiness } from "../../core/api/views";
import { Problem } from "../../core/errors";
import { AGENT_PROGRAMS } from "../../core/model/agent-programs";
import { isAlias } from "../../core/model/profiles";
import { type Agent, DEFAULT_RUNTIME, RuntimeName, type Team } from "../../core/model/team";
import { probeMcp } from "../../runtimes/mcp";
import { readinessOf, versionOf } from "../../runtimes/readiness";
import { RUNTIMES } from "../../runtimes/runtimes";

/** `team` has each alias replaced by its model. */
export type PreflightResult = { team: Team; subscribed: RuntimeName[]; warnings: string[] };

export type AskReadiness = (runtime: RuntimeName) => Promise<Readiness>;

/** Asking starts the program, which takes seconds, so one launch asks each only once. */
export function askingOnce(): AskReadiness {
  const asked: Partial<Record<RuntimeName, Promise<Readiness>>> = {};
  return (runtime) => (asked[runtime] ??= readinessOf(runtime));
}

/** The first runtime that is ready, if the team would use the default one and that is not. */
export async function standInFor(team: Team, ask: AskReadiness): Promise<RuntimeName | undefined> {
  const usesDefault = Object.values(team.agents).some(({ runtime }) => runtime === DEFAULT_RUNTIME);
  if (!usesDefault || (await ask(DEFAULT_RUNTIME)).ready) return undefined;
  return (await Promise.all(RuntimeName.options.map(ask))).find(({ ready }) => ready)?.runtime;
}

export function standInNotice(standIn: RuntimeName): string {
  return `${AGENT_PROGRAMS[DEFAULT_RUNTIME].title} is not ready, so agents that name no runtime use ${AGENT_PROGRAMS[standIn].title}.`;
}

export async function preflight(
  repo: string,
  team: Team,
  rehearsal: boolean,
  ask: AskReadiness = readinessOf,
): Promise<PreflightResult> {
  const cleared: PreflightResult = { team: { ...team, agents: { ...team.agents } }, subscribed: [], warnings: [] };
  for (const runtime of new Set(Object.values(team.agents).map((agent) => agent.runtime))) {
    // A rehearsal asks nothing about the user's sign-in.
    const account = rehearsal ? null : await ask(runtime);
    if (account && !account.ready) {
      const start = account.command ? ` Its command is: ${account.command}` : "";
      throw new Problem(account.cause, `${account.fix}${start}\nTo see Muster work without a model, run: muster demo`);
    }
    const { warning } = account ?? (await versionOf(runtime));
    if (warning) cleared.warnings.push(warning);
    if (account && !account.reportsCost && !account.subscription) {
      cleared.warnings.push(
        `${account.title} reports no cost, so a limit on cost does not hold it. Limit its tokens or turns.`,
      );
    }
    if (account?.subscription) cleared.subscribed.push(runtime);

    for (const [name, agent] of Object.entries(team.agents).filter(([, other]) => other.runtime === runtime)) {
      const { model } = agent;
      if (model && isAlias(model))
        cleared.team.agents[name] = { ...agent, model: account?.aliases[model] ?? undefined };
      else if (model && !(await RUNTIMES[runtime].knowsModel(model, account?.models ?? null))) {
        const known = ["fast", "deep", ...(account?.models ?? []).slice(0, 12)].join(", ");
        throw new Problem(
          `${RUNTIMES[runtime].title} has no model or alias "${model}", which the agent ${name} names.`,
          `Use one of ${known}, or another name that ${RUNTIMES[runtime].title} itself takes.`,
        );
      }
      await assertEquipped(repo, name, agent);
    }
  }
  return cleared;
}

async function assertEquipped(repo: string, name: string, { mcp, skills }: Agent): Promise<void> {
  await readSkills(repo, skills);
  await Promise.all(
    Object.entries(mcp).map(([server, spec]) => probeMcp(`The MCP server "${server}" of ${name}`, spec, repo)),
  );
}
