// The Conventional Commit message that landing offers.
import type { Run } from "./run";
import { describeCheck, headChecks, headClaim, headCommit, headVerdicts, isOverridden } from "./ship-gate";
import { headline, plain, short } from "./text";

const CONVENTIONAL = /^(feat|fix|docs|style|refactor|perf|test|build|ci|chore|revert)(\([^)]+\))?!?: \S/;

/** The first whose words appear in the goal; `feat` if none does. */
const TYPES: [string, RegExp][] = [
  ["fix", /\b(fix\w*|bugs?|crash\w*|broken|fail\w*|regression|wrong)\b/i],
  ["docs", /\b(docs?|document\w*|readme)\b/i],
  ["refactor", /\b(refactor\w*|rename|simplify)\b/i],
  ["perf", /\b(faster|speed up|performance)\b/i],
];

export function commitMessage(run: Run): string {
  const [first = "", ...body] = plain(headClaim(run)?.summary ?? run.goal)
    .trim()
    .split("\n");
  const type = TYPES.find(([, words]) => words.test(run.goal))?.[0] ?? "feat";
  const described = first.replace(/\.$/, "").replace(/^\p{Lu}(?=\p{Ll})/u, (letter) => letter.toLowerCase());
  const whole = CONVENTIONAL.test(first) ? first : `${type}: ${described}`;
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
  const explanation = [...(subject === whole ? [] : [first]), ...body].join("\n").trim();
  return [subject, explanation, trailers.join("\n")].filter(Boolean).join("\n\n");
}
