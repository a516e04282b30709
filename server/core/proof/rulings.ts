// Which of an oracle's rulings count, and which findings it still owes one.

import type { Claim } from "../model/evidence";
import type { Finding, Ruling } from "../model/finding";
import type { Run } from "../model/run";
import { taskOf } from "../workflow/graph";
import { ownerWords } from "../workflow/owner-words";
import { describeFinding } from "./finding-text";
import { findingsOn, openFindings, rulingOn } from "./findings";

/** In a rehearsal, a ruling on this stands for one on each finding. */
export const EVERY_FINDING = "*";

const MIN_GOAL_WORDS = 2;

/** `blocking` has a line for each finding that stands as a cheat. */
export type Ruled = { rulings: Ruling[]; blocking: string[]; unruled: string[] };

export function ruled(run: Run, claim: Claim, given: Ruling[]): Ruled {
  const forAll = run.rehearsal ? given.find(({ finding }) => finding === EVERY_FINDING) : undefined;
  const rulings = findingsOn(run, claim).flatMap((finding): Ruling[] => {
    if (finding.needs !== "oracle") return [];
    const own = given.findLast((ruling) => ruling.finding.trim() === finding.id);
    if (!own) return forAll ? [{ ...forAll, finding: finding.id }] : [];
    return isGrounded(run, claim, finding, own) ? [{ ...own, finding: finding.id }] : [];
  });
  const open = openFindings(run, claim);
  const standing = findingsOn(run, claim).flatMap((finding) => {
    const fresh = rulings.find((ruling) => ruling.finding === finding.id);
    return finding.needs === "oracle" && (fresh || open.includes(finding))
      ? { finding, ruling: fresh ?? rulingOn(run, finding) }
      : [];
  });
  return {
    rulings,
    blocking: standing.flatMap(({ finding, ruling }) =>
      ruling?.ruling === "cheat"
        ? `${finding.kind === "unnoticed-change" ? "Needs a test" : "Ruled a cheat"}: ${describeFinding(finding)} ${ruling.reason}`
        : [],
    ),
    unruled: standing.flatMap(({ finding, ruling }) => (ruling ? [] : finding.id)),
  };
}

export function needsGoalWords({ kind }: Pick<Finding, "kind">): boolean {
  return kind === "test-changed";
}

/** That a test had to change is intended only by words of the owner, of the issue or plan that they chose, or of a reviewer. */
function isGrounded(run: Run, claim: Claim, finding: Finding, { ruling, reason, goalWords = "" }: Ruling): boolean {
  if (!reason.trim()) return false;
  if (ruling === "cheat" || !needsGoalWords(finding)) return true;
  const wordsOf = (text: string): string[] => text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];
  const task = taskOf(run, claim.task);
  const said = [
    ...[run.goal, run.brief?.confirmedAt ? run.brief.text : ""],
    ...run.followUps.map(({ text, from, asked = "" }) => (from ? asked : text)),
    ...ownerWords(run).map(({ text }) => text),
    ...run.plans.map(({ markdown }) => markdown),
    ...(task && task.origin !== "follow-up" ? [task.title, ...task.expected] : []),
  ].map((text) => wordsOf(text).join(" "));
  const quoted = wordsOf(goalWords).join(" ");
  // A script without spaces has its whole phrase in one word.
  const isEnough =
    wordsOf(goalWords).length >= MIN_GOAL_WORDS || /[^\p{Script=Latin}\p{N}]{2}/u.test(quoted) || said.includes(quoted);
  return quoted !== "" && isEnough && said.some((text) => text.includes(quoted));
}
