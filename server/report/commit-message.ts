// The Conventional Commit message that landing offers.

import { LIMITS } from "../core/limits";
import { withoutAttachments } from "../core/model/attachment";
import type { Run } from "../core/model/run";
import { MUSTER } from "../core/model/team";
import { goalLine, leadingClaim, openGoals, saidOfGoal, taskAccounts, typeOf, wordsOf } from "../core/proof/account";
import { describeCheck } from "../core/proof/check-text";
import { headChecks, headCommit, headVerdicts } from "../core/proof/head";
import { isOverridden } from "../core/proof/ship-gate";
import { headline, plain, short } from "../core/text";

/** With its subject and trailers, a message must stay within what landing takes. */
const MAX_BODY = LIMITS.text / 2;

const TYPES: [string, RegExp][] = [
  ["fix", /\b(fix\w*|bugs?|crash\w*|broken|fail\w*|regression|wrong)\b/i],
  ["docs", /\b((add|write|update) (\w+ )?)?(docs?|document\w*|readme)\b/i],
  ["refactor", /\b(refactor\w*|rename|simplify)\b/i],
  ["perf", /\b(faster|speed up|performance)\b/i],
  ["feat", /\b(add|implement|support|introduce|create)\b/i],
];

/** A goal says what it is for first, and what comes along ("and document it") later. */
export function typeFor(goal: string): string {
  const found = TYPES.map(([type, words]) => ({ type, at: goal.search(words) })).filter(({ at }) => at >= 0);
  return found.sort((a, b) => a.at - b.at)[0]?.type ?? "feat";
}

export function commitMessage(run: Run): string {
  const claim = leadingClaim(run);
  const [first = "", ...rest] = plain(claim?.summary ?? goalLine(run))
    .trim()
    .split("\n");
  const type = typeFor(run.issue ? goalLine(run) : withoutAttachments(openGoals(run)[0] ?? ""));
  const described = first.replace(/\.$/, "").replace(/^\p{Lu}(?=\p{Ll})/u, (letter) => letter.toLowerCase());
  const whole = typeOf(first) ? first : `${type}: ${described}`;
  const subject = headline(whole, 72);
  const said = saidOfGoal(run);
  const place = said.findIndex((each) => each.claim === claim);
  const paragraphs = [
    [...(subject === whole ? [] : [first]), ...rest].join("\n"),
    taskAccounts(run).join("\n"),
    ...said.slice(place + 1).map(wordsOf),
    ...said.slice(0, Math.max(0, place)).map((each) => wordsOf({ ...each, after: "An earlier attempt said" })),
  ];
  const body = paragraphs.flatMap((text) => text.trim() || []).join("\n\n");
  const kept = body.length > MAX_BODY ? `${body.slice(0, MAX_BODY)}…\n\nThe run's report has the rest.` : body;
  return [subject, kept, run.issue && `Closes #${run.issue.number}`, trailersOf(run)].filter(Boolean).join("\n\n");
}

/** For a pull request's later commits. `since` is when the last one was pushed, and `merged` the branch that it merges, if any. */
export function laterCommitMessage(run: Run, since: string, merged: string | null): string {
  const said = summariesSince(run, since).join("\n\n") || (merged ? `Merge ${merged}` : "Update the work");
  const [first = "", ...rest] = said.slice(0, MAX_BODY).split("\n");
  const subject = headline(first, 72);
  const body = [...(subject === first ? [] : [first]), ...rest].join("\n").trim();
  return [subject, body, trailersOf(run)].filter(Boolean).join("\n\n");
}

/** What the agents have said in their claims from this time on, with nothing twice. */
export function summariesSince(run: Run, since: string): string[] {
  const claims = run.claims.filter(({ at, seat }) => at >= since && seat !== MUSTER);
  return [...new Set(claims.map(({ summary }) => plain(summary).trim()))];
}

/** Each check's result and each verdict on the head commit. */
export function proofOf(run: Run): string[] {
  return [
    ...headChecks(run).flatMap((check) => (check ? [`${check.name} ${describeCheck(check, run)}`] : [])),
    ...headVerdicts(run).map(({ seat, result }) => `${seat} gave ${result}`),
  ];
}

function trailersOf(run: Run): string {
  const proof = proofOf(run);
  return [
    `Muster-Run: ${run.id}${run.rehearsal ? " (rehearsal)" : ""}`,
    ...(proof.length > 0 ? [`Muster-Proof: on ${short(headCommit(run))}, ${proof.join("; ")}`] : []),
    ...(run.override && isOverridden(run) ? [`Muster-Override: ${headline(run.override.reason, 200)}`] : []),
  ].join("\n");
}
