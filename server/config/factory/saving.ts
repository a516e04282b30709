// A run as the files of a factory, with the words that vary replaced by inputs.

import { isDeepStrictEqual } from "node:util";
import { stringify } from "yaml";
import { Problem } from "../../core/errors";
import { withoutAttempts } from "../../core/model/attempts";
import { parseInputValue, type SaveFactoryInput, sameName, templateOf } from "../../core/model/factory";
import { resolveTeam } from "../../core/model/profiles";
import { CheckSpec } from "../../core/model/project";
import { DEFAULT_RULES, withoutLoosenings } from "../../core/model/rules";
import type { Run } from "../../core/model/run";
import { Agent, OWNER, Team } from "../../core/model/team";
import { fenced } from "../../report/markdown";
import { takesInputAsCode } from "./command-template";

export function factoryFiles(run: Run, { name, description, inputs = [] }: SaveFactoryInput): Record<string, string> {
  const used = new Set<string>();
  const vary = (text: string): string => varied(text, inputs, used);
  const names = inputs.map((input) => input.name);
  const command = (text: string): string => {
    if (!takesInputAsCode(vary(text), names)) return vary(text);
    throw new Problem(
      `In \`${text}\`, an input's value could be read as code.`,
      "Leave that input out, and add it to the saved files by hand, as an argument to a script.",
    );
  };
  for (const task of run.tasks) command(task.verify);
  const plan = run.plans
    .flatMap(({ state, markdown }) => (state === "approved" ? markdown.trimEnd() : []))
    .join("\n\n");
  const { setup, checks, copy, excused, policy } = run.project;
  const factory = {
    name,
    description: description || undefined,
    goal: vary(
      [
        run.brief?.confirmedAt ? run.brief.text : run.goal,
        ...run.followUps.flatMap(({ text, from }) => (from ? [] : text)),
      ].join("\n\n"),
    ),
    folder: vary(run.folder) || undefined,
    question: run.question || undefined,
    inputs: Object.fromEntries(
      inputs.map(({ name: key, type = "string", description: about }) => [
        key,
        { type, description: about || undefined },
      ]),
    ),
    ...(!run.question && {
      setup: setup && command(setup),
      checks: Object.fromEntries(
        checks.map((check) => {
          const scope = { folder: check.folder && vary(check.folder), paths: check.paths.map(vary) };
          return [check.name, entryOf({ ...check, ...scope }, command(check.command), excused)];
        }),
      ),
    }),
    copy: copy.length > 0 ? copy : undefined,
    policy: beyond(withoutLoosenings(policy), DEFAULT_RULES),
  };
  const kickoffs = Object.keys(withoutAttempts(run.team, run.attempts).agents).map((agent) => [
    `kickoffs/${agent}.md`,
    `${vary(kickoffOf(run, agent))}\n`,
  ]);
  const files = {
    "factory.yaml": stringify(factory, { lineWidth: 0 }),
    "team.yaml": stringify(teamOf(run, plan !== ""), { lineWidth: 0 }),
    ...(plan && { "plan.md": `${varyPlan(plan, vary)}\n` }),
    ...Object.fromEntries(kickoffs),
  };
  for (const [index, { name: key, value, type = "string" }] of inputs.entries()) {
    const read = parseInputValue({ type }, value);
    if (names.findIndex((other) => sameName(other, key)) < index)
      throw new Problem(`Two inputs are named "${key}".`, "Rename one.");
    if (!used.has(key))
      throw new Problem(
        `"${value}" is nowhere in the run's goal, plan or checks.`,
        `Give the words of "${key}" exactly as they stand there.`,
      );
    if ("wanted" in read) throw new Problem(`"${value}" is not ${read.wanted}.`, `Choose another type for "${key}".`);
  }
  return files;
}

/** A value counts only as whole words, and the longest first. */
function varied(text: string, inputs: NonNullable<SaveFactoryInput["inputs"]>, used: Set<string>): string {
  if (inputs.length === 0) return templateOf([text], []);
  const values = inputs
    .map(({ value }) => value)
    .sort((a, b) => b.length - a.length)
    .map((value) => value.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&"));
  const words = new RegExp(`(?<![\\p{L}\\d])(?:${values.join("|")})(?![\\p{L}\\d])`, "gu");
  const names = (text.match(words) ?? []).map((found) => inputs.find(({ value }) => value === found)?.name ?? "");
  for (const name of names) used.add(name);
  return templateOf(text.split(words), names);
}

/** What gives a plan its shape stays as it is. */
function varyPlan(plan: string, vary: (text: string) => string): string {
  const fixed = /^\W*(type|agent|depends[ _-]?on|task ?list)\b|^\s*(```|~~~)/i;
  return plan
    .split("\n")
    .map((line) =>
      fixed.test(line)
        ? line
        : line.replace(/^(\W*\[[ xX]?\]\s*\S+|\s*\*\*[^*]+\*\*)?(.*)$/, (_, label = "", rest) => label + vary(rest)),
    )
    .join("\n");
}

function entryOf(
  { name, command: _, timeoutSeconds, ...rest }: CheckSpec,
  run: string,
  excused: Run["project"]["excused"],
): unknown {
  const { timeoutSeconds: usual, ...defaults } = CheckSpec.parse({ name, command: run });
  const excuse = excused.filter(({ check }) => check === name).map(({ test }) => test);
  const more = beyond({ ...rest, timeout: timeoutSeconds, excuse }, { ...defaults, timeout: usual, excuse: [] });
  return more ? { run, ...more } : run;
}

/** With a plan to follow, nobody needs to write one. */
function teamOf(run: Run, hasPlan: boolean): object {
  const team = {
    ...withoutAttempts(run.team, run.attempts),
    limits: { ...run.team.limits, ...limitsOf(run) },
    storeBodies: !run.private,
  };
  const agents = Object.entries(team.agents).map(([name, agent]) => [
    name,
    { mode: agent.mode, ...beyond(agent, Agent.parse({ mode: agent.mode })) },
  ]);
  const own = { ...team, agents: {}, input: undefined, planning: hasPlan ? undefined : team.planning };
  return {
    name: team.name,
    ...beyond(own, Team.parse({ name: team.name, agents: {} })),
    agents: Object.fromEntries(agents),
  };
}

/** Those that the run's team and profile would not give by themselves. A cost that was chosen also holds on a subscription. */
function limitsOf({ team, budget, meteredOnly }: Run): object {
  return { ...beyond(budget, resolveTeam(team, {}).budget), ...(!meteredOnly && { cost: budget.cost }) };
}

/** What the owner told that agent, and what the team found out. */
function kickoffOf(run: Run, agent: string): string {
  const isFor = (to: string): boolean => run.seats.some((seat) => seat.id === to && seat.agent === agent);
  const told = run.private ? [] : run.messages.filter(({ from, to }) => from === OWNER && isFor(to));
  const directions = told.map(({ context, ask, replyTo }) =>
    [run.messages.find(({ id }) => id === replyTo)?.ask, context, ask].filter(Boolean).join("\n"),
  );
  const found = run.discoveries.map(({ text }) => `- ${text}`).join("\n");
  return [
    `<!-- What follows is given to ${agent} with the goal. -->`,
    run.factory?.kickoffs[agent],
    run.input !== undefined && `The run's input:\n\n${fenced(JSON.stringify(run.input, null, 2))}`,
    ...directions,
    found && `An earlier run found:\n\n${found}`,
  ]
    .filter(Boolean)
    .join("\n\n");
}

/** Only what differs from `usual`; undefined if nothing does. */
function beyond(value: object, usual: object): object | undefined {
  const entries = Object.entries(value).flatMap(([key, inner]) => {
    const other: unknown = Object(usual)[key];
    const isMap = inner?.constructor === Object && other !== undefined;
    const kept = isDeepStrictEqual(inner, other) ? undefined : isMap ? beyond(inner, Object(other)) : inner;
    return kept === undefined ? [] : [[key, kept]];
  });
  return entries.length > 0 ? Object.fromEntries(entries) : undefined;
}
