// The gate: judges a call by what it would do. The strictest rule that any of its effects meets decides.
import { createHash } from "node:crypto";
import { type Action, type Judgement, Risk } from "../core/call";
import type { Effect, Span } from "./effect";
import { fingerprint } from "./fingerprint";
import { from, type Place, realPlace, touch } from "./place";
import { DEED_RULES } from "./rules/deeds";
import { PATH_RULES } from "./rules/paths";
import { applies, explain, type Rule } from "./rules/rule";
import { shellEffects } from "./shell/walk";

export type { Place };

export const RULES: Rule[] = [...PATH_RULES, ...DEED_RULES];

export type Finding = { rule: Rule; effect: Effect };

const PASSES = {
  read: "Only reads.",
  write: "Changes files only in the agent's own workspace.",
  execute: "Runs the project's own code or tools in the agent's workspace.",
};

/** Runs nothing and never throws: a call that cannot be judged asks. */
export function judge(action: Action, place: Place): Judgement {
  try {
    return { ...decide(effectsOf(action, place), place), fingerprint: fingerprint(action, place) };
  } catch {
    return {
      decision: "ask",
      risk: "critical",
      reason: "Muster could not judge this call.",
      fix: ["Try a simpler form of it."],
      // No grant can ever match it.
      fingerprint: createHash("sha256").update(crypto.randomUUID()).digest("hex"),
      spans: [],
    };
  }
}

export function effectsOf(action: Action, place: Place): Effect[] {
  switch (action.kind) {
    case "shell":
      return shellEffects(action.command, place);
    case "read":
    case "write": {
      const path = from(
        place.worktree,
        action.path.replace(/^~(?=\/|$)/, () => place.home),
      );
      return [touch(action.kind === "read" && action.recursive ? "search" : action.kind, path, realPlace(place), null)];
    }
    case "team":
      return [];
    case "other":
      return [{ kind: "start", deed: "unknown", subject: `the tool ${action.tool}`, span: null, commands: [] }];
  }
}

/** Every rule that the effects meet, the strictest first. */
export function findings(effects: Effect[], { mode }: Place): Finding[] {
  const strictness = ({ rule }: Finding): number =>
    (rule.decision === "deny" ? 10 : 0) + Risk.options.indexOf(rule.risk);
  return effects
    .flatMap((effect) => RULES.filter((rule) => applies(rule, effect, mode)).map((rule) => ({ rule, effect })))
    .sort((a, b) => strictness(b) - strictness(a));
}

function decide(effects: Effect[], place: Place): Omit<Judgement, "fingerprint"> {
  const found = findings(effects, place);
  const [worst] = found;
  if (!worst) {
    const kinds = new Set(
      effects.flatMap((effect) => ("zone" in effect && effect.zone !== "device" ? [effect.kind] : [])),
    );
    const risk = kinds.has("run")
      ? "execute"
      : kinds.has("write") || kinds.has("delete") || kinds.has("git-state")
        ? "write"
        : "read";
    return { decision: "allow", risk, reason: PASSES[risk], fix: [], spans: [] };
  }
  const { decision, fix } = worst.rule;
  const risk = found.some(({ rule }) => rule.risk === "critical") ? "critical" : worst.rule.risk;
  const spans = found.flatMap(({ rule, effect }) => (rule.decision === decision && effect.span ? [effect.span] : []));
  return { decision, risk, reason: explain(worst.rule, worst.effect), fix, spans: joined(spans) };
}

/** In order, and none overlapping. */
function joined(spans: Span[]): Span[] {
  const result: Span[] = [];
  for (const { start, end } of spans.toSorted((a, b) => a.start - b.start)) {
    const last = result.at(-1);
    if (last && start <= last.end) last.end = Math.max(last.end, end);
    else result.push({ start, end });
  }
  return result;
}
