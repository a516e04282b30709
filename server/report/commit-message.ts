// The Conventional Commit message that landing offers.

import { LIMITS } from "../core/limits";
import type { Run } from "../core/model/run";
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
  const type = typeFor(run.issue ? goalLine(run) : (openGoals(run)[0] ?? ""));
  const described = first.replace(/\.$/, "").replace(/^\p{Lu}(?=\p{Ll})/u, (letter) => letter.toLowerCase());
  const whole = typeOf(first) ? first : `${type}: ${described}`;
  const subject = headline(whole, 72);
  const proof = [
    ...headChecks(run).flatMap((check) => (check ? [`${check.name} ${describeCheck(check, run)}`] : [])),
    ...headVerdicts(run).map(({ seat, result }) => `${seat} gave ${result}`),
  ];
  const trailers = [
    `Muster-Run: ${run.id}${run.rehearsal ? " (rehearsal)" : ""}`,
    ...(proof.length > 0 ? [`Muster-Proof: on ${short(headCommit(run))}, ${proof.join("; ")}`] : []),
    ...(run.override && isOverridden(run) ? [`Muster-Override: ${headline(run.override.reason, 200)}`] : []),
  ];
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
  return [subject, kept, run.issue && `Closes #${run.issue.number}`, trailers.join("\n")].filter(Boolean).join("\n\n");
}
