// A team from a set-up's agents: who gets the goal, who judges, and what has to be added for it to run.

import type { Proposal } from "../../core/api/intake";
import { AGENT_PROGRAMS } from "../../core/model/agent-programs";
import { changesWork, DEFAULT_RUNTIME, type Mode, type RuntimeName } from "../../core/model/team";
import { headline } from "../../core/text";
import { fieldText } from "./front-matter";
import { SOURCE_TOOLS, type SourceTool } from "./layout";
import { freeName, memberOf, type ProposedMember } from "./members";
import { type IntakeSettings, settingsOf } from "./settings";
import type { IntakeItem } from "./setup";

/** All that one tool's proposals are made from. */
export type Roster = {
  tool: SourceTool;
  runtime?: RuntimeName;
  members: ProposedMember[];
  rules: IntakeItem[];
  settings: IntakeSettings;
  sources: string[];
};

/** Every oracle reviews every claim, so more would cost more than they find. */
const MAX_ORACLES = 3;
/** Characters of rules that are copied into a prompt; further files are only named. */
const MAX_RULES = 24_000;
const GENERALIST = /implement|build|coder|develop|engineer|worker|editor/i;

export function rosterOf(tool: SourceTool, items: IntakeItem[], installed: RuntimeName[]): Roster {
  const own = items.filter((item) => item.tool === tool);
  const settings = settingsOf(own);
  const runtime = installed.find((name) => name === tool);
  const skills = items.filter(({ kind }) => kind === "skill");
  const members: ProposedMember[] = [];
  for (const item of own.filter(({ kind }) => kind === "agent"))
    members.push(memberOf(item, namesOf(members), { runtime, readOnly: settings.readOnly, skills }));
  const rules = items.filter(({ kind }) => kind === "rule");
  const sources = own.flatMap(({ kind, sources }) => (kind === "settings" ? sources : []));
  return { tool, runtime, members, rules, settings, sources };
}

const namesOf = (members: ProposedMember[]): string[] => members.map(({ name }) => name);
const writes = ({ entry }: ProposedMember): boolean => changesWork(entry.mode);
const judges = ({ entry }: ProposedMember): boolean => entry.mode === "oracle";

function withMode(member: ProposedMember, mode: Mode, note: string): ProposedMember {
  return { ...member, entry: { ...member.entry, mode }, notes: [...member.notes, note] };
}

/** `chosen` are filled up from the roster, and then with new agents. With `reads`, no agent of the team writes. */
export function proposeTeam(
  name: string,
  description: string,
  roster: Roster,
  chosen: ProposedMember[],
  reads: boolean,
): Proposal {
  const [lead, ...others] = reads ? readers(roster, chosen) : workers(roster, chosen);
  const members = lead ? [lead, ...others] : [];
  const oracle = members.find(judges);
  const rules = rulesText(roster.rules);
  const colleagues = others
    .filter((each) => !judges(each))
    .map(({ name, about }) => `- ${name}: ${headline(about, 160)}`);
  const agents = members.map((member) => {
    const prompt = [
      member.entry.prompt,
      member === lead && !reads && colleagues.length > 0 && `## Whom you can ask\n\n${colleagues.join("\n")}`,
      (member === lead || member === oracle) && rules,
    ];
    return [member.name, { ...member.entry, prompt: prompt.filter(Boolean).join("\n\n") || undefined }];
  });
  const listed = members.filter(({ listsTools }) => listsTools).map((member) => `\`${member.name}\``);
  const isStranded = !roster.runtime && roster.tool !== DEFAULT_RUNTIME && roster.tool in AGENT_PROGRAMS;
  const notes = [
    others.length > 1 &&
      `\`${lead?.name}\` gets the goal. The others start when they are asked, or have a task or a claim to judge.`,
    ...members.flatMap((member) => member.notes),
    listed.length > 0 &&
      `Muster enforces modes, not lists of tools, so those of ${listed.join(", ")} are only in the prompts.`,
    rules && `The set-up's rules are in the prompt of \`${lead?.name}\`${oracle ? ` and \`${oracle.name}\`` : ""}.`,
    isStranded &&
      `${SOURCE_TOOLS[roster.tool]} is not on the PATH, so the agents run on ${AGENT_PROGRAMS[DEFAULT_RUNTIME].title}.`,
  ];
  const sources = [...[...members, ...roster.rules].flatMap((each) => each.sources), ...roster.sources];
  return {
    name,
    description,
    team: { name, description, agents: Object.fromEntries(agents) },
    sources: [...new Set(sources)],
    notes: notes.filter((note): note is string => Boolean(note)),
  };
}

function added(roster: Roster, wanted: string, mode: Mode, why: string): ProposedMember {
  const name = freeName(wanted, namesOf(roster.members));
  const notes = [`Added \`${name}\` (${mode}), since ${why}.`];
  return { name, about: "", entry: { mode, runtime: roster.runtime }, sources: [], notes };
}

function workers(roster: Roster, chosen: ProposedMember[]): ProposedMember[] {
  const generalist = (members: ProposedMember[]) => members.filter(writes).find(({ name }) => GENERALIST.test(name));
  const lead =
    generalist(chosen) ??
    chosen.find(writes) ??
    generalist(roster.members) ??
    added(roster, "builder", "implement", "the set-up names no agent that may make this change");
  const oracle =
    chosen.find(judges) ??
    roster.members.find(judges) ??
    added(roster, "oracle", "oracle", "nothing ships without a verdict, and the set-up has no read-only reviewer");
  const members = [...new Set([lead, ...chosen, oracle])];
  const spare = members.filter(judges).slice(MAX_ORACLES);
  return members.map((member) =>
    spare.includes(member)
      ? withMode(member, "explore", `\`${member.name}\` explores instead, since ${MAX_ORACLES} oracles review already.`)
      : member,
  );
}

function readers(roster: Roster, chosen: ProposedMember[]): ProposedMember[] {
  const members =
    chosen.length > 0 ? chosen : [added(roster, "reader", "explore", "the set-up names no agent for this")];
  return members.map((member, index) =>
    writes(member) || (index === 0 && judges(member))
      ? withMode(member, "explore", `Here \`${member.name}\` explores, since this work changes nothing.`)
      : member,
  );
}

function rulesText(rules: IntakeItem[]): string {
  let room = MAX_RULES;
  const parts = rules.map(({ sources: [path], fields, body }) => {
    if (body.length > room) return `## Rules from ${path}\n\nRead that file.`;
    room -= body.length;
    const scope = [fields.globs ?? fields.paths ?? []].flat().map(fieldText).join(", ");
    return `## Rules from ${path}${scope && `, for ${scope}`}\n\n${body}`;
  });
  return parts.join("\n\n");
}
