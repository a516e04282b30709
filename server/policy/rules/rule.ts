// A rule is data: the effects that it is about, what it decides and why, and examples that are run as tests.
import type { Risk } from "../../core/model/call";
import type { Mode } from "../../core/model/team";
import { changesWork } from "../../core/model/team";
import type { Access, Deed, Effect, Trait, Zone } from "../effect";

export type Rule = {
  id: string;
  on: { kinds: Access[]; zones: Zone[]; only?: Trait; except?: Trait } | { deed: Deed };
  /** Holds only for modes that may not change the work. */
  readOnlyModes?: true;
  /** Its examples are those of a seat under bubblewrap. */
  sandboxed?: true;
  decision: "ask" | "deny";
  risk: Risk;
  /** One sentence, in which `{}` is the path or program and `{verb}` is what would be done to it. */
  why: string;
  fix: string[];
  /** Commands that this rule stops, and commands like them that pass the whole gate. */
  matches: string[];
  spares: string[];
};

export const COMPARE_WITH_BASE =
  'To compare with the base, run `cd "$(throwaway base)" && COMMAND`: that is a set-up checkout of it, yours to change.';

const VERBS: Record<Effect["kind"], string> = {
  list: "Looks into",
  read: "Reads",
  search: "Reads all of",
  write: "Writes to",
  delete: "Deletes",
  run: "Runs code in",
  "git-state": "Changes git's state in",
  start: "Runs",
};

export function applies({ on, readOnlyModes }: Rule, effect: Effect, mode: Mode): boolean {
  if (readOnlyModes && changesWork(mode)) return false;
  if (effect.kind === "start") return "deed" in on && on.deed === effect.deed;
  if (!("kinds" in on) || (on.only && on.only !== effect.trait) || (on.except && on.except === effect.trait))
    return false;
  return on.kinds.includes(effect.kind) && on.zones.includes(effect.zone);
}

export function ruleReason({ why }: Rule, { kind, subject }: Effect): string {
  const line = subject.replace(/[\p{C}\s]+/gu, " ");
  const short = line.length > 160 ? `${line.slice(0, 60)}…${line.slice(-99)}` : line;
  return why.replace("{verb}", VERBS[kind]).replace("{}", () => short);
}
