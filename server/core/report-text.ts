// The Markdown files of a report. What users and agents wrote is fenced or escaped, so it stays text.
import type { Call } from "./call";
import { describeAction } from "./call";
import type { Check, Claim, Run, Verdict } from "./run";
import { describeCheck, headCommit, isOverridden, outcome, shipGate } from "./ship-gate";
import { costOf } from "./summary";
import { headline, plain, plural, short } from "./text";

function inline(text: string): string {
  return plain(text)
    .replace(/\s+/g, " ")
    .replace(/[\\`*_[\]<>|&~!#]/g, "\\$&");
}

function fenced(text: string): string {
  const longest = (text.match(/`+/g) ?? []).reduce((most, ticks) => Math.max(most, ticks.length), 2);
  const fence = "`".repeat(longest + 1);
  return `${fence}text\n${plain(text).trim()}\n${fence}`;
}

function page(run: Run, title: string, blocks: (string | false | null | undefined)[]): string {
  const mark = run.rehearsal && "**This run was a rehearsal: a script stood in for the model.**";
  return `${[`# ${title}`, mark, ...blocks].filter(Boolean).join("\n\n")}\n`;
}

const list = (entries: string[]): string => entries.map((entry) => `- ${entry}`).join("\n");

function table(head: string[], rows: string[][]): string {
  return [head, head.map(() => "---"), ...rows].map((cells) => `| ${cells.join(" | ")} |`).join("\n");
}

export function goalPage(run: Run): string {
  return `# Goal\n\n${fenced(run.goal)}\n`;
}

export function oraclePage(run: Run): string {
  const verdicts = run.verdicts.toReversed().flatMap((verdict) => verdictBlocks(run, verdict));
  return page(run, "Oracle's report", verdicts.length > 0 ? verdicts : ["No verdict was given."]);
}

function verdictBlocks(run: Run, { seat, result, commit, summary, blocking, notes }: Verdict): string[] {
  return [
    `## ${result} on ${short(commit)}, by ${inline(seat)}${commit === headCommit(run) ? "" : " (an older commit)"}`,
    fenced(summary),
    ...(blocking.length > 0 ? ["Blocking issues:", list(blocking.map(inline))] : []),
    ...(notes.length > 0 ? ["Notes:", list(notes.map(inline))] : []),
  ];
}

/** `calls` are all of the run's, oldest first; `logName` gives the path of a check's output in the report. */
export function reportPage(run: Run, calls: Call[], logName: (check: Check) => string): string {
  const reasons = shipGate(run).map(({ code, detail }) => `\`${code}\`: ${inline(detail)}`);
  const cost = costOf(run);
  const checksOn = (claim: string | null): string => {
    const checks = run.checks.filter((check) => check.claim === claim && check.seat === null);
    const rows = checks.map((c) => [
      inline(c.name),
      inline(c.command),
      inline(describeCheck(c, run)),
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
    list(reasons),
    ...troubles,
    list([
      `Commit: \`${headCommit(run)}\` on \`${run.branch}\``,
      `Base: \`${run.base}\``,
      ...(run.landed ? [`Landed: \`${run.landed.commit}\` on ${inline(run.landed.branch)}`] : []),
      `Team: ${inline(run.team.name)} (${inline(run.seats.map(({ id, runtime, model }) => `${id}: ${runtime}${model ? `, ${model}` : ""}`).join("; "))})`,
      `Time: ${run.startedAt} to ${run.endedAt}`,
      `Cost: ${run.rehearsal ? "none" : cost === null ? "unknown" : `$${cost.toFixed(2)}`}`,
    ]),
    run.accepted.length > 0 && `The owner accepted these changes to the checks:\n\n${list(run.accepted.map(inline))}`,
    ...run.claims.toReversed().flatMap((claim) => claimBlocks(run, claim, checksOn(claim.id))),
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
          c.decider ? `${c.state} (${c.decider})` : c.state,
        ]),
      ),
  ]);
}

function claimBlocks(run: Run, claim: Claim, checks: string): string[] {
  const verdicts = run.verdicts.filter((verdict) => verdict.claim === claim.id);
  return [
    `## Claim on ${short(claim.commit)}${claim.returnedBy ? `, sent back by the ${claim.returnedBy}` : ""}`,
    `What ${inline(claim.seat)} said:`,
    fenced([claim.summary, ...claim.evidence.map((entry) => `- ${entry}`)].join("\n")),
    "What Muster found:",
    checks,
    list([
      ...claim.weakenings.map(({ detail }) => inline(detail)),
      ...verdicts.map(
        ({ seat, result }) => `${inline(seat)} gave **${result}**; see [oracle-report.md](oracle-report.md).`,
      ),
    ]),
  ];
}
