// What a run would land, in words: the goal and the claims that have not landed yet.

import { withAttachmentsNamed } from "../model/attachment";
import type { Claim } from "../model/evidence";
import type { Run } from "../model/run";
import type { Task } from "../model/task";
import { MUSTER } from "../model/team";
import { headline, plain } from "../text";
import type { Attempt } from "../workflow/attempts";
import { leadingAttempt } from "../workflow/attempts";
import { goalTask, partsOf } from "../workflow/graph";
import { whyReturned } from "../workflow/rework";
import { headClaim } from "./head";
import { latestCheck } from "./standing";

/** What one claim said. `after` is why the claim before it went back; null for the first. */
export type ClaimStatement = { claim: Claim; after: string | null };

/** The goal as confirmed and its follow-ups; after a landing, only the follow-ups since. */
export function openGoals(run: Run): string[] {
  const landing = run.followUps.findLastIndex(({ landed }) => landed !== null);
  const goal = run.brief?.confirmedAt ? run.brief.text : run.goal;
  return [...(landing < 0 ? [goal] : []), ...run.followUps.slice(Math.max(0, landing)).map(({ text }) => text)];
}

/** The first line of the open goal that is no Markdown heading, if it has one. */
export function goalLine(run: Run): string {
  const goal = plain(withAttachmentsNamed(openGoals(run)[0] ?? ""));
  const line = goal.split("\n").find((each) => each.trim() && !/^\s*#+ /.test(each));
  return (line ?? goal).trim().replace(/^(#+|[-*]) +/, "");
}

export function unlandedParts(run: Run): Task[] {
  const since = run.followUps.findLast(({ landed }) => landed !== null)?.at;
  return partsOf(run).filter(({ at }) => !since || (at ?? "") >= since);
}

/** What the authors of one attempt said, oldest first and with nothing twice. */
export function saidOf(run: Run, { claims }: Attempt): ClaimStatement[] {
  return claims.flatMap((claim, index) => {
    if (claim.seat === MUSTER || claims.slice(0, index).some(({ summary }) => summary === claim.summary)) return [];
    const before = claims[index - 1];
    const by = before?.returnedBy;
    if (by === "conflict" && claim.scope === "run")
      return { claim, after: `Reworked for conflicts with ${run.target}` };
    return { claim, after: !before ? null : by ? `Reworked because ${whyReturned(run, before)}` : "Claimed again" };
  });
}

export function saidOfGoal(run: Run): ClaimStatement[] {
  return saidOf(run, leadingAttempt(run, goalTask(run)));
}

const CONVENTIONAL = /^(feat|fix|docs|style|refactor|perf|test|build|ci|chore|revert)(\([^)]+\))?!?: \S/;
const OF_REWORK = /\b(review\w*|feedback|comments?|checks?|tests?|lint\w*|remaining|also|again)\b/i;

export function typeOf(summary: string): string | undefined {
  return CONVENTIONAL.exec(summary.trim())?.[1];
}

/** The claim that names the work. A later claim tends to name only its rework, so this is the first that did the work. Muster's merge of the parts names nothing. */
export function leadingClaim(run: Run): Claim | undefined {
  const claims = saidOfGoal(run).map(({ claim }) => claim);
  const changing = claims.filter(({ commit, base }) => commit !== (base ?? run.base));
  const isReplaced = (claim: Claim, next: Claim | undefined): boolean =>
    next !== undefined &&
    missedTheFault(run, claim) &&
    typeOf(next.summary) === typeOf(claim.summary) &&
    !OF_REWORK.test(headline(next.summary));
  return changing.find((claim, index) => !isReplaced(claim, changing[index + 1])) ?? claims.at(-1);
}

/** It left a test failing that fails on the base, and that the finished work mends. */
function missedTheFault(run: Run, claim: Claim): boolean {
  return run.project.checks.some(({ name }) => {
    const failing = (id: string | null): string[] => latestCheck(run, id, name)?.failures ?? [];
    const atLast = failing(headClaim(run)?.id ?? null);
    return failing(claim.id).some((test) => failing(null).includes(test) && !atLast.includes(test));
  });
}

/** Each task that has not landed, with what its authors said. */
export function taskAccounts(run: Run): string[] {
  return unlandedParts(run).map((task) => {
    const { id, title, dropped } = task;
    const said = dropped ? [] : saidOf(run, leadingAttempt(run, task)).map(wordsOf);
    const lines = said.join("\n").replace(/^(?=.)/gm, "  ");
    return `- ${id} ${headline(title)}${dropped ? " (dropped by the owner)" : ""}\n${lines}`.trimEnd();
  });
}

export function wordsOf({ claim, after }: ClaimStatement): string {
  return `${after ? `${after}: ` : ""}${plain(claim.summary).trim()}`;
}

/** Why the team changed nothing, in its own words; null if it changed something or has claimed nothing. */
export function explanationOf(run: Run): string | null {
  const claim = headClaim(run);
  if (claim?.scope !== "run" || claim.commit !== run.base) return null;
  return taskAccounts(run).join("\n") || claim.summary;
}
