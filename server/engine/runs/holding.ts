// Keeping the commits and trees that a running run names from the owner's `git gc`, until its worktrees are removed.
import type { Run } from "../../core/model/run";
import { keepFromGc, releaseToGc } from "../../workspace/saved-refs";
import { type Engine, exclusively, runOf } from "../engine";

/** All that may be on no branch. */
function objectsOf({ seats, claims, jobs, tasks, exams, nextBase }: Run): string[] {
  return [
    nextBase,
    ...seats.map(({ setupTree }) => setupTree),
    ...claims.flatMap(({ commit, newTests, testSide }) => [commit, newTests?.commit, testSide?.commit]),
    ...claims.flatMap(({ otherTests = [] }) => otherTests.map(({ commit }) => commit)),
    ...exams.map(({ commit }) => commit),
    ...jobs.map(({ commit }) => commit),
    ...tasks.map(({ carry }) => carry),
  ].flatMap((id) => id ?? []);
}

export function holdObjects(engine: Engine): void {
  const held = new Map<string, Set<string>>();
  function look(runId: string): void {
    const run = runOf(engine, runId);
    if (run.endedAt) return void held.delete(runId);
    const known = held.get(runId) ?? new Set();
    held.set(runId, known);
    for (const id of objectsOf(run)) {
      if (known.has(id)) continue;
      known.add(id);
      exclusively(engine, `${runId}/held`, () => keepFromGc(run.repo, runId, id)).catch(console.error);
    }
  }
  engine.events.on("event", ({ runId }) => look(runId));
  for (const runId of engine.active.keys()) look(runId);
}

export function releaseObjects(engine: Engine, { id, repo }: Run): Promise<void> {
  return exclusively(engine, `${id}/held`, () => releaseToGc(repo, id));
}
