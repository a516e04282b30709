// One run in a few lines: what changed, its proof, what deserves a look, and what happened without the owner.

import type { Digest, Standing } from "../core/api/morning";
import { summarize } from "../core/api/summary";
import type { RunEvent } from "../core/model/event";
import type { Claim } from "../core/model/evidence";
import { fileRemarks } from "../core/model/left-out";
import { isReadyToLand, type Need } from "../core/model/need";
import type { Run } from "../core/model/run";
import { explanationOf } from "../core/proof/account";
import { describeCheck } from "../core/proof/check-text";
import { rulingText, wordedFindings } from "../core/proof/finding-text";
import { headChecks, headClaim, headCommit, headVerdicts } from "../core/proof/head";
import { trialsOf } from "../core/proof/new-tests";
import { answerOf, outcome } from "../core/proof/outcome";
import { isOverridden } from "../core/proof/ship-gate";
import { isFlaky, isMet, rejects } from "../core/proof/standing";
import { tellingReasons } from "../core/proof/steps";
import { headline, plain, plural } from "../core/text";
import { needs } from "../core/workflow/needs";
import { commitMessage } from "./commit-message";

/** Lines in one list of a digest, and characters in one of them. */
const MOST = { lines: 6, characters: 240 };

export function standingOf(endedAt: string | null, open: Need[]): Standing {
  if (open.some((need) => !isReadyToLand(need) || need.leftBehind)) return "decide";
  return open.length > 0 ? "ready" : endedAt ? "settled" : "going";
}

/** `events` are those that happened without the owner. */
export function digestOf(run: Run, events: RunEvent[]): Omit<Digest, "size"> {
  const [claim, open] = [headClaim(run), needs(run)];
  const said = answerOf(run) ?? explanationOf(run) ?? (claim && commitMessage(run));
  const reasons = outcome(run) === "no-ship" ? tellingReasons(run) : [];
  const notable = (claim ? notableIn(run, claim) : []).filter(
    (line) => !reasons.some(({ detail }) => detail.includes(line)),
  );
  return {
    ...summarize(run),
    standing: standingOf(run.endedAt, open),
    needs: open,
    commit: headCommit(run),
    sentence: said ? oneLine(said) : null,
    proof: claim ? proofOf(run, claim) : [],
    reasons,
    notable: shortened(notable),
    meanwhile: shortened([...rulingsIn(run, claim), ...eventLines(events)]),
    issue: run.issue ?? null,
    pullRequest: run.pullRequest?.url ?? null,
  };
}

function proofOf(run: Run, claim: Claim): Digest["proof"] {
  const added = claim.testChanges.added.length;
  const bites = trialsOf(run, claim).some(({ result }) => result === "failed");
  return [
    ...headChecks(run).flatMap((check) =>
      check ? { text: `${check.name} ${describeCheck(check, run)}`, holds: isMet(run, check) } : [],
    ),
    ...(added > 0 && bites ? [{ text: `${plural(added, "new test")}, failing on the base`, holds: true }] : []),
    ...headVerdicts(run).map((verdict) => ({
      text: `${verdict.seat} gave ${verdict.result}`,
      holds: !rejects(verdict),
    })),
  ];
}

function notableIn(run: Run, claim: Claim): string[] {
  const findings = wordedFindings(run, claim);
  const unnoticed = findings.filter(({ kind }) => kind === "unnoticed-change");
  const places = unnoticed.map(({ path, line }) => `${path}:${line}`);
  return [
    ...(isOverridden(run) ? [`You overrode the ship gate: ${run.override?.reason}`] : []),
    ...findings.filter((finding) => !unnoticed.includes(finding)).map(({ detail }) => detail),
    ...headVerdicts(run).flatMap(({ seat, result, summary, notes }) =>
      (result === "WARN" ? [summary, ...notes] : notes).map((note) => `${seat} notes: ${note}`),
    ),
    ...trialsOf(run, claim).flatMap(({ result, text }) => (result === "passed" ? text : [])),
    ...(places.length > 0 ? [`No test notices a change to ${[...new Set(places)].join(", ")}.`] : []),
    ...headChecks(run).flatMap((check) => (check && isFlaky(run, check) ? `The check "${check.name}" is flaky.` : [])),
    ...fileRemarks({
      leftOut: claim.leftOut.filter(({ why }) => why !== "ignored" && why !== "copied"),
      large: claim.large,
    }),
  ];
}

function rulingsIn(run: Run, claim: Claim | undefined): string[] {
  return (claim ? wordedFindings(run, claim) : []).flatMap((finding) => (finding.ruling ? rulingText(finding) : []));
}

/** What was refused comes first, and what happened again and again is told once. */
function eventLines(events: RunEvent[]): string[] {
  const groups = new Map<string, { text: string; count: number }>();
  for (const { type, text } of events.toSorted(
    (a, b) => Number(b.type === "call.denied") - Number(a.type === "call.denied"),
  )) {
    const key = type === "seat.quota" ? type : text;
    const first = groups.get(key) ?? { text, count: 0 };
    groups.set(key, { ...first, count: first.count + 1 });
  }
  return [...groups.values()].map(({ text, count }) => (count > 1 ? `${count} times: ${text}` : text));
}

function oneLine(text: string): string {
  return headline(plain(text), MOST.characters);
}

function shortened(lines: string[]): string[] {
  const rest = lines.length - MOST.lines;
  return [...lines.slice(0, MOST.lines).map(oneLine), ...(rest > 0 ? [`And ${rest} more, on the run's page.`] : [])];
}
