// The text of a pull request.
import type { Run } from "../core/model/run";
import { isPlanned } from "../core/plan/planning";
import { openGoals, saidOf, taskAccounts, unlandedTasks, wordsOf } from "../core/proof/account";
import { trialsOf } from "../core/proof/new-tests";
import { describeEvidence, headClaim, headCommit, headVerdicts, isOverridden, shipGate } from "../core/proof/ship-gate";
import { describeTests } from "../core/proof/test-summary";
import { checksOf } from "../core/workflow/task-state";
import { fenced, inline, list, table } from "./markdown";
import { taskTable } from "./plan-pages";

/** GitHub takes 65,536 characters, so long texts are cut. */
const MAX_TEXT = 6000;
const MAX_ACCOUNTS = 20_000;

export function pullRequestBody(run: Run): string {
  const claim = headClaim(run);
  const quoted = (text: string, room = MAX_TEXT): string =>
    fenced(text.length > room ? `${text.slice(0, room)}…` : text);
  const accounts = isPlanned(run)
    ? [taskAccounts(run).join("\n")]
    : (claim ? saidOf(run, claim.task) : []).map((said) =>
        [wordsOf(said), ...said.claim.evidence.map((entry) => `- ${entry}`)].join("\n"),
      );
  const checks = (claim ? checksOf(run, claim) : []).map((check) =>
    [check.name, check.command.slice(0, 200), describeEvidence(check, run)].map(inline),
  );
  const doubts = [
    ...shipGate(run).map(({ detail }) => detail),
    ...run.accepted.map((detail) => `Accepted by the owner: ${detail}`),
  ];
  return [
    run.rehearsal && "**This run was a rehearsal: a script stood in for the model.**",
    "## Goal",
    quoted(openGoals(run).join("\n\n")),
    isPlanned(run) && taskTable({ ...run, tasks: unlandedTasks(run) }),
    accounts.length > 0 && `## What the ${isPlanned(run) ? "authors say" : "author says"}`,
    ...accounts.map((text) => quoted(text, MAX_ACCOUNTS / accounts.length)),
    "## Proof",
    checks.length > 0
      ? `Muster ran the checks on a clean checkout of \`${headCommit(run)}\`.`
      : `Muster ran no check on \`${headCommit(run)}\`.`,
    checks.length > 0 && table(["Check", "Command", "Result"], checks),
    claim && list([`Tests: ${describeTests(run, claim)}.`, ...trialsOf(run, claim).map(({ text }) => inline(text))]),
    ...headVerdicts(run).map(
      ({ seat, result, summary, notes }) =>
        `${inline(seat)} gave **${result}**:\n\n${quoted([summary, ...notes].join("\n"))}`,
    ),
    isOverridden(run) && `**The owner overrode the ship gate:** ${inline(run.override?.reason ?? "")}`,
    list(doubts.map(inline)),
    `Run: \`${run.id}\``,
  ]
    .filter(Boolean)
    .join("\n\n");
}
