// Several attempts in words and figures, for the screen, the command line and the report.

import type { Run } from "../model/run";
import { verdictsOn } from "../proof/claim-state";
import { workOf } from "../proof/exam";
import { costOfAttempt, type Mark, type Ranked, rankAttempts, whyAbove } from "../proof/ranking";
import { rejects } from "../proof/standing";
import { activity } from "./activity";
import { awaitedAttempts, isComparing } from "./attempt-steps";
import { hasAttemptsToCompare, isCandidate, isChosen, isSetAside } from "./contenders";
import { agentOf } from "./seats";

export type AttemptRow = ReturnType<typeof attemptRows>[number];

/** The best first; empty for a run that has no attempts to compare. `why` sets each against the next. */
export function attemptRows(run: Run) {
  const ranking = hasAttemptsToCompare(run) ? rankAttempts(run) : [];
  return ranking.map((attempt, index) => {
    const { number, claim, marks } = attempt;
    const [seat, below] = [run.seats.find(({ id }) => id === attempt.seat), ranking[index + 1]];
    return {
      attempt: number,
      rank: index + 1,
      chosen: number === run.attempts?.lead,
      seat: attempt.seat,
      runtime: seat?.runtime ?? null,
      model: (seat && ((run.rehearsal ? null : seat.model) ?? agentOf(run, seat).model)) ?? null,
      state: stateOf(run, attempt),
      claim: claim?.id ?? null,
      commit: claim ? workOf(claim) : null,
      summary: claim?.summary ?? null,
      verdict: (claim && verdictsOn(run, claim).at(-1)?.result) ?? null,
      size: claim?.size ?? null,
      cost: costOfAttempt(run, attempt),
      marks: marks.map(({ criterion: { id, title }, text, tone }) => ({ id, title, text, tone })),
      why: below ? whyAbove(attempt, below) : null,
    };
  });
}

function stateOf(run: Run, attempt: Ranked): Pick<Mark, "text" | "tone"> {
  const { number, standing, claim } = attempt;
  const verdict = standing && verdictsOn(run, standing).at(-1);
  if (verdict) return { text: `${verdict.seat} gave ${verdict.result}`, tone: rejects(verdict) ? "bad" : "good" };
  if (isCandidate(run, attempt)) {
    if (run.endedAt || isSetAside(run, number)) return { text: "Not reviewed", tone: "quiet" };
    return isChosen(run, attempt.standing) ? { text: "In review", tone: "busy" } : { text: "Ready", tone: "quiet" };
  }
  if (run.attempts?.late.includes(number) && isSetAside(run, number)) return { text: "Took too long", tone: "warn" };
  const seat = run.seats.find(({ id }) => id === attempt.seat);
  if (!seat || (!seat.trouble && (run.endedAt || isSetAside(run, number))))
    return { text: claim ? "Not proved" : "Not finished", tone: "quiet" };
  const { label, tone } = activity(run, seat);
  const tones = { quiet: "quiet", waiting: "quiet", busy: "busy", attention: "warn", failed: "bad" } as const;
  return { text: label, tone: tones[tone] };
}

/** Where the choice among the attempts stands, in one sentence; null for a run that has none to compare. */
export function describeChoice(run: Run): string | null {
  if (!run.attempts || !hasAttemptsToCompare(run)) return null;
  const { agents, lead, picked, review } = run.attempts;
  const which = `attempt ${lead} of ${agents.length}`;
  if (picked) return `The owner chose ${which}.`;
  const ranking = rankAttempts(run);
  if (ranking.every(({ claim }) => !claim)) return `None of the ${agents.length} attempts has claimed its work.`;
  const awaited = review ? [] : awaitedAttempts(run).map(({ number }) => number);
  if (awaited.length > 0)
    return `The ranking waits for attempt${awaited.length > 1 ? "s" : ""} ${new Intl.ListFormat("en-GB").format(awaited.map(String))}.`;
  if (!review && !run.endedAt && isComparing(run)) return `Muster is comparing the ${agents.length} attempts.`;
  const place = ranking.findIndex(({ number }) => number === lead);
  const isRefused = ({ claim }: Ranked): boolean => claim !== undefined && verdictsOn(run, claim).some(rejects);
  if (place === 0) return `Muster chose ${which}, which ranks first.`;
  const because = ranking.slice(0, place).every(isRefused) ? ", since the oracle refused what ranks higher" : "";
  return `Muster chose ${which}, which has rank ${place + 1}${because}.`;
}
