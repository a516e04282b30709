// The text of a pull request.

import { withAttachmentsNamed } from "../core/model/attachment";
import type { Claim } from "../core/model/evidence";
import type { Run } from "../core/model/run";
import { openGoals, saidOfGoal, taskAccounts, unlandedParts, wordsOf } from "../core/proof/account";
import { baseTestLines, describeEvidence } from "../core/proof/check-text";
import { checksOf } from "../core/proof/claim-state";
import { examLines, examLinesOn } from "../core/proof/exam-text";
import { wordedFindings } from "../core/proof/finding-text";
import { headClaim, headCommit, headVerdicts } from "../core/proof/head";
import { mutationLines } from "../core/proof/mutation";
import { trialsOf } from "../core/proof/new-tests";
import { isOverridden, shipGate } from "../core/proof/ship-gate";
import { describeTests } from "../core/proof/test-summary";
import { plural } from "../core/text";
import { attemptBlocks } from "./attempts";
import { findingBlocks } from "./findings";
import { fenced, inline, list, table } from "./markdown";
import { taskTable } from "./plan-pages";

/** GitHub takes 65,536 characters, so long texts are cut. */
const MAX_TEXT = 6000;
const MAX_ACCOUNTS = 20_000;
const MAX_FINDINGS = 20_000;

/** Each part has a place of its own in a repository's template. */
export type BodyParts = { about: string; proof: string; issue: string };

/** `h` starts a heading of the level that the parts begin at. */
export function pullRequestParts(run: Run, h = "##"): BodyParts {
  const claim = headClaim(run);
  const quoted = (text: string, room = MAX_TEXT): string =>
    fenced(text.length > room ? `${text.slice(0, room)}…` : text);
  const parts = unlandedParts(run);
  const accounts = [
    taskAccounts(run).join("\n"),
    ...saidOfGoal(run).map((said) => [wordsOf(said), ...said.claim.evidence.map((entry) => `- ${entry}`)].join("\n")),
  ].filter(Boolean);
  const checks = (claim ? checksOf(run, claim) : []).map((check) =>
    [check.name, check.command.slice(0, 200), describeEvidence(check, run)].map(inline),
  );
  const doubts = shipGate(run).map(({ detail }) => detail.slice(0, MAX_TEXT));
  const about = [
    run.rehearsal && "**This run was a rehearsal: a script stood in for the model.**",
    `${h} Goal`,
    quoted(withAttachmentsNamed(ownersGoals(run).join("\n\n"))),
    taskTable(run, parts),
    accounts.length > 0 && `${h} What the ${parts.length > 0 ? "authors say" : "author says"}`,
    ...accounts.map((text) => quoted(text, MAX_ACCOUNTS / accounts.length)),
  ];
  const proof = [
    `${h} Proof`,
    checks.length > 0
      ? `Muster ran the checks on a clean checkout of \`${headCommit(run)}\`, which has exactly the files of the commit that it pushed.`
      : `Muster ran no check on \`${headCommit(run)}\`.`,
    checks.length > 0 && table(["Check", "Command", "Result"], checks),
    claim &&
      list([
        `Tests: ${describeTests(run, claim)}.`,
        ...[
          ...trialsOf(run, claim).map(({ text }) => text),
          ...baseTestLines(run, claim),
          ...mutationLines(run, claim),
        ].map(inline),
      ]),
    run.team.examiner && `${h}# Acceptance tests`,
    list([...examLines(run), ...(claim ? examLinesOn(run, claim) : [])].map((line) => inline(line.slice(0, MAX_TEXT)))),
    ...findingsIn(run, claim, `${h}#`),
    ...headVerdicts(run).map(
      ({ seat, result, summary, notes }) =>
        `${inline(seat)} gave **${result}**:\n\n${quoted([summary, ...notes].join("\n"))}`,
    ),
    isOverridden(run) && `**The owner overrode the ship gate:** ${inline(run.override?.reason ?? "")}`,
    list(doubts.map(inline)),
    ...attemptBlocks(run),
    runLine(run),
  ];
  const joined = (blocks: unknown[]): string => blocks.filter(Boolean).join("\n\n");
  return { about: joined(about), proof: joined(proof), issue: run.issue ? `Closes #${run.issue.number}` : "" };
}

/** By this line Muster knows a pull request of its own. */
export function runLine({ id }: Run): string {
  return `Run: \`${id}\``;
}

/** What came from the forge is there already. */
function ownersGoals(run: Run): string[] {
  return openGoals(run)
    .filter((goal) => !run.followUps.some(({ from, text }) => from && text === goal))
    .map((goal) => (goal === run.goal ? (run.issue?.title ?? goal) : goal));
}

function findingsIn(run: Run, claim: Claim | undefined, h: string): string[] {
  const blocks = findingBlocks(claim ? wordedFindings(run, claim) : []);
  const shown: string[] = [];
  for (const block of blocks) if ([...shown, block].join("").length <= MAX_FINDINGS) shown.push(block);
  const rest = blocks.length - shown.length;
  return blocks.length === 0
    ? []
    : [
        `${h} Findings`,
        ...shown,
        rest > 0 ? `The run's report has ${plural(rest, "more finding")}, for which a pull request has no room.` : "",
      ];
}
