// An objection is one reason to stop a call: a rule, and the effect that met it.
import type { Risk } from "../core/model/call";
import type { Mode } from "../core/model/team";
import type { Effect } from "./effect";
import { DEED_RULES } from "./rules/deeds";
import { PATH_RULES } from "./rules/paths";
import { applies, type Rule, ruleReason } from "./rules/rule";

export const RULES: Rule[] = [...PATH_RULES, ...DEED_RULES];

export type Objection = {
  rule: string;
  decision: "ask" | "deny";
  risk: Risk;
  reason: string;
  fix: string[];
  /** Null when the rule is about the whole call. */
  effect: Effect | null;
};

export function defaultObjections(effects: Effect[], mode: Mode): Objection[] {
  return effects.flatMap((effect) =>
    RULES.filter((rule) => applies(rule, effect, mode) && !(rule.readOnlyModes && isPartOfCheck(effect))).map(
      (rule) => {
        const { id, decision, risk, fix } = rule;
        return { rule: id, decision, risk, reason: ruleReason(rule, effect), fix, effect };
      },
    ),
  );
}

/** A reviewer must be able to run the project's tests and build, though their scripts clean and write their own output. */
function isPartOfCheck({ commands }: Effect): boolean {
  const check = /^(npm|pnpm|yarn|bun) (run )?(test|t|build|check|lint|typecheck)(:(?!fix)\S+)?( |$)(?!.*--(fix|write))/;
  return commands.slice(0, -1).some((argv) => check.test(argv.join(" ")));
}
