// A run that exists only to run checks, in an engine with a database of its own.
import { mkdtemp, rm } from "node:fs/promises";
import { join } from "node:path";
import { now } from "../../core/model/items";
import { NO_ITEMS, RunFacts, type RunLists } from "../../core/model/run";
import { openStore } from "../../store/database";
import type { Home } from "../../system/home";
import { createEngine, type Engine, record } from "../engine";

export function scratchFacts(
  given: Pick<RunFacts, "id" | "repo" | "base" | "team" | "project" | "sandbox" | "factory">,
): RunFacts {
  return RunFacts.parse({
    ...given,
    ...{ goal: "", folder: "", checksFrom: null, branch: "", target: null },
    ...{ rehearsal: null, unattended: true, budget: {}, meteredOnly: false },
    ...{ alerts: [], warnings: [], unaccepted: [], authorization: null, accepted: [], override: null, landed: null },
    ...{ startedAt: now(), endedAt: null, stopped: false, closed: false, archived: false },
  });
}

/** The database and the logs go when `work` ends. The run's work folder is the caller's to remove. */
export async function withScratchRun<Result>(
  home: Home,
  facts: RunFacts,
  put: Partial<RunLists>,
  work: (engine: Engine) => Promise<Result>,
): Promise<Result> {
  const scratch = await mkdtemp(`${home.database}.${facts.id}-`);
  const engine = createEngine(home, await openStore(join(scratch, "muster.db")), "");
  try {
    const change = { event: { type: "run.launched", text: "" }, facts, put };
    await record(engine, { ...facts, ...NO_ITEMS }, change, undefined);
    return await work(engine);
  } finally {
    await engine.store.close();
    for (const folder of [scratch, home.report(facts.id)]) await rm(folder, { recursive: true, force: true });
  }
}
