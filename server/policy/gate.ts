// The gate: judges a call by what it would do. The strictest rule that any of its effects meets decides.

import { type Action, type CallAccess, type Judgement, Risk } from "../core/model/call";
import type { Grant } from "../core/model/grant";
import { DEFAULT_RULES, type Rules } from "../core/model/rules";
import { changesWork } from "../core/model/team";
import { sha256 } from "../system/hash";
import { isSweeping, NO_MORE } from "./access";
import { withinBounds } from "./bounds";
import type { Effect, Span } from "./effect";
import { fingerprint } from "./fingerprint";
import { grantsAnswering, offerFor } from "./grants";
import type { Objection } from "./objection";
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
      access: NO_MORE,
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
  const seen = seatEffects(action, given);
  const { effects } = seen;
  const print = fingerprint(action, given);
  const level = toolRule(rules, tool, action);
  const isAllowed = (objection: Objection): boolean =>
    isWaived(objection, rules, action, level) || grantsAnswering(objection, print, grants, place).length > 0;
  const { objections: defaults, access, unconfined } = withinBounds(seen, place, rules.sandbox.network, isAllowed);
  const plainRisk =
    action.kind === "other" && level.risk
      ? level.risk
      : highest([riskOf(effects, access.offline), level.risk ?? "read"]);
  const found = [
    ...defaults.filter((finding) => !isWaived(finding, rules, action, level)),
    ...projectFindings(effects, rules, place),
    ...callFindings(action, tool, plainRisk, rules, place),
  ].sort((a, b) => strictness(b) - strictness(a));

  const common = {
    ...NOTHING_MORE,
    fingerprint: print,
    findings: [...new Map(found.map(({ rule, decision, reason }) => [reason, { rule, decision, reason }])).values()],
    access,
    sweeping: changesWork(place.mode) && isSweeping(effects, access.offline ?? false),
  };
  const risk = highest(
    [...found, ...(action.kind === "other" ? [] : defaults)].map((finding) => finding.risk).concat(plainRisk),
  );

  // A pattern for one part must not take the project's own code out of the sandbox with it.
  const isExactOnly = (access.unconfined ? effects : unconfined).some(({ kind }) => kind === "run");
  const usable = grants.filter(({ kind }) => kind !== "pattern" || !isExactOnly);
  const denials = found.filter(({ decision }) => decision === "deny");
  const answers = found.map((finding) =>
    denials.length > 0 ? [] : grantsAnswering(finding, common.fingerprint, usable, place),
  );
  const open = denials.length > 0 ? denials : found.filter((_, index) => answers[index]?.length === 0);
  const [worst] = open;
  if (!worst) {
    const isWaiver = defaults.length > 0 || risk === "critical";
    const reason = found[0]?.reason ?? (isWaiver ? "The project's rules allow it." : whyItPasses(access, risk));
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
    offer: isExactOnly || (risk === "critical" && !place.sandbox) ? null : offerFor(open, place),
  };
}

function whyItPasses({ offline, parts = [] }: CallAccess, risk: Exclude<Risk, "critical">): string {
  if (offline) return "Muster cannot tell what it does, so it runs in the sandbox with no network.";
  const readsForge = parts.some(({ runs }) => runs === "fetch" || runs === "forge");
  return readsForge ? "Reads from the project's own forge, which Muster does for the agent." : PASSES[risk];
}

function strictness({ decision, risk }: Objection): number {
  return (decision === "deny" ? 10 : 0) + Risk.options.indexOf(risk);
}

function highest(risks: Risk[]): Risk {
  return Risk.options.findLast((risk) => risks.includes(risk)) ?? "read";
}

function riskOf(effects: Effect[], isOffline = false): Risk {
  const kinds = new Set(
    effects.flatMap((effect) => ("zone" in effect && effect.zone !== "device" ? [effect.kind] : [])),
  );
  if (kinds.has("run") || isOffline) return "execute";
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
