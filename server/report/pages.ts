// The Markdown files of a report.

import { costOf } from "../core/api/summary";
import type { Call } from "../core/model/call";
import { describeAction } from "../core/model/call";
import type { Check, Claim, Verdict } from "../core/model/evidence";
import { fileRemarks } from "../core/model/left-out";
import type { Run } from "../core/model/run";
import { explanationOf } from "../core/proof/account";
import { baseTestLines, describeEvidence } from "../core/proof/check-text";
import { tasksIn } from "../core/proof/claim-state";
import { describeOnBase, examLines, examLinesOn } from "../core/proof/exam-text";
import { acceptedLines, wordedFindings } from "../core/proof/finding-text";
import { headCommit } from "../core/proof/head";
import { trialsOf } from "../core/proof/new-tests";
import { outcome } from "../core/proof/outcome";
import { isOverridden, shipGate } from "../core/proof/ship-gate";
import { headline, plural, short } from "../core/text";
import { goalTask, makesCommit, partsOf } from "../core/workflow/graph";
import { whyReturned } from "../core/workflow/rework";
import { authorAt, authorLines, isEstimate } from "../core/workflow/shifts";
import { attemptBlocks } from "./attempts";
import { findingBlocks } from "./findings";
import { fenced, inline, list, page, table } from "./markdown";
import { taskTable } from "./plan-pages";

export function goalPage(run: Run): string {
  const blocks = [
    "# Goal",
    fenced(run.goal),
    ...(run.brief?.confirmedAt ? ["## As confirmed", fenced(run.brief.text)] : []),
    ...(run.input === undefined ? [] : ["## Input", fenced(JSON.stringify(run.input, null, 2))]),
    ...run.followUps.flatMap(({ text, at }) => [`## Follow-up, ${at}`, fenced(text)]),
  ];
  return `${blocks.join("\n\n")}\n`;
}

export function oraclePage(run: Run): string {
  const verdicts = run.verdicts.toReversed().flatMap((verdict) => verdictBlocks(run, verdict));
  return page(run, "Oracle's report", verdicts.length > 0 ? verdicts : ["No verdict was given."]);
}

function verdictBlocks(run: Run, { seat, task, result, commit, summary, blocking, notes, at }: Verdict): string[] {
  return [
    `## ${result} on ${short(commit)}, by ${inline(authorAt(run, seat, at))}${task !== goalTask(run).id ? ` (${inline(task)})` : commit === headCommit(run) ? "" : run.attempts ? " (another commit)" : " (an older commit)"}`,
    fenced(summary),
    ...(blocking.length > 0 ? ["Blocking issues:", list(blocking.map(inline))] : []),
    ...(notes.length > 0 ? ["Notes:", list(notes.map(inline))] : []),
  ];
}

const VARIANTS: Partial<Record<Check["kind"], string>> = {
  "new-tests": ", on the base with the new tests",
  exam: ", on the base with the acceptance tests",
  "without-exam": ", without the acceptance tests",
  "base-tests": ", with the base's tests",
  "other-tests": ", with another attempt's tests",
};

/** `calls` are all of the run's, oldest first; `logName` gives the path of a check's output in the report. */
export function reportPage(run: Run, calls: Call[], logName: (check: Check) => string): string {
  const reasons = shipGate(run).map(({ code, detail }) => `\`${code}\`: ${inline(detail)}`);
  const [cost, explanation, authors] = [costOf(run), explanationOf(run), authorLines(run)];
  const checksOn = (claim: string | null): string => {
    const checks = run.checks.filter((check) => check.claim === claim && check.seat === null);
    const rows = checks.map((c) => [
      inline(c.name + (VARIANTS[c.kind] ?? "")),
      inline(c.command),
      inline(describeEvidence(c, run)),
      c.startedAt ? `[output](${logName(c)})` : "",
    ]);
    return rows.length > 0 ? table(["Check", "Command", "Result", ""], rows) : "No check ran.";
  };
  const notable = calls.filter((call) => call.judgement.decision !== "allow");
  const troubles = run.seats.flatMap(({ trouble }) =>
    trouble ? [inline(`${trouble.cause} ${trouble.fix}`), trouble.output && fenced(trouble.output)] : [],
  );
  return page(run, inline(headline(run.goal)), [
    `Outcome: **${outcome(run)}**`,
    run.override && isOverridden(run) && `The owner overrode the ship gate: ${inline(run.override.reason)}`,
    explanation && `Nothing was changed, so there is nothing to land. The team says:\n\n${fenced(explanation)}`,
    list(reasons),
    ...troubles,
    list([
      `Commit: \`${headCommit(run)}\` on \`${run.branch}\``,
      `Base: \`${run.base}\``,
      ...(run.landed ? [`Landed: \`${run.landed.commit}\` on ${inline(run.landed.branch)}`] : []),
      `Team: ${inline(run.team.name)} (${inline(run.seats.map(({ id, runtime, model }) => `${id}: ${runtime}${model ? `, ${model}` : ""}`).join("; "))})`,
      `Time: ${run.startedAt} to ${run.endedAt}`,
      `Cost: ${run.rehearsal ? "none" : cost === null ? "unknown" : `$${cost.toFixed(2)}${run.seats.some(isEstimate) ? " (an estimate)" : ""}`}`,
    ]),
    list(acceptedLines(run).map(inline)),
    !makesCommit(run) && "The answer is in [answer.md](answer.md). Muster has not checked it.",
    ...(authors.length > 0 ? ["## Who wrote what", list(authors.map(inline))] : []),
    taskTable(run, partsOf(run)),
    ...attemptBlocks(run),
    ...run.claims.toReversed().flatMap((claim) => claimBlocks(run, claim, checksOn(claim.id))),
    ...(run.team.examiner ? ["## The exam", list(examLines(run).map(inline))] : []),
    ...run.exams
      .toReversed()
      .flatMap((exam) => [
        `### Acceptance tests in ${short(exam.commit)}${exam.returnedBy ? ", sent back" : ""}`,
        fenced(exam.summary),
        list(exam.tests.map(inline)),
        inline(describeOnBase(run, exam)),
        checksOn(exam.id),
      ]),
    "## The base, before any work",
    checksOn(null),
    "## Calls",
    `Of ${plural(calls.length, "call")}, ${calls.length - notable.length} passed the gate without asking. All are in [trace.jsonl](trace.jsonl).`,
    notable.length > 0 &&
      table(
        ["Agent", "Call", "Why it was stopped", "Decision"],
        notable.map((c) => [
          inline(c.seat),
          inline(headline(describeAction(c.action), 200)),
          inline(c.judgement.reason),
          c.decider ? `${c.state} (${c.decider}${c.device ? `, from ${c.device}` : ""})` : c.state,
        ]),
      ),
  ]);
}

function claimBlocks(run: Run, claim: Claim, checks: string): string[] {
  const verdicts = run.verdicts.filter((verdict) => verdict.claim === claim.id);
  return [
    `## Claim on ${short(claim.commit)}${claim.scope === "run" ? "" : ` for ${inline(tasksIn(claim))}${claim.scope === "merge" ? ", once merged" : ""}`}${claim.returnedBy ? `, sent back: ${whyReturned(run, claim)}` : ""}`,
    `What ${inline(authorAt(run, claim.seat, claim.at))} said:`,
    fenced([claim.summary, ...claim.evidence.map((entry) => `- ${entry}`)].join("\n")),
    "What Muster found:",
    checks,
    list([
      ...trialsOf(run, claim).map(({ text }) => inline(text)),
      ...baseTestLines(run, claim).map(inline),
      ...examLinesOn(run, claim).map(inline),
      ...fileRemarks(claim).map(inline),
      ...verdicts.map(
        ({ seat, result }) => `${inline(seat)} gave **${result}**; see [oracle-report.md](oracle-report.md).`,
      ),
    ]),
    ...findingBlocks(wordedFindings(run, claim)),
  ];
}
