// All that the builder is told of the exam when its claim goes back.

import type { Claim } from "../core/model/evidence";
import type { Run } from "../core/model/run";
import { examFailures, examOf, unnamedFailure } from "../core/proof/exam";
import { describeDispute } from "../core/proof/exam-text";
import { leaf } from "./xml";

/** These elements hold no more of the exam than names. */
export function examFailureLeaves(run: Run, claim: Claim): string[] {
  const failures = examFailures(run, claim);
  const unnamed = run.project.checks.map(({ name }) => unnamedFailure(name)).filter((name) => failures.includes(name));
  const covered = examOf(run, claim)?.tests.join("; ");
  return [
    ...failures.map((name) => leaf("failed-acceptance-test", name)),
    leaf(
      "note",
      unnamed.length === 0
        ? null
        : `With the acceptance tests, ${unnamed.join(" and ")} fails without naming one. They may not load or compile: compare your names and signatures with the goal's.${covered ? ` They are: ${covered}` : ""}`,
    ),
    leaf("dispute", claim.dispute?.ruling && describeDispute(claim.dispute)),
    ...(claim.exam?.replaced ?? []).map((path) =>
      leaf("note", `The exam has its own ${path}, so your changes to it do not land. Move them to another file.`),
    ),
  ];
}

export const EXAM_STEP =
  "For each failed acceptance test, read the goal again and make that behaviour right. You cannot see or run these tests. If one contradicts the goal, name it in `dispute` when you claim.";
