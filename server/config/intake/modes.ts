// An agent's mode. Its limits decide whether it may write; its name only chooses among the modes that are left.
import type { Mode } from "../../core/model/team";
import { type Fields, fieldsOf, fieldText, isMap, isNo, isYes, listOf } from "./front-matter";
import { writingIn } from "./writing";

const EDITS =
  /^(\*|all|inherit|(multi_?)?edit|write|apply_?patch|patch|str_?replace\w*|search_replace|(edit|write|create)_?files?|edit\/\w+|write_to_file)(\(|$)/i;
const REVIEWS = /review|audit|verif|validat|critic|oracle|judge|checker|inspector|\bqa\b/i;
const PLANS = /plann|architect|strategist|\bplan\b/i;
const LEADS = /orchestrat|coordinat|supervisor|dispatcher|\bchief\b/i;
const LOOKS = /explor|research|scout|analy[sz]|investigat|locator|finder/i;
const ROLE =
  /^([\w]+[ _-]){0,2}(reviewer|auditor|verifier|critic|oracle|qa|planner|architect|orchestrator|coordinator|explorer|researcher|scout|analyst|builder|coder|developer|engineer|implementer|tester|writer|fixer|debugger|designer|worker)$/i;
const SAYS_READ_ONLY =
  /(^|[.:(]\s*|\b(you are|you're|is) (an? |strictly )?)read[- ]only\b|\b(never|do not|don't|must not|cannot|may not) (edit|modify|change|write)( or \w+)?( to)?( any| the)? (files?|code|anything)(?=\s*([.,;:!)]|yourself|$))/im;

/** An order to change the work, at the start of a sentence, a step or a clause. */
const SAYS_WRITES =
  /(^\W*(\d+\W+)?|[.;]\s+|\b(and|then|you|you (must|should|will))\s+)(fix(es)?|appl(y|ies) (the |your |any )?(fix|patch|change)\w*|(edit|modify|rewrite|refactor|update)s? (the |any |each |all )?(files?|code|tests?|docs?))\s+(it|them|the|all|any|each|every|what\w*|in|to|directly|yourself|so|until)\b/im;

export function isRoleName(name: string): boolean {
  return ROLE.test(name);
}

/** Null where the file names no tools, and so allows all. A map lists those that are on. */
export function listedTools(fields: Fields): string[] | null {
  const given = fields.tools ?? fields.allowedtools;
  if (given === undefined || given === null) return null;
  if (!isMap(given)) return listOf(given);
  const on = Object.keys(given).filter((tool) => isYes(given[tool]));
  return on.some((tool) => /^read/i.test(tool)) ? on : null;
}

export function deniedOf(fields: Fields): string[] {
  const off = [fields.tools, fields.permission].flatMap((map) =>
    isMap(map) ? Object.keys(map).filter((tool) => isNo(map[tool])) : [],
  );
  const { disallowedtools, deniedtools, excludetools, permissions } = fields;
  return [...listOf([disallowedtools, deniedtools, excludetools, fieldsOf(permissions).deny]), ...off];
}

/** The setting that forbids writing, in words, if there is one. `body` is the prompt. */
export function readOnlyBy(fields: Fields, body = ""): string | null {
  if (isYes(fields.readonly)) return "`readonly`";
  if (isYes(fields.dryrun)) return "`dry-run`";
  const { sandboxmode, sandbox, permissionmode, mode, chatmode, editformat, permissions, access } = fields;
  const modes = [sandboxmode, sandbox, permissionmode, mode, chatmode, editformat, permissions, access];
  const narrow = [...modes, fields.defaultpermissions]
    .map(fieldText)
    .find((value) => /^:?(read[-_ ]?only|plan|ask|explore)$/i.test(value));
  if (narrow) return `its \`${narrow}\` mode`;
  const denied = deniedOf(fields)
    .map((tool) => tool.replace(/\((\.?\/)?[*/]*\)$/, ""))
    .filter((tool) => /^(\*|edit|write|apply_?patch)$/i.test(tool));
  const tools = listedTools(fields);
  // An agent that lists one way to edit and is denied another still edits.
  const left = tools?.filter((tool) => EDITS.test(tool) && !/^(\*|all|inherit|multi_?edit)$/i.test(tool));
  const isDenied = (tool: string) =>
    denied.some((each) => each === "*" || tool.toLowerCase().startsWith(each.toLowerCase()));
  if (denied.length > 0 && (left ?? []).every(isDenied)) return `being denied ${denied.join(" and ")}`;
  if (!tools || tools.some((tool) => EDITS.test(tool))) return null;
  return writingIn(tools, body) && !SAYS_READ_ONLY.test(body) ? null : `its tools (${tools.join(", ") || "none"})`;
}

type Described = { name: string; fields: Fields; body: string };

/** `why` is set for a mode that only reads. `imposed` is a limit of the whole set-up. */
export function inferMode(
  { name, fields, body }: Described,
  imposed: string | null,
): { mode: Mode; why: string | null } {
  const description = fieldText(fields.description);
  const limit = readOnlyBy(fields, body) ?? imposed;
  const isGranted =
    listedTools(fields) !== null || /write|full/.test(fieldText(fields.sandboxmode)) || isNo(fields.readonly);
  if (!limit && isGranted) return { mode: "implement", why: null };
  const named = readingMode(`${name.replace(/_/g, " ")} ${fieldText(fields.role)}`);
  const said = [description, body].some((text) => SAYS_READ_ONLY.test(text)) ? "its own words" : null;
  const writes =
    /fix|implement|writer|engineer|develop/i.test(name) ||
    SAYS_WRITES.test(`${description}\n${body}`) ||
    writingIn(["Bash"], body) !== null;
  const why = limit ?? said ?? (named && !writes ? "its name alone" : null);
  return { mode: why ? (named ?? readingMode(description.slice(0, 60)) ?? "explore") : "implement", why };
}

function readingMode(words: string): Mode | null {
  if (REVIEWS.test(words)) return "oracle";
  if (LEADS.test(words)) return "orchestrator";
  return PLANS.test(words) ? "plan" : LOOKS.test(words) ? "explore" : null;
}
