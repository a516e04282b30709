// What a project's own rules add to the defaults, and which of the defaults' questions they waive.
import { basename, dirname } from "node:path";
import type { Action, Risk } from "../core/model/call";
import type { Rules } from "../core/model/rules";
import { changesWork } from "../core/model/team";
import { type Access, type Effect, isKnown } from "./effect";
import type { Objection } from "./objection";
import { matchesInside, matchesWord, pathMatcher, resembles, startsAs } from "./patterns";
import type { Place } from "./place";

const FIX = ["Do the task another way.", "If it cannot be done otherwise, tell the owner why."];

const PATH_BANS: Record<keyof Rules["paths"], Access[]> = {
  "no-access": ["list", "read", "search", "write", "delete", "run"],
  "read-only": ["write", "delete"],
  "no-delete": ["delete"],
  "no-open": ["list", "read", "search"],
  "no-edit": ["write"],
};

export type ToolRule = Rules["tools"][string];

/** The first entry that names the tool, or its kind, gives each setting. */
export function toolRule({ tools }: Rules, tool: string, action: Action): ToolRule {
  const entries = Object.entries(tools).filter(
    ([name]) => name === action.kind || matchesWord(name.toLowerCase(), tool.toLowerCase()),
  );
  const named = action.kind === "team" ? [] : entries.map(([, rule]) => rule);
  return { risk: named.find(({ risk }) => risk)?.risk, timeout: named.find(({ timeout }) => timeout)?.timeout };
}

/** A denial is never waived. */
export function isWaived({ decision, effect }: Objection, rules: Rules, action: Action, tool: ToolRule): boolean {
  if (decision === "deny" || !effect) return false;
  if (action.kind === "other") return tool.risk !== undefined;
  return rules.commands.allow.some((pattern) => effect.commands.some((argv) => startsAs(pattern, argv)));
}

export function projectFindings(effects: Effect[], rules: Rules, place: Place): Objection[] {
  return [...commandFindings(effects, rules), ...pathFindings(effects, rules, place)];
}

function commandFindings(effects: Effect[], { commands }: Rules): Objection[] {
  const started = effects.filter((effect) => effect.kind === "start" && effect.deed === "command");
  return (["deny", "ask"] as const).flatMap((decision) =>
    commands[decision].flatMap((pattern) =>
      started
        .filter((effect) => resembles(pattern, effect.commands.at(-1) ?? []))
        .map((effect): Objection => {
          const reason = `The project's rules ${decision === "deny" ? "forbid" : "ask before"} \`${pattern}\`.`;
          return { rule: `policy.commands.${decision}`, decision, risk: "execute", reason, fix: FIX, effect };
        }),
    ),
  );
}

function pathFindings(effects: Effect[], { paths }: Rules, place: Place): Objection[] {
  return (Object.keys(PATH_BANS) as (keyof typeof PATH_BANS)[]).flatMap((ban) => {
    if (paths[ban].length === 0) return [];
    const matches = pathMatcher(paths[ban], place);
    const isLoose = ban === "no-open" || ban === "no-edit";
    const inside = new Map<string, string[]>();

    return effects.flatMap((effect): Objection[] => {
      if (effect.kind === "start" || !PATH_BANS[ban].includes(effect.kind)) return [];
      if (isLoose && !isByHand(effect)) return [];
      const found = { rule: `policy.paths.${ban}`, risk: "write", effect } as const;
      if (matches(effect.path)) {
        return [{ ...found, decision: "deny", reason: `The project's rules make ${effect.subject} ${ban}.`, fix: FIX }];
      }
      if (isLoose) return [];
      const folder = knownPart(effect.path);
      const isDeep = effect.kind === "delete" || effect.kind === "search";
      if (effect.kind === "list" || (!isDeep && folder === effect.path)) return [];
      if (!inside.has(folder)) inside.set(folder, matchesInside(folder, matches));
      if (!inside.get(folder)?.some((guarded) => mayReach(effect.path, guarded, isDeep))) return [];
      const decision = isKnown(effect.path) && effect.kind !== "search" ? "deny" : "ask";
      const reason = `${effect.subject} takes in paths that the project's rules make ${ban}.`;
      return [{ ...found, decision, reason, fix: ["Name narrower paths."] }];
    });
  });
}

const FILE_COMMAND = /^(cat|head|tail|less|more|nl|ls|grep|rg|sed|awk|tee|echo|printf|cp|mv|touch)$/;

/** Whether a file tool does it, or a plain file command that is no part of a script. */
function isByHand({ commands }: Effect): boolean {
  return commands.every(([program = ""]) => FILE_COMMAND.test(basename(program)));
}

/** `path` may hold globs and unknown names. With `isDeep`, it takes in all that is below it. */
function mayReach(path: string, guarded: string, isDeep: boolean): boolean {
  if (!isKnown(path)) return true;
  const [names, wanted] = [path.split("/"), guarded.split("/")];
  const fits = (name: string, at: number): boolean => matchesWord(name.replace(/\?|\[.*?\]/g, "*"), wanted[at] ?? name);
  if (!names.every(fits)) return false;
  if (names.length <= wanted.length) return isDeep || names.length === wanted.length;
  const isNamed = (inner: string): boolean => inner.split("/").length === names.length && mayReach(path, inner, false);
  return matchesInside(guarded, isNamed).length > 0;
}

/** The path itself or, if a name in it is not known, the folder above that name. */
export function knownPart(path: string): string {
  return (isKnown(path) && !/[*?]/.test(path)) || dirname(path) === path ? path : knownPart(dirname(path));
}

/** What the tool's risk level, and `ask: always`, say of the call as a whole. */
export function callFindings(action: Action, name: string, risk: Risk, rules: Rules, { mode }: Place): Objection[] {
  const finding = (rule: string, decision: Objection["decision"], reason: string): Objection[] => [
    { rule, decision, risk, reason, fix: FIX, effect: null },
  ];
  if (action.kind === "team" || action.kind === "connect") return [];
  const level = toolRule(rules, name, action).risk;
  if (action.kind === "other" && level && level !== "read" && !changesWork(mode)) {
    return finding(
      "read-only-mode",
      "deny",
      `The tool ${name} does more than read, and this agent's mode may not change the work.`,
    );
  }
  if (level === "critical")
    return finding("policy.tools", "ask", `The project's rules rate the tool ${name} as critical.`);
  return rules.ask === "always" ? finding("policy.ask", "ask", "The project's rules ask before every call.") : [];
}
