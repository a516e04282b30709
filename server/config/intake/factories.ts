// Factories from a set-up's commands and skills, and from the workflows that recur in its logs.

import type { Proposal } from "../../core/api/intake";
import { LIMITS } from "../../core/limits";
import { type Inputs, literalTemplate } from "../../core/model/factory";
import { changesWork } from "../../core/model/team";
import { headline } from "../../core/text";
import { fieldText } from "./front-matter";
import type { ProposedMember } from "./members";
import { deniedOf, listedTools, readOnlyBy } from "./modes";
import { withInputs } from "./placeholders";
import type { Workflow } from "./sessions";
import type { IntakeItem } from "./setup";
import { proposeTeam, type Roster } from "./teams";

/** Leaves room in a goal for the inputs' values. */
const MAX_GOAL = LIMITS.text * 0.8;
const REQUEST: Inputs = { request: { type: "text", description: "What to work on" } };

export function factoryFromItem(name: string, item: IntakeItem, roster: Roster): Proposal {
  const { fields, kind } = item;
  const description = headline(fieldText(fields.description) || item.body.replace(/^#+ */, "") || item.name, 200);
  const runner = fieldText(fields.agent ?? fields.subagent).toLowerCase();
  const assigned = roster.members.filter((member) => member.name.toLowerCase() === runner);
  const isReader =
    assigned.length > 0 ? assigned.some(({ entry }) => !changesWork(entry.mode)) : /^(explore|plan|ask)$/.test(runner);
  const limit = readOnlyBy(fields, item.body) ?? roster.settings.readOnly ?? (isReader ? `its agent, ${runner}` : null);
  const chosen = [...new Set([...assigned, ...mentioned(item.body, roster.members)])];
  const proposal = proposeTeam(name, description, roster, chosen, limit !== null);
  const isLong = item.body.length > MAX_GOAL;
  const { goal, inputs, literals } = withInputs(
    isLong ? { ...item, body: `Follow ${item.sources[0]} for: $ARGUMENTS` } : item,
  );
  const asks = (kind === "skill" || fields.argumenthint) && Object.keys(inputs).length === 0;
  const [tools, denied] = [listedTools(fields), deniedOf(fields)];
  const parts = [
    asks && "{{request}}",
    goal || literalTemplate(description),
    tools?.length && `Use only these tools, or their equivalents, and the team's: ${tools.join(", ")}.`,
    denied.length > 0 && `Never use: ${denied.join(", ")}.`,
    kind === "skill" && `The files that this names are beside ${item.sources[0]}.`,
  ];
  const notes = [
    limit && `It is read-only by ${limit}, so it runs as a question and changes nothing.`,
    (tools || denied.length > 0) && "Its list of tools is only in the goal; Muster enforces the agents' modes.",
    isLong && "Its text is too long for a goal, which names the file instead.",
    asks && "Added the input `request`, for what to work on.",
    /!`/.test(goal) && "Commands marked with ! are not run beforehand: the agent runs them, through the gate.",
    literals.length > 0 && `Kept as text, since no argument is declared for it: ${literals.join(", ")}.`,
    fields.model && "The command's own model is not kept.",
  ].filter((note) => typeof note === "string" && note !== "");
  return {
    ...proposal,
    factory: factoryOf(proposal, roster, parts.filter(Boolean).join("\n\n"), asks ? REQUEST : inputs, limit !== null),
    sources: [...new Set([...item.sources, ...proposal.sources])],
    notes: [...notes.map(String), ...proposal.notes],
  };
}

export function proposeWorkflow(name: string, { steps, count }: Workflow, roster: Roster): Proposal {
  const description = `${steps.map((step) => step.name).join(", then ")}: seen ${count} times in the logs`;
  const sources = steps.flatMap((step) => step.sources);
  const agents = steps.filter(({ kind }) => kind === "agent");
  const chosen = agents.flatMap(
    (step) =>
      roster.members.find((each) => each.sources[0] === step.sources[0] && mentioned(step.name, [each]).length > 0) ??
      [],
  );
  const reads = roster.settings.readOnly !== null || steps.every(({ fields, body }) => readOnlyBy(fields, body));
  const proposal = proposeTeam(name, description, roster, [...new Set(chosen)], reads);
  const lines = steps.map(
    (step, index) =>
      `${index + 1}. ${step.kind === "agent" ? `The part of ${step.name}.` : `Follow ${step.sources[0]} (${step.name}).`}`,
  );
  const goal = `{{request}}\n\nWork in this order, and ask a teammate for a part that is theirs:\n\n${lines.join("\n")}`;
  return {
    ...proposal,
    factory: factoryOf(proposal, roster, goal, REQUEST, reads),
    sources: [...new Set([...sources, ...proposal.sources])],
  };
}

function factoryOf(
  { name, description }: Proposal,
  { settings }: Roster,
  goal: string,
  inputs: Inputs,
  question: boolean,
) {
  const filled = (map: object) => (Object.keys(map).length > 0 ? map : undefined);
  return {
    name,
    description,
    goal,
    question,
    inputs,
    checks: filled(settings.checks),
    policy: filled(settings.policy),
  };
}

/** In the order in which the text names them. */
function mentioned(text: string, members: ProposedMember[]): ProposedMember[] {
  const words: string[] =
    text
      .toLowerCase()
      .replaceAll("@agent-", "")
      .match(/[\w-]+/g) ?? [];
  const at = ({ name }: ProposedMember) => words.indexOf(name.toLowerCase());
  return members.filter((member) => at(member) >= 0).sort((a, b) => at(a) - at(b));
}
