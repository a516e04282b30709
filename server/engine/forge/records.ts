// Changing what a run records of its forge.

import type { Change } from "../../core/model/change";
import type { NewEvent } from "../../core/model/event";
import { Publishing } from "../../core/model/forge";
import { now } from "../../core/model/items";
import type { Run } from "../../core/model/run";
import { commit, type Engine, exclusively } from "../engine";

type ForgeEvent = Extract<NewEvent["type"], `forge.${string}`>;

export function publishingOf(run: Run): Publishing {
  return run.publishing ?? Publishing.parse({ choices: {} });
}

export function withPublishing(run: Run, changes: Partial<Publishing>): Pick<Run, "publishing"> {
  return { publishing: { ...publishingOf(run), ...changes } };
}

export function noted(text: string): Publishing["did"] {
  return { text, at: now() };
}

export function recordOnForge(
  engine: Engine,
  runId: string,
  event: { type: ForgeEvent; text: string },
  changes: Partial<Publishing>,
): Promise<Run> {
  return commit(engine, { runId }, (run): Change => ({ event, facts: withPublishing(run, changes) }));
}

/** One thing at a time happens on a run's forge. Take this lock before the run's own. */
export function onForge<Result>(engine: Engine, runId: string, work: () => Promise<Result>): Promise<Result> {
  return exclusively(engine, `${runId}/forge`, work);
}
