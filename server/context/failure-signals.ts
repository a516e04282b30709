// What an agent is told of failing checks: those of the base at its start, and those of its claim.

import { LIMITS } from "../core/limits";
import type { Check, Claim } from "../core/model/evidence";
import type { Run } from "../core/model/run";
import { describeCheck } from "../core/proof/check-text";
import { leavesOldFailures } from "../core/proof/claim-state";
import { examFailures } from "../core/proof/exam";
import { excusedIn, isExcusable, latestCheck, newFailures } from "../core/proof/standing";
import { plural, short } from "../core/text";
import { causeIn } from "../proof/failure-messages";
import { EXAM_STEP, examFailureLeaves } from "./exam-failure-signals";
import { signal } from "./signal";
import { claimAgain } from "./signals";
import { branch, leaf } from "./xml";

/** `excerpt` is of its output, and `messages` are by test. `file` is a copy of the whole output that the agent may read. */
export type Failure = { check: Check; excerpt: string; messages: Map<string, string>; file: string };

/** So many failures are shown with their whole message, and so many causes and names for each with one line. */
const SHOWN = { whole: 8, few: 5, causes: 12, names: 5 };

const REPRODUCE =
  "Reproduce the failure in your worktree. If it passes there, look for what a clean checkout lacks: ignored files, or packages that are not declared.";
const EXCUSABLE =
  "Leave alone the tests that the goal does not cover, and name them in your claim: the owner is asked to excuse them, and they cost you no round.";
const INEXCUSABLE =
  "This failure cannot be excused, so no claim passes while it lasts. If the goal does not cover it, tell the owner with `send`, and go on with your work.";

export function baseFails(run: Run, failures: Failure[]): string {
  const checks = failures.map(({ check, excerpt, messages, file }) => {
    const excused = excusedIn(run, check.name);
    const tests = [...new Set(check.failures)].filter((test) => !excused.includes(test));
    return branch("check", { name: check.name }, [
      leaf("result", describeCheck(check)),
      ...testLines("old-failure", tests, messages, SHOWN.few),
      leaf("output", check.failures.length === 0 ? excerpt : null),
      leaf("note", isExcusable(check) ? EXCUSABLE : INEXCUSABLE),
      leaf("whole-output", file),
    ]);
  });
  const note = "Muster ran the checks on the base, before any work, and these failed. Mend those that the goal covers.";
  return branch("failing-before-your-work", {}, [leaf("note", note), ...checks]);
}

export function checksFailed(run: Run, claim: Claim, failures: Failure[]): string {
  const details = [...failures.map((failure) => checkLines(run, claim, failure)), ...examFailureLeaves(run, claim)];
  if (leavesOldFailures(run, claim))
    return signal(
      "claim-returned",
      `On a clean checkout of ${short(claim.commit)}, your work breaks no test, but tests that failed before it still fail. This costs no round.`,
      [
        "If the goal covers any of them, fix its cause and call `claim` again. Do not delete, skip or loosen a test.",
        "If it covers none, change nothing and end your turn. The owner is asked to excuse them, and your claim then stands.",
      ],
      details,
    );
  const steps = [
    ...(failures.length > 0 ? [REPRODUCE] : []),
    ...(examFailures(run, claim).length > 0 ? [EXAM_STEP] : []),
    "Fix the cause. Do not delete, skip or loosen a test, and do not change how the checks run.",
    ...(failures.some(({ check }) => newFailures(run, check).length < new Set(check.failures).size)
      ? ["An old failure fails on the base too. It is yours to fix only if the goal covers it."]
      : []),
    ...(claim.scope === "run" && claim.commit === run.base
      ? ["Your claim changes nothing. If the goal needs no change, say so to the owner in a blocker instead."]
      : []),
    claimAgain(run, claim),
  ];
  return signal(
    "claim-returned",
    claim.scope === "merge"
      ? "Your task passes alone, but not on top of the tasks that were completed meanwhile. Muster has merged them into your worktree."
      : `Muster ran the checks on a clean checkout of ${short(claim.commit)}, and they did not pass.`,
    steps,
    details,
  );
}

/** For a task's context or the owner's note, where it is plain text. */
export function failureText(run: Run, { check, excerpt, messages }: Failure): string {
  const fresh = newFailures(run, check);
  const old = [...new Set(check.failures)].filter((test) => !fresh.includes(test));
  const told = (fresh.length > 0 ? fresh : old).slice(0, SHOWN.whole).filter((test) => messages.has(test));
  return [
    `\`${check.command}\` ${describeCheck(check)}.`,
    fresh.length > 0 && `These did not fail on the base: ${some(fresh, LIMITS.list)}`,
    old.length > 0 &&
      `These fail on the base too, so fix them only if the goal covers them: ${some(old, SHOWN.causes)}`,
    told.length > 0 ? told.map((test) => `${test}:\n${messages.get(test)}`).join("\n") : excerpt,
  ]
    .filter(Boolean)
    .join("\n");
}

function checkLines(run: Run, claim: Claim, { check, excerpt, messages, file }: Failure): string {
  const before = latestCheck(run, claim.after, check.name);
  const [fresh, excused] = [newFailures(run, check), excusedIn(run, check.name)];
  const earlier = [...new Set(check.failures)].filter((test) => !fresh.includes(test));
  const old = earlier.filter((test) => !excused.includes(test));
  const first = (fresh.length > 0 ? fresh : old).slice(0, SHOWN.whole);
  const isExplained =
    first.length > 0 &&
    first.every((test) => messages.has(test)) &&
    (check.tests?.failed ?? 0) <= check.failures.length;
  return branch("check", { name: check.name }, [
    leaf("command", check.command),
    leaf("result", describeCheck(check)),
    leaf("before-your-work", before && describeCheck(before)),
    ...testLines("new-failure", fresh, messages, SHOWN.whole),
    ...testLines("old-failure", old, messages, fresh.length > 0 ? 0 : SHOWN.few),
    leaf("excused", earlier.length > old.length ? plural(earlier.length - old.length, "more failing test") : null),
    leaf("output", isExplained ? null : excerpt),
    leaf("whole-output", file),
  ]);
}

/** Up to `whole` tests come each with its message. More are grouped by cause, each cause with one test's message while that lasts. */
function testLines(element: string, tests: string[], messages: Failure["messages"], whole: number): string[] {
  if (tests.length <= whole) return tests.map((test) => leaf(element, messages.get(test) ?? "failed", { test }));
  const causes = new Map<string, string[]>();
  for (const test of tests) {
    const cause = causeIn(messages.get(test) ?? "failed");
    causes.set(cause, [...(causes.get(cause) ?? []), test]);
  }
  const groups = [...causes].sort(([, a], [, b]) => b.length - a.length);
  const lines = groups.slice(0, SHOWN.causes).map(([cause, [test = "", ...others]], index) => {
    const like = others.length > 0 && `Likewise: ${some(others, SHOWN.names)}`;
    return leaf(element, [(index < whole && messages.get(test)) || cause, like].filter(Boolean).join("\n"), { test });
  });
  const rest = groups.slice(SHOWN.causes).flatMap(([, names]) => names);
  return [...lines, leaf(element, rest.length > 0 ? `With other messages: ${some(rest, 2 * SHOWN.names)}` : null)];
}

function some(names: string[], most: number): string {
  return `${names.slice(0, most).join("; ")}${names.length > most ? `; and ${names.length - most} more` : ""}`;
}
