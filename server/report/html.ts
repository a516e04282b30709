// The report as one HTML file, for someone who was not there. It has no script and loads nothing, and all text is escaped.

import { html, raw } from "hono/html";
import { costOf } from "../core/api/summary";
import { timelineOf } from "../core/api/timeline";
import type { Diff } from "../core/api/views";
import { filesInPatch } from "../core/diff";
import { withAttachmentsNamed } from "../core/model/attachment";
import { type Call, describeAction } from "../core/model/call";
import type { RunEvent } from "../core/model/event";
import type { Check, Claim } from "../core/model/evidence";
import type { WordedFinding } from "../core/model/finding";
import { fileRemarks } from "../core/model/left-out";
import type { Run } from "../core/model/run";
import { MUSTER } from "../core/model/team";
import { baseTestLines, describeEvidence } from "../core/proof/check-text";
import { checksOf } from "../core/proof/claim-state";
import { examLines, examLinesOn } from "../core/proof/exam-text";
import { findingsByRow } from "../core/proof/finding-places";
import { acceptedLines, expectationLines, rulingText, standingOf, wordedFindings } from "../core/proof/finding-text";
import { headClaim, headCommit } from "../core/proof/head";
import { mutationLines } from "../core/proof/mutation";
import { trialsOf } from "../core/proof/new-tests";
import { answerOf, outcome } from "../core/proof/outcome";
import { isOverridden } from "../core/proof/ship-gate";
import { isMet } from "../core/proof/standing";
import { tellingReasons } from "../core/proof/steps";
import { describeTests } from "../core/proof/test-summary";
import { formatDuration, headline, plain, plural, short } from "../core/text";
import { partsOf } from "../core/workflow/graph";
import { whyReturned } from "../core/workflow/rework";
import { authorAt, authorLines, isEstimate } from "../core/workflow/shifts";
import { describeTask } from "../core/workflow/task-state";
import { attemptTable } from "./attempts";
import { decisionsOf, goalsOf, type Part, partsOfMessage } from "./exchanges";
import { REPORT_STYLE } from "./style";

type Html = ReturnType<typeof html>;

/** `outputs` has the end of each check's output, by its id. */
export type ReportParts = { calls: Call[]; events: RunEvent[]; diff: Diff; outputs: Map<string, string> };

const OUTCOMES = {
  ship: ["good", "Ships"],
  answered: ["good", "Answered"],
  "no-ship": ["bad", "Does not ship"],
  stopped: ["", "Stopped"],
};

const words = (text: string): Html => html`<div class="words">${withAttachmentsNamed(plain(text)).trim()}</div>`;
/** In code and commands, a character that would be invisible, or would reorder its neighbours, is spelled out. */
const exact = (text: string): string =>
  text.replace(
    /(?![\n\t])[\p{Cc}\p{Cf}]/gu,
    (character) => `‹U+${character.codePointAt(0)?.toString(16).toUpperCase().padStart(4, "0")}›`,
  );
const clock = (time: string | null): string => (time ? `${time.slice(0, 19).replace("T", " ")} UTC` : "now");
const bullets = (items: string[]): Html | false =>
  items.length > 0 && html`<ul>${items.map((item) => html`<li>${plain(item)}</li>`)}</ul>`;
const section = (title: string, body: unknown): Html | false =>
  Boolean(body) && html`<section><h2>${title}</h2>${body}</section>`;

/** Parts that are empty are left out. */
function labelled(parts: Part[]): Html {
  return html`<dl>${parts.map(([label, text]) => text && html`<dt>${label}</dt><dd>${words(text)}</dd>`)}</dl>`;
}

function table(head: string[], rows: unknown[][]): Html | false {
  const cell = (value: unknown): Html => html`<td>${typeof value === "string" ? plain(value) : value}</td>`;
  const body = rows.map((row) => html`<tr>${row.map(cell)}</tr>`);
  return (
    rows.length > 0 &&
    html`<table><thead><tr>${head.map((name) => html`<th>${name}</th>`)}</tr></thead><tbody>${body}</tbody></table>`
  );
}

export function reportHtml(run: Run, { calls, events, diff, outputs }: ReportParts): string {
  const [tone, verdict] = OUTCOMES[outcome(run) ?? "stopped"];
  const [title, head, answer] = [plain(headline(run.goal, 140)), headClaim(run), answerOf(run)];
  const earlier = run.claims.filter((claim) => claim !== head);
  const attempts = attemptTable(run);
  const asked = calls.filter(({ judgement }) => judgement.decision !== "allow");
  const base = new Map(
    run.checks.filter(({ claim, kind }) => !claim && kind === "check").map((check) => [check.name, check]),
  );
  return String(html`<!doctype html>
<html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>${title} · Muster report</title><style>${raw(REPORT_STYLE)}</style></head><body><main>
<p class="quiet">Muster report · ${run.id}</p><h1>${title}</h1>
${run.rehearsal && html`<p class="banner">This run was a rehearsal: a script stood in for the model.</p>`}
<div class="banner ${isOverridden(run) ? "" : tone}"><strong>${verdict}</strong> at <code>${short(headCommit(run))}</code>
${isOverridden(run) && words(`The owner overrode the ship gate: ${run.override?.reason}`)}
${bullets([...tellingReasons(run).map(({ detail }) => detail), ...acceptedLines(run)])}</div>
${facts(run)}
${section("Goal", labelled(goalsOf(run)))}
${section(
  "Interview",
  table(
    ["Question", "The owner's answer"],
    run.questions.map(({ question, why, answer }) => [
      [words(question), html`<div class="quiet">${plain(why)}</div>`],
      words(answer ?? "Not answered"),
    ]),
  ),
)}
${section(
  "The owner's decisions",
  table(
    ["On", "Decision"],
    decisionsOf(run).map(([on, text]) => [on, words(text)]),
  ),
)}
${section("Answer, which Muster has not checked", answer && words(answer))}
${section("The claim, and its proof", head && claimBlock(run, head, outputs))}
${section(
  "Tasks",
  table(
    ["Id", "Task", "State"],
    partsOf(run).map((task) => [task.id, headline(task.title), describeTask(run, task)]),
  ),
)}
${section("Who wrote what", bullets(authorLines(run)))}
${section("Attempts", attempts && [table(attempts.head, attempts.rows), bullets(attempts.lines)])}
${section("Changes", diff.patch && changes(diff, head ? wordedFindings(run, head) : []))}
${section("The base, before any work", base.size > 0 && [...base.values()].map((check) => checkBlock(run, check, outputs)))}
${section(attempts ? "Other claims" : "Earlier claims", earlier.length > 0 && html`<details><summary>${plural(earlier.length, "claim")}</summary>${earlier.map((claim) => claimBlock(run, claim, outputs))}</details>`)}
${section(
  "Calls",
  html`<p>Of ${plural(calls.length, "call")}, ${calls.length - asked.length} passed the gate without asking.</p>${table(
    ["Agent", "Call", "Why it was stopped", "Decision"],
    asked.map((c) => [
      c.seat,
      html`<code>${exact(headline(describeAction(c.action), 300))}</code>`,
      c.judgement.reason,
      c.decider ? `${c.state} (${c.decider}${c.device ? `, from ${c.device}` : ""})` : c.state,
    ]),
  )}`,
)}
${section(
  "Messages",
  table(
    ["No.", "From", "To", "Message"],
    run.messages.map((message, index) => [
      `${index + 1}`,
      message.from,
      message.to,
      labelled(partsOfMessage(run, message)),
    ]),
  ),
)}
${section(
  "Time and money",
  table(
    ["Who", "Time", "Cost"],
    timelineOf(run, calls, 0, events).map(({ kind, name, program, ms, cost }) => [
      program ? `${name} on ${program}` : name,
      formatDuration(ms),
      kind === "seat"
        ? dollars(
            run,
            cost,
            run.seats.filter(({ id }) => id === name),
          )
        : "",
    ]),
  ),
)}
${section("Check this yourself", html`<p>With the report's folder and a clone that has the commit, run <code>muster verify REPORT CLONE</code>. It compares each file with its hash, names the key that signed the report, and runs the checks, the Verify commands and the base's tests again. To require a signer, add <code>--signer KEY</code> with the public key that <code>muster key</code> prints on their machine. It does not prove that the checks and the review were good ones.</p>`)}
</main></body></html>
`);
}

function dollars(run: Run, cost: number | null, seats = run.seats): string {
  if (run.rehearsal) return "none";
  if (cost === null) return "unknown";
  const amount = cost > 0 && cost < 0.01 ? "<$0.01" : `$${cost.toFixed(2)}`;
  return seats.some(isEstimate) ? `${amount} (an estimate)` : amount;
}

function facts(run: Run): Html {
  const entries = [
    ["Commit", `${headCommit(run)} on ${run.branch}`],
    ["Base", run.base],
    ["Landed", run.landed && `${run.landed.commit} on ${run.landed.branch}`],
    ["Pull request", run.pullRequest?.url],
    [
      "Team",
      `${run.team.name}: ${Object.entries(run.team.agents)
        .map(([name, { runtime, model }]) => `${name} (${[runtime, model].filter(Boolean).join(", ")})`)
        .join(", ")}`,
    ],
    ["Exam", examLines(run).join(" ")],
    ["Sandbox", run.sandbox.kind ?? "none"],
    ["Time", `${clock(run.startedAt)} to ${clock(run.endedAt)}`],
    ["Cost", dollars(run, costOf(run))],
  ];
  return html`<dl>${entries.map(([name, value]) => value && html`<dt>${name}</dt><dd>${plain(value)}</dd>`)}</dl>`;
}

function claimBlock(run: Run, claim: Claim, outputs: ReportParts["outputs"]): Html {
  const verdicts = run.verdicts.filter((verdict) => verdict.claim === claim.id);
  const { added, removed } = claim.testChanges;
  return html`<article><div><h3>${claim.seat === MUSTER ? "Merged by Muster, as" : `${authorAt(run, claim.seat, claim.at)} says, of`} <code>${short(claim.commit)}</code> ${claim.scope !== "run" && `for ${claim.task}`}</h3>
${words(claim.summary)}${bullets(claim.evidence)}${claim.returnedBy && html`<p class="bad">Sent back: ${whyReturned(run, claim)}.</p>`}</div>
<div><h3>Muster found</h3>${checksOf(run, claim).map((check) => checkBlock(run, check, outputs))}
<p>Tests: ${describeTests(run, claim)}.</p>
${bullets([...added.map((name) => `New: ${name}`), ...removed.map((name) => `Removed: ${name}`), ...trialsOf(run, claim).map(({ text }) => text), ...baseTestLines(run, claim), ...mutationLines(run, claim), ...examLinesOn(run, claim), ...fileRemarks(claim)])}
${wordedFindings(run, claim).map(findingBlock)}
${verdicts.map(({ seat, at, result, summary, blocking, notes }) => html`<h3>${authorAt(run, seat, at)} gave ${result}</h3>${words(summary)}${bullets([...blocking.map((each) => `Blocking: ${each}`), ...notes])}`)}</div></article>`;
}

function findingBlock(finding: WordedFinding): Html {
  const lines = expectationLines(finding).map(
    (line) => html`<span class="${line.startsWith("-") ? "del" : "add"}">${exact(line)}\n</span>`,
  );
  return html`<div class="finding"><p><strong>${standingOf(finding)}.</strong> ${plain(finding.detail)}</p>${lines.length > 0 && html`<pre class="diff">${lines}</pre>`}${finding.ruling && words(rulingText(finding))}</div>`;
}

function checkBlock(run: Run, check: Check, outputs: ReportParts["outputs"]): Html {
  return html`<details><summary><strong>${plain(check.name)}</strong> <span class="${isMet(run, check) ? "good" : "bad"}">${plain(describeEvidence(check, run))}</span></summary>
<pre>$ ${exact(check.command)}\n${plain(outputs.get(check.id) ?? "")}</pre></details>`;
}

const MARKS = { add: "+", del: "-", normal: " ", remark: "\\ ", hunk: "" };
const TINTS: Record<string, string> = { add: "add", del: "del", hunk: "quiet" };
/** A longer file starts folded. */
const OPEN = { lines: 200, characters: 20_000 };

function changes({ patch, truncated }: Diff, findings: WordedFinding[]): Html {
  const files = filesInPatch(patch).map(({ path, rows, change, binary }) => {
    const placed = findingsByRow(
      rows,
      findings.filter((finding) => finding.path === path),
    );
    const lines = rows.map((row) => {
      const notes = (placed.get(row) ?? []).map(
        (finding) => html`<span class="note">${standingOf(finding)}. ${plain(finding.detail)}\n</span>`,
      );
      return html`<span class="${TINTS[row.kind]}">${MARKS[row.kind]}${exact(row.text)}\n</span>${notes}`;
    });
    const characters = rows.reduce((sum, { text }) => sum + text.length, 0);
    const body = rows.length > 0 ? lines : exact([change, binary && "binary"].filter(Boolean).join(", "));
    return html`<details ${rows.length <= OPEN.lines && characters <= OPEN.characters && "open"}><summary><code>${exact(path)}</code></summary><pre class="diff">${body}</pre></details>`;
  });
  return html`${files}${truncated && html`<p>The diff is too large to show whole.</p>`}`;
}
