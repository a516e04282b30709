// Suggesting a team, a mode and a compute profile from a goal's words. A suggestion is those three names, and grants nothing.
import { z } from "zod";
import { Profile, type Team, writerOf } from "../model/team";
import { plannerOf, readsAsQuestion } from "../plan/planning";

export const Suggestion = z.object({
  team: z.string(),
  mode: z.enum(["question", "plan", "implement"]),
  profile: Profile,
  reason: z.string(),
  by: z.enum(["rules", "model"]),
});
export type Suggestion = z.infer<typeof Suggestion>;

export const SuggestionInput = z.object({ repo: z.string().min(1), goal: z.string().trim().min(1) });

/** What a team does with a goal that is no question; null if it cannot change the work. */
export function modeOf(team: Team): "plan" | "implement" | null {
  if (!writerOf(team)) return null;
  return plannerOf({ team }) ? "plan" : "implement";
}

type Rule = Pick<Suggestion, "mode" | "profile" | "reason"> & {
  when(goal: string): boolean;
  /** Among the teams of that mode. */
  prefers?(team: Team): boolean;
  matches: string[];
  spares: string[];
};

const says = (words: RegExp) => (goal: string) => words.test(goal);
const wordsIn = (goal: string): number => goal.split(/\s+/).length;

const CHANGE = "fix|add|change|update|remove|delete|implement|write|make|refactor|rename|replace|create|correct";
const ASKS_FOR_CHANGE = new RegExp(String.raw`(^|[.?!,;:\n]\s*|\b(and|then|please|you) )(${CHANGE})\b`, "i");
const ASKS_TO_READ =
  /^(please )?(explain|describe|summari[sz]e|tell me|show me|walk me through|find out|investigate|review|audit|compare|list (all|every|the)|(what|why|where|which|how) (is|are|does|do|did)\b)/i;
const DELICATE =
  /\b(race conditions?|data races?|deadlocks?|concurren\w+|flaky|intermittent\w*|(memory|resource) leaks?|corrupt\w*|data loss|security|vulnerab\w+|injection|xss|csrf|authenticat\w+|authori[sz]ation|encrypt\w+|payments?)\b/i;

const onlyAsks = (goal: string): boolean =>
  readsAsQuestion(goal) || (ASKS_TO_READ.test(goal) && !ASKS_FOR_CHANGE.test(goal));

/** The first that holds, and for which there is a team, decides. */
export const SUGGESTION_RULES: Rule[] = [
  {
    when: (goal) =>
      onlyAsks(goal) && (DELICATE.test(goal) || /\b(why|audit|review|investigate|architecture)\b/i.test(goal)),
    mode: "question",
    profile: "medium",
    reason: "It asks for an answer that takes some digging.",
    matches: ["Why does the importer skip rows?", "Audit the upload handler for injection"],
    spares: ["Investigate the crash and fix it", "Why not add a cache?"],
  },
  {
    when: onlyAsks,
    mode: "question",
    profile: "low",
    reason: "It asks for an answer, and for no change.",
    matches: ["Where are the routes declared?", "explain how the cache is filled", "how does paging work"],
    spares: ["Can you add a dark theme?", "Explain the flag in the help text, then update the README"],
  },
  {
    when: (goal) =>
      wordsIn(goal) <= 25 &&
      /\b(typos?|spelling|misspel\w+|wording|docstrings?|changelog|copyright|broken links?)\b|^(bump|reword|rename)\b|^(update|fix|correct) (the |a )?(readme|comment)/i.test(
        goal,
      ) &&
      !/\b(everywhere|across|throughout|generat\w+|checker|implement|build)\b/i.test(goal),
    mode: "implement",
    profile: "low",
    reason: "It reads as a small, mechanical edit.",
    matches: ["Fix the typo in the payment form", "Bump the version to 2.1", "Rename parseArgs to readArgs"],
    spares: ["Build a spelling checker", "Rename Customer to Account across all services"],
  },
  {
    when: says(
      /(^|[.\n]\s*|\b(to|and|please|let's) )(redesign|re-?architect|overhaul|(rewrite|migrate|port) (?!(this|that|one|a) )\S+( \S+){0,5} (from|to|in|into|onto))\b|\bfrom scratch\b|\bplan (first|before)\b|^(plan|design)\b|^(build|create) (a|an) (\S+ ){0,3}(app|application|service|platform|system|site|website)\b/i,
    ),
    mode: "plan",
    prefers: (team) => team.planning !== undefined,
    profile: "high",
    reason: "It is large enough to be worth a plan that you approve.",
    matches: ["Migrate the API from REST to GraphQL", "Build a recipe sharing app", "Redesign the settings page"],
    spares: ["The migrate command crashes on an empty table", "Rewrite this loop to use map", "Fix the plan picker"],
  },
  {
    when: (goal) =>
      (
        goal.match(
          /^\s*([-*]|\d+[.)]) +(\[.\] )?(add|fix|remove|update|implement|write|make|replace|create|support)\b/gim,
        ) ?? []
      ).length >= 3 ||
      /\b(across|throughout|in) (all|every|each)( \w+)? (packages?|services?|modules?|apps?)\b|\bin parallel:/i.test(
        goal,
      ),
    mode: "plan",
    prefers: (team) => team.chief !== undefined,
    profile: "medium",
    reason: "It has several parts that can be worked on side by side.",
    matches: [
      "- Add CSV export\n- Fix the date filter\n- Remove the old banner",
      "Turn on strict mode in every package",
    ],
    spares: ["Fix the crash. To see it:\n1. Open the list\n2. Sort it\n3. Press Back"],
  },
  {
    when: (goal) =>
      wordsIn(goal) <= 8 &&
      /^(improve|moderni[sz]e|clean up|polish|optimi[sz]e)\b|^make .* (better|nicer|faster|cleaner)\W*$/i.test(goal) &&
      !/[`_(/]|\w\.\w|[a-z][A-Z]/.test(goal),
    mode: "plan",
    prefers: (team) => team.planning?.interview === true,
    profile: "medium",
    reason: "It does not say what done looks like, so agree on that first.",
    matches: ["Improve the onboarding", "Make the app faster"],
    spares: ["Optimise parseDate", "Clean up src/log.js"],
  },
  {
    when: says(DELICATE),
    mode: "implement",
    profile: "high",
    reason: "A mistake here is costly or hard to see.",
    matches: ["Fix the deadlock in the job queue", "The checkout test is flaky"],
    spares: ["Show the author's name on each post"],
  },
  {
    when: () => true,
    mode: "implement",
    profile: "medium",
    reason: "It reads as one contained change.",
    matches: ["Fix the off-by-one error in paging", "Add a --quiet flag"],
    spares: [],
  },
];

/** Any team can answer a question. One that must be given an input is made for a job of its own, and is not suggested. */
export function teamSuitsMode(team: Team, mode: Suggestion["mode"]): boolean {
  return !team.input && (mode === "question" || modeOf(team) === mode);
}

/** `teams` are in the form's order. Null if there is no goal, or no team for it. */
export function suggest(goal: string, teams: Team[]): Suggestion | null {
  const text = goal.trim().slice(0, 4000);
  if (!text) return null;
  for (const { when, prefers, mode, profile, reason } of SUGGESTION_RULES) {
    const suited = when(text) ? teams.filter((team) => teamSuitsMode(team, mode)) : [];
    // An examiner costs a further agent and needs a project with tests, so it is for the owner to choose.
    const team = suited.find((each) => prefers?.(each)) ?? suited.find(({ examiner }) => !examiner) ?? suited[0];
    if (team) return { team: team.name, mode, profile, reason, by: "rules" };
  }
  return null;
}
