// The gate: judges a call by what it would do. The strictest rule that any of its effects meets decides.

import { type Action, type Judgement, Risk } from "../core/model/call";
import type { Grant } from "../core/model/grant";
import { DEFAULT_RULES, type Rules } from "../core/model/rules";
import { changesWork } from "../core/model/team";
import { sha256 } from "../system/hash";
import { accessFor, isSweeping } from "./access";
import type { Effect, Span } from "./effect";
import { fingerprint } from "./fingerprint";
import { grantsAnswering, offerFor } from "./grants";
import { defaultObjections, type Objection } from "./objection";
import { type Place, realPlace } from "./place";
import { callFindings, isWaived, projectFindings, toolRule } from "./project-rules";
import { seatEffects } from "./seat-effects";

export type { Place };

/** `tool` is the runtime's name for it, and `grants` are those in force. */
export type JudgeOptions = { tool?: string; rules?: Rules; grants?: Grant[] };

const PASSES = {
  read: "Only reads.",
  write: "Changes files only in the agent's own workspace.",
  execute: "Runs the project's own code or tools in the agent's workspace.",
};

const NOTHING_MORE = { fix: [], spans: [], findings: [], offer: null, grants: [] };

/** Runs nothing and never throws: a call that cannot be judged is denied. */
export function judge(action: Action, place: Place, terms: JudgeOptions = {}): Judgement {
  try {
    return decide(action, place, terms);
  } catch {
    return {
      ...NOTHING_MORE,
      decision: "deny",
      risk: "critical",
      reason: "Muster could not judge this call.",
      fix: ["Try a simpler form of it."],
      fingerprint: sha256(JSON.stringify(action)),
      access: accessFor([], []),
      sweeping: false,
    };
  }
}

function decide(
  action: Action,
  given: Place,
  { tool = action.kind, rules = DEFAULT_RULES, grants = [] }: JudgeOptions,
): Judgement {
  const place = realPlace(given);
  const { effects, taken } = seatEffects(action, given);
  const level = toolRule(rules, tool, action);
  const defaults = defaultObjections(effects, place.mode);
  const plainRisk =
    action.kind === "other" && level.risk ? level.risk : highest([riskOf(effects), level.risk ?? "read"]);
  const found = [
    ...defaults.filter((finding) => !isWaived(finding, rules, action, level)),
    ...projectFindings(effects, rules, place),
    ...callFindings(action, tool, plainRisk, rules, place),
  ].sort((a, b) => strictness(b) - strictness(a));

  const access = accessFor(
    defaults.flatMap(({ effect }) => effect ?? []),
    effects,
    taken,
  );
  const common = {
    ...NOTHING_MORE,
    fingerprint: fingerprint(action, given),
    findings: [...new Map(found.map(({ rule, decision, reason }) => [reason, { rule, decision, reason }])).values()],
    access,
    sweeping: changesWork(place.mode) && isSweeping(effects),
  };
  const risk = highest(
    [...found, ...(action.kind === "other" ? [] : defaults)].map((finding) => finding.risk).concat(plainRisk),
  );

  // A pattern for one part must not take the project's own code out of the sandbox with it.
  const isExactOnly = access.unconfined && effects.some(({ kind }) => kind === "run");
  const usable = grants.filter(({ kind }) => kind !== "pattern" || !isExactOnly);
  const denials = found.filter(({ decision }) => decision === "deny");
  const answers = found.map((finding) =>
    denials.length > 0 ? [] : grantsAnswering(finding, common.fingerprint, usable, place),
  );
  const open = denials.length > 0 ? denials : found.filter((_, index) => answers[index]?.length === 0);
  const [worst] = open;
  if (!worst) {
    const reason =
      found[0]?.reason ?? (defaults.length > 0 || risk === "critical" ? "The project's rules allow it." : PASSES[risk]);
    return { ...common, decision: "allow", risk, reason, grants: [...new Set(answers.flat().map(({ id }) => id))] };
  }
  const stopped = { ...common, risk, fix: worst.fix, spans: joined(open.flatMap(({ effect }) => effect?.span ?? [])) };
  if (worst.decision === "deny") return { ...stopped, decision: "deny", reason: worst.reason };
  if (rules.ask === "never")
    return { ...stopped, decision: "deny", reason: `${worst.reason} The project's rules refuse whatever would ask.` };
  return {
    ...stopped,
    decision: "ask",
    reason: worst.reason,
    offer: risk === "critical" || isExactOnly ? null : offerFor(open, place),
  };
}

function strictness({ decision, risk }: Objection): number {
  return (decision === "deny" ? 10 : 0) + Risk.options.indexOf(risk);
}

function highest(risks: Risk[]): Risk {
  return Risk.options.findLast((risk) => risks.includes(risk)) ?? "read";
}

function riskOf(effects: Effect[]): Risk {
  const kinds = new Set(
    effects.flatMap((effect) => ("zone" in effect && effect.zone !== "device" ? [effect.kind] : [])),
  );
  if (kinds.has("run")) return "execute";
  return kinds.has("write") || kinds.has("delete") || kinds.has("git-state") ? "write" : "read";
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
