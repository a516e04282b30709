// A run in one row of the table.

import { z } from "zod";
import type { Run } from "../model/run";
import { explanationOf } from "../proof/account";
import { describeCheck } from "../proof/check-text";
import { headChecks, headVerdicts } from "../proof/head";
import { answerOf, lastLanded, outcome } from "../proof/outcome";
import { isOverridden } from "../proof/ship-gate";
import { tellingReasons } from "../proof/steps";
import { headline, short } from "../text";
import { activity } from "../workflow/activity";
import { isCapped } from "../workflow/budget";
import { isSeatSetAside } from "../workflow/contenders";
import { isMerged, pullRequestLine } from "../workflow/publishing";
import { isEstimate } from "../workflow/shifts";
import { RunSummary } from "./views";

/** All that the lists of runs, a factory's history and a batch show of a run. It is stored once the run is over. */
export const Listing = z.object({
  summary: RunSummary,
  closed: z.boolean(),
  everShipped: z.boolean(),
  restedMs: z.number(),
  /** Its row in its batch, if it has one. */
  row: z.int().nullable(),
});
export type Listing = z.infer<typeof Listing>;

export function listingOf(run: Run): Listing {
  const { closed, restedMs, factory } = run;
  // Work that has landed stays landed, whatever becomes of a follow-up.
  const everShipped = hasShipped(run) || lastLanded(run) !== null;
  return { summary: summarize(run), closed, everShipped, restedMs, row: factory?.batch?.row ?? null };
}

export function hasShipped(run: Run): boolean {
  return outcome(run) === "ship" || outcome(run) === "answered";
}

export function summarize(run: Run): RunSummary {
  const { id, goal, repo, startedAt, endedAt, archived } = run;
  const isLanded = run.landed || (run.endedAt && isMerged(run)) || (outcome(run) === "stopped" && lastLanded(run));
  const status = isLanded ? "landed" : (outcome(run) ?? (run.pausedAt ? "paused" : "running"));
  const about = {
    team: run.team.name,
    rehearsal: run.rehearsal !== null,
    status,
    unchanged: explanationOf(run) !== null,
    line: lineOf(run),
    cost: costOf(run),
    estimated: run.seats.some(isEstimate),
  } as const;
  return { id, goal, repo, startedAt, endedAt, archived, private: run.private, ...about };
}

/** Null unless every seat that used a model knows its cost. */
export function costOf(run: Run): number | null {
  const spent = run.seats.filter((seat) => seat.tokens !== null);
  if (spent.length === 0 || spent.some((seat) => seat.cost === null)) return null;
  return spent.reduce((sum, seat) => sum + (seat.cost ?? 0), 0);
}

function lineOf(run: Run): string {
  if (run.landed) return `Landed on ${run.landed.branch} as ${short(run.landed.commit)}`;
  if (!run.endedAt && run.pausedAt) return isCapped(run) ? "Paused at the day's cap on cost" : "Paused by the owner";
  if (!run.endedAt) {
    const seats = run.seats.map((seat) => ({ seat, ...activity(run, seat) })).filter(({ tone }) => tone !== "quiet");
    return seats.map(({ seat, label }) => `${seat.id}: ${label.toLowerCase()}`).join(" · ") || "Waiting for you";
  }
  const onForge = pullRequestLine(run);
  if (onForge) return onForge;
  if (isOverridden(run)) return `Overridden: ${run.override?.reason}`;
  const landed = lastLanded(run);
  if (landed && outcome(run) !== "ship")
    return `Landed as ${short(landed)}; its follow-up ${run.stopped ? "was stopped" : "does not ship"}`;
  if (outcome(run) === "stopped") return "Stopped by the owner";
  const answer = answerOf(run);
  if (answer) return headline(answer);
  const explanation = outcome(run) === "ship" && explanationOf(run);
  if (explanation) return `Nothing was changed: ${headline(explanation)}`;
  if (run.failure) return run.failure;
  const trouble = run.seats.find((seat) => seat.trouble && !seat.retired && !isSeatSetAside(run, seat.id))?.trouble
    ?.cause;
  const proof = [
    ...headChecks(run).map((check) => check && `${check.name} ${describeCheck(check, run)}`),
    ...headVerdicts(run).map(({ seat, result }) => `${seat} gave ${result}`),
  ];
  return trouble ?? tellingReasons(run)[0]?.detail ?? proof.join(" · ");
}
