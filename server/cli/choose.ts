// Finding the run, agent or need that a few typed characters mean.

import { EVERY_RUN } from "../core/api/inputs";
import type { HomeView, RunSummary, RunView } from "../core/api/views";
import { Problem } from "../core/errors";
import type { Need } from "../core/model/need";
import type { Run, Seat } from "../core/model/run";
import { headline } from "../core/text";
import { needTitle } from "../core/workflow/need-text";
import { shownSeats } from "../core/workflow/seats";
import { sha256 } from "../system/hash";
import type { Client } from "./client";

/** The runs that a command takes when none is named, and what to call one. */
export type Fit = { noun: string; fits(run: RunSummary): boolean };

export const GOING: Fit = { noun: "run that is going", fits: ({ endedAt }) => !endedAt };
export const ANY: Fit = { noun: "run", fits: () => true };

export function theOnly<Item>(found: Item[], what: string, line: (item: Item) => string): Item {
  const [first] = found;
  if (first === undefined) throw new Problem(`There is no ${what}.`, "Run `muster status` to see what there is.");
  if (found.length === 1) return first;
  throw new Problem([`There is more than one ${what}:`, ...found.map(line)].join("\n  "), "Name one of them.");
}

export async function chooseRun(server: Client, given: string | undefined, { noun, fits }: Fit): Promise<Run> {
  const { runs } = await server.call<HomeView>(
    `/api/home?${new URLSearchParams({ prefix: given ?? "", limit: EVERY_RUN })}`,
  );
  const exact = runs.filter(({ id }) => id === given);
  const found = exact.length > 0 ? exact : runs.filter((run) => (given ? run.id.startsWith(given) : fits(run)));
  const what = given === undefined ? noun : `run whose id starts with "${given}"`;
  const { id } = theOnly(given === "" ? [] : found, what, (run) => `${run.id}  ${headline(run.goal, 60)}`);
  return (await server.call<RunView>(`/api/runs/${id}`)).run;
}

export function activeSeats(run: Run): Seat[] {
  return shownSeats(run).filter(({ retired }) => !retired);
}

/** With no name: the only agent, or the only one that has started. */
export function chooseSeat(run: Run, given: string | undefined): Seat {
  if (given === undefined) {
    const started = activeSeats(run).filter(({ launches }) => launches > 0);
    return theOnly(started.length > 0 ? started : activeSeats(run), `agent in ${run.id}`, ({ id }) => id);
  }
  const seat = run.seats.find(({ id }) => id.toLowerCase() === given.toLowerCase());
  if (seat) return seat;
  const names = shownSeats(run).map(({ id }) => id);
  throw new Problem(`${run.id} has no agent named "${given}".`, `Name one of these: ${names.join(", ")}.`);
}

/** It comes from the need alone, so it is the same in every listing and after a restart. */
export function handleOf(need: Need): string {
  return sha256(need.id).slice(0, 6);
}

export function isNamed(need: Need, given: string): boolean {
  const names = [handleOf(need), need.runId, ...(need.kind === "approval" ? [need.call.id] : [])];
  return given !== "" && (need.id === given || names.some((name) => name.startsWith(given)));
}

export function needLine(need: Need): string {
  return `${handleOf(need)}  ${needTitle(need)}`;
}
