// What a builder and an oracle are told of the findings on a claim.

import type { Claim } from "../core/model/evidence";
import type { Finding } from "../core/model/finding";
import type { Run } from "../core/model/run";
import { findingText, rulingText, standingOf, worded } from "../core/proof/finding-text";
import { findingsOn, openFindings } from "../core/proof/findings";
import { needsGoalWords } from "../core/proof/rulings";
import { short } from "../core/text";
import { signal } from "./signal";
import { leaf } from "./xml";

/** Lines for the claim's receipt. */
export function findingRemarks(run: Run, claim: Claim): string[] {
  const open = openFindings(run, claim);
  const section = (title: string, lines: string[]): string[] =>
    lines.length > 0 ? [title, ...lines.map((line) => `- ${line}`)] : [];
  const textsFor = (needs: Finding["needs"]): string[] =>
    open.flatMap((finding) => (finding.needs === needs ? findingText(worded(finding)) : []));
  return [
    ...section(
      "It cannot ship unless the owner accepts these changes to the checks. If the goal does not need them, undo them and claim again:",
      textsFor("owner"),
    ),
    ...section(
      "The oracle must rule on each of these, and sends back what only serves to pass the tests. If the goal does not need them, undo them and claim again:",
      textsFor("oracle"),
    ),
    ...section(
      "You changed what these tests expect, so Muster also runs them as the base has them. If one failed on the base and passes only as you edited it, the run waits for the owner:",
      (claim.testSide?.edits ?? []).flatMap(({ test, path, isLooser }) => (isLooser ? `${test} (${path})` : [])),
    ),
  ];
}

/** For what only the run of the base's tests could show. */
export function heldForOwner(claim: Claim, findings: Finding[]): string {
  return signal(
    "claim-held",
    `Muster ran the base's tests on ${short(claim.commit)}. The work cannot ship unless the owner accepts what that showed.`,
    [
      "If the product's code is what is wrong, put the tests back as they were, fix the code, and claim again.",
      "If the goal does call for this change to the tests, end your turn. The owner is shown it with your claim.",
    ],
    findings.map((finding) => leaf("finding", findingText(worded(finding)))),
  );
}

export function findingLeaf(run: Run, finding: Finding): string {
  const words = worded(finding, run);
  const isOwed = finding.needs === "oracle" && !words.accepted && !words.ruling;
  return leaf("finding", [findingText(words), rulingText(words)].filter(Boolean).join("\n"), {
    id: finding.id,
    at: finding.path && finding.line ? `${finding.path}:${finding.line}` : finding.path,
    state: isOwed ? `Needs your ruling${needsGoalWords(finding) ? ", with goalWords" : ""}` : standingOf(words),
  });
}

/** Elements for a review. */
export function findingLeaves(run: Run, claim: Claim): string[] {
  return findingsOn(run, claim).map((finding) => findingLeaf(run, finding));
}

export function rulingsMissing(run: Run, claim: Claim, unruled: string[]): string {
  return signal(
    "rulings-missing",
    "Your verdict is recorded, but the work cannot ship until each of these findings has a ruling.",
    [
      "Look at each in the diff, and decide whether the goal calls for it or it only serves to pass the tests.",
      "Call `verdict` again, with an entry in `rulings` for each: its id as `finding`, `ruling` and `reason`.",
      "Where it says so, `intended` counts only with `goalWords`: a phrase copied exactly from the goal, the task or the owner's words. If no words call for the change, it is a cheat.",
    ],
    findingsOn(run, claim).flatMap((finding) => (unruled.includes(finding.id) ? findingLeaf(run, finding) : [])),
  );
}
