// Intake's report, in Markdown, and the files of each proposal.
import { dirname, join } from "node:path";
import { stringify } from "yaml";
import type { Intake, Proposal } from "../../core/api/intake";
import { Team } from "../../core/model/team";
import { plural, shellQuote } from "../../core/text";

export const NOTHING = "No agent, command, skill or rule was found, so there is no proposal.";

export const yamlOf = (value: unknown): string => stringify(value, { lineWidth: 0 });

/** By their paths from the report's folder, which is laid out as `.muster` is. */
export function filesOf({ name, team, factory }: Proposal): [path: string, text: string][] {
  if (!factory) return [[`teams/${name}.yaml`, yamlOf(team)]];
  return [
    [`factories/${name}/factory.yaml`, yamlOf(factory)],
    [`factories/${name}/team.yaml`, yamlOf(team)],
  ];
}

export function howToUse({ proposals, report }: Intake): string[] {
  const at = (path: string) => shellQuote(join(dirname(report), path));
  const [team, factory] = [proposals.find((each) => !each.factory), proposals.find((each) => each.factory)];
  return [
    team && `muster run --team ${at(`teams/${team.name}.yaml`)} --goal "..."`,
    team && `mkdir -p .muster/teams && cp ${at(`teams/${team.name}.yaml`)} .muster/teams/`,
    factory && `mkdir -p .muster/factories && cp -R ${at(`factories/${factory.name}`)} .muster/factories/`,
  ].filter((line) => line !== undefined);
}

export function reportOf(dir: string, intake: Intake): string {
  const { proposals, unread, sessions } = intake;
  const parts = [
    `# Intake of ${dir}`,
    proposals.length === 0
      ? NOTHING
      : `Nothing there was changed, and a proposal does nothing until you use it. In your repository, try or keep one like this:\n\n\`\`\`sh\n${howToUse(intake).join("\n")}\n\`\`\``,
    ...proposals.flatMap(section),
    unread.length > 0 && `## Not read\n\n${bullets(unread.map(({ path, why }) => `\`${path}\`: ${why}`))}`,
    "## Conversation logs",
    sessions
      ? `Read ${plural(sessions.logs, "log")}, and kept none of their text. ${sessions.workflows.length > 0 ? "These recur:" : "No workflow recurs."}`
      : "None was opened. With `--allow-sessions`, intake looks in them for workflows that recur.",
    bullets(sessions?.workflows.map(({ steps, count }) => `${steps.join(" → ")}: ${count} times`) ?? []),
  ];
  return `${parts.filter(Boolean).join("\n\n")}\n`;
}

function section({ name, description, team, factory, sources, notes }: Proposal): string[] {
  const rows = Object.entries(Team.parse(team).agents).map(
    ([agent, { mode, runtime }]) => `| ${agent} | ${mode} | ${runtime} |`,
  );
  const inputs = Object.keys(factory?.inputs ?? {}).map((input) => `\`${input}\``);
  return [
    `## ${factory ? "Factory" : "Team"}: ${name}`,
    description,
    ["| Agent | Mode | Runtime |", "| --- | --- | --- |", ...rows].join("\n"),
    factory ? `Inputs: ${inputs.join(", ") || "none"}.` : "",
    bullets(notes),
    `Sources: ${sources.map((path) => `\`${path}\``).join(", ")}`,
  ];
}

function bullets(lines: string[]): string {
  return lines.map((line) => `- ${line}`).join("\n");
}
