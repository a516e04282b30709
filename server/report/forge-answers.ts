// What Muster posts on a forge beside a pull request's own text: its commit status, and its answers.

import type { Topic } from "../core/model/forge";
import type { Run } from "../core/model/run";
import { isOverridden, shipGate, ships } from "../core/proof/ship-gate";
import { headline, plain } from "../core/text";
import { proofOf, summariesSince } from "./commit-message";
import { fenced, inline, list } from "./markdown";

export const STATUS_NAME = "muster/proof";

/** GitHub takes no longer description of a status. */
const MAX_SUMMARY = 140;
const MAX_SAID = 6000;

/** Work that ships by an override is not proved, and its status says so. */
export function commitStatus(run: Run): { name: string; passes: boolean; summary: string } {
  const passes = shipGate(run).length === 0;
  const summary = passes
    ? proofOf(run).join("; ")
    : `Not proved. The owner overrode the ship gate: ${run.override?.reason}`;
  return {
    name: STATUS_NAME,
    passes,
    summary: headline(plain(`${run.rehearsal ? "Rehearsal: " : ""}${summary}`), MAX_SUMMARY),
  };
}

/** For the round that began at `since`. `topics` are named unless the answer stands in their own thread. */
export function roundAnswer(run: Run, since: string, topics: Topic[]): string {
  const about = list(topics.flatMap(({ title, thread }) => (thread ? [] : inline(title))));
  const opening = `**Muster** has worked on this${about ? `:\n\n${about}` : "."}`;
  if (!ships(run))
    return `${opening}\n\nIt could not prove the result, so it has pushed nothing, and has told the run's owner. ${inline(headline(shipGate(run)[0]?.detail ?? "", 300))}`;
  const said = summariesSince(run, since).join("\n\n").slice(0, MAX_SAID);
  const { pushed, at = "" } = run.pullRequest ?? {};
  const proof = isOverridden(run)
    ? "The owner overrode the ship gate"
    : `Proved again: ${proofOf(run).map(inline).join("; ")}`;
  return [
    opening,
    said && `The agent says:\n\n${fenced(said)}`,
    `${at >= since ? `Pushed ${pushed}` : "No file has changed"}. ${proof}.`,
  ]
    .filter(Boolean)
    .join("\n\n");
}
