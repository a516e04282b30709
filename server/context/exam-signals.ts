// What the examiner and the oracle are told of the exam.

import type { Claim } from "../core/model/evidence";
import type { Dispute, Exam } from "../core/model/exam";
import type { Run } from "../core/model/run";
import { describeCheck } from "../core/proof/check-text";
import { examOf } from "../core/proof/exam";
import { describeDispute, describeOnBase, examLines, examLinesOn } from "../core/proof/exam-text";
import { examRoundsUsed } from "../core/workflow/examining";
import type { Failure } from "./failure-signals";
import { signal } from "./signal";
import { excerpt } from "./signals";
import { branch, leaf } from "./xml";

function outputLines(failures: Failure[]): string[] {
  return failures.map(({ check, excerpt: shown, file }) =>
    branch("check", { name: check.name }, [
      leaf("result", describeCheck(check)),
      leaf("output", shown),
      leaf("whole-output", file),
    ]),
  );
}

/** `trials` are the checks on the base with the exam. */
export function examRefused(run: Run, exam: Exam, trials: Failure[]): string {
  const step =
    exam.faults.length > 0
      ? "Undo what is named, and keep your tests in files of their own."
      : "Run the checks in your worktree. See that they run your tests, and that those fail for want of the goal's behaviour.";
  const again = `Call \`claim\` again. This is round ${examRoundsUsed(run) + 1} of ${run.team.limits.rounds}.`;
  return signal("exam-returned", describeOnBase(run, exam), [step, again], outputLines(trials));
}

export function examSentBack(note: string | undefined, why: string): string {
  return signal(
    "exam-returned",
    "The owner asks you for the acceptance tests.",
    ["Write or correct them, then call `claim`."],
    [leaf("note", note, { from: "owner" }), leaf("reason", why)],
  );
}

export function examOfFollowUp(text: string): string {
  return signal(
    "follow-up",
    "The work and your tests have landed, and the owner asks for more. Your worktree is at the new base.",
    ["Write acceptance tests for this alone, then call `claim`."],
    [leaf("follow-up", text, { from: "owner" })],
  );
}

export function disputeUpheld(dispute: Dispute): string {
  return signal("test-disputed", describeDispute(dispute), [
    "Correct that test so that it asks only what the goal does, or remove it. Leave the other tests as they are.",
    "Call `claim` again.",
  ]);
}

/** Elements for a review. */
export function examLeaves(run: Run, claim: Claim): string[] {
  return [...examLines(run), ...examLinesOn(run, claim)].map((line) => leaf("exam", line));
}

/** Elements for an oracle that is to rule on a dispute. */
export function disputeLeaves(run: Run, claim: Claim, { test, reason }: Dispute, failures: Failure[]): string[] {
  return [
    leaf("disputed-test", test),
    leaf("builder-says", reason),
    ...(examOf(run, claim)?.files ?? []).map(({ path, added }) => leaf("exam-file", excerpt(added), { path })),
    ...outputLines(failures),
    leaf(
      "next",
      'Your worktree has the work and the acceptance tests. Decide only whether this test asks for what the goal does. Call `verdict` with result FAIL, since the checks fail, and with `sidesWith`: "test" if the work must meet it, or "builder" if it contradicts the goal or asks for what the goal leaves open. Give your reason in `summary`, without the test\'s code, inputs or expected values.',
    ),
  ];
}
