// What the base says of a claim's new and changed tests: a test that passes without the change does not prove it.

import type { Check, Claim } from "../model/evidence";
import type { Run } from "../model/run";
import { plural } from "../text";
import { checkOnBase, isPending } from "./standing";

export type Trial = { check: Check; result: "pending" | "failed" | "passed" | "unknown"; text: string };

export function trialsOf(run: Run, claim: Claim): Trial[] {
  const own = run.checks.filter((check) => check.kind === "new-tests" && check.claim === claim.id);
  return [...new Map(own.map((check) => [check.name, check])).values()].map((check) => {
    const [result, finding] = judgeTrial(check, checkOnBase(run, check));
    return { check, result, text: `In the check "${check.name}", the new and changed tests ${finding}.` };
  });
}

export function judgeTrial(check: Check, base: Check | undefined): [Trial["result"], string] {
  if (isPending(check)) return ["pending", "are being run on the base"];
  if (check.status === "passed") return ["passed", "pass on the base too, so they do not show that the change works"];
  if (check.status !== "failed" || !check.startedAt) return ["unknown", "could not be run on the base"];
  const fresh = [...new Set(check.failures)].filter((test) => !base?.failures.includes(test));
  const more = (check.tests?.failed ?? 0) - (base?.tests?.failed ?? 0);
  const named = `${fresh.slice(0, 5).join("; ")}${fresh.length > 5 ? `; and ${fresh.length - 5} more` : ""}`;
  if (fresh.length > 0) return ["failed", `fail on the base: ${named}`];
  if (base?.status === "passed") return ["failed", "fail on the base"];
  if (base?.tests && more > 0) return ["failed", `fail on the base, with ${plural(more, "more failure")} than it had`];
  return base?.tests && check.tests
    ? ["passed", "add no failure to those that the base has already"]
    : ["unknown", "cannot be told apart from what already fails on the base"];
}
