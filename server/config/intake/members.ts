// One agent of a set-up as an agent of a team, with a note of whatever that changes.
import { Effort, type Mode, MUSTER, OWNER, type RuntimeName } from "../../core/model/team";
import { fieldText, listOf } from "./front-matter";
import { deniedOf, inferMode, listedTools } from "./modes";
import type { IntakeItem } from "./setup";

type Entry = { mode: Mode; runtime?: RuntimeName; model?: string; effort?: Effort; limits?: object; prompt?: string };
export type ProposedMember = {
  name: string;
  about: string;
  entry: Entry;
  listsTools?: boolean;
  sources: string[];
  notes: string[];
};

/** `runtime` is the set-up's own program, where that is installed. */
export type MemberDefaults = { runtime?: RuntimeName; readOnly: string | null; skills: IntakeItem[] };

/** A name that a team's file takes, and that none of `taken` has in any case. */
export function freeName(wanted: string, taken: string[]): string {
  const letters = wanted.normalize("NFKD").replace(/\p{M}/gu, "");
  const base =
    letters
      .replace(/[^\w-]+/g, "-")
      .replace(/^[-_]+|-+$/g, "")
      .slice(0, 56) || "agent";
  const used = [OWNER, MUSTER, ...taken].map((name) => name.toLowerCase());
  let name = base;
  for (let count = 2; used.includes(name.toLowerCase()); count++) name = `${base}-${count}`;
  return name;
}

export function memberOf(
  item: IntakeItem,
  taken: string[],
  { runtime, readOnly, skills }: MemberDefaults,
): ProposedMember {
  const { fields, body } = item;
  const name = freeName(item.name, taken);
  // A Codex agent's own sandbox replaces that of the settings.
  const { mode, why } = inferMode(item, fields.sandboxmode ? null : readOnly);
  const [about, tools, denied] = [fieldText(fields.description), listedTools(fields), deniedOf(fields)];
  const limits = [
    tools?.length && `Use only these tools, or their equivalents, and the team's: ${tools.join(", ")}.`,
    denied.length > 0 && `Never use: ${denied.join(", ")}.`,
  ].filter(Boolean);
  const own = skills.filter((skill) => listOf(fields.skills ?? fields.skill).includes(skill.name));
  const wanted = fieldText(fields.model).replace(/^(inherit|default|auto)$/i, "");
  const model = runtime || (item.tool === "pi" && wanted.includes("/")) ? wanted : tierOf(wanted);
  const effort = fieldText(fields.effort ?? fields.modelreasoningeffort ?? fields.thinking).replace("xhigh", "max");
  const turns = Number(fieldText(fields.maxturns));
  const lost = ["hooks", "mcpservers", "memory"].filter((key) => fields[key]);
  const prompt = [about, body, ...own.map((skill) => `## Skill: ${skill.name}\n\n${skill.body}`), ...limits];
  const notes = [
    name !== item.name && `"${item.name}" is named \`${name}\`, since that name is taken or cannot name a branch.`,
    why && `\`${name}\` is read-only by ${why}, so its mode is \`${mode}\`.`,
    wanted !== model && `The model of \`${name}\`, ${wanted}, becomes ${model ? `\`${model}\`` : "the default"}.`,
    lost.length > 0 && `Not kept for \`${name}\`: ${lost.join(", ")}.`,
  ];
  return {
    name,
    about,
    entry: {
      mode,
      runtime,
      model: model || undefined,
      effort: Effort.safeParse(effort).data,
      limits: turns > 0 ? { turns } : undefined,
      prompt: prompt.filter(Boolean).join("\n\n") || undefined,
    },
    listsTools: limits.length > 0,
    sources: [...item.sources, ...own.flatMap(({ sources }) => sources)],
    notes: notes.filter((note) => typeof note === "string"),
  };
}

function tierOf(model: string): string {
  return /opus/i.test(model) ? "deep" : /sonnet|haiku|^fast$/i.test(model) ? "fast" : "";
}
