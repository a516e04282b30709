// What an agent is told of the parts of its worktree that a claim does not hold.
import type { Claim } from "../core/model/evidence";
import { describeLarge, describeLeftOut, type Saved, unclaimedLines } from "../core/model/left-out";
import { signal } from "./signal";
import { leaf } from "./xml";

/** Lines for the claim's receipt. */
export function claimRemarks({ leftOut, large, withdrawn }: Claim): string[] {
  const section = (title: string, lines: string[]): string[] =>
    lines.length > 0 ? [title, ...lines.map((line) => `- ${line}`)] : [];
  return [
    ...section(
      "These are not in the claim, so the checks run without them and they do not land. The owner is shown this list. If the work needs one, move it, or commit an ignored file with `git add -f`, and claim again; if you cannot, send the owner a blocker:",
      leftOut.map(describeLeftOut),
    ),
    ...section(
      "These large files would stay in the repository's history for good. Unless the goal needs them, remove them and claim again:",
      large.map(describeLarge),
    ),
    ...section(
      "Muster has squashed your commits into one with the same files, so that what you committed and then removed here is never pushed:",
      withdrawn,
    ),
  ];
}

/** `conflicts` is null if the changed files could not be put back. */
export function workRestored(saved: Saved, conflicts: string[] | null): string {
  const steps = [
    conflicts === null && `git would not apply the changed files. \`git diff ${saved.from} ${saved.ref}\` shows them.`,
    conflicts?.length && `Resolve the conflict markers in ${conflicts.join(", ")}.`,
    ...saved.stashes.map((ref) => `If you still need your stash, run \`git stash apply ${ref}\`.`),
    "Keep what the work needs and remove the rest: your next claim holds all that is there.",
  ];
  return signal(
    "work-restored",
    "Your worktree was removed and has been made again. What it held beyond your last claim is back, uncommitted.",
    steps.flatMap((step) => step || []),
    unclaimedLines(saved).map((line) => leaf("file", line)),
  );
}
