// Factories as the owner uses them: the list with each one's history, and saving a run as one.

import { basename, join } from "node:path";
import { FACTORIES, factoryFolders, readFactory, writeFactory } from "../../config/factory/factory-file";
import { factoryFiles } from "../../config/factory/saving";
import type { Paging } from "../../core/api/inputs";
import { hasShipped } from "../../core/api/summary";
import type { FactoryView, Files } from "../../core/api/views";
import { Problem } from "../../core/errors";
import type { NewEvent } from "../../core/model/event";
import type { SaveFactoryInput } from "../../core/model/factory";
import type { OfFactory } from "../../store/batches";
import { countBatches } from "../../store/batches";
import { installed } from "../../system/install";
import { isBlank } from "../../workspace/habits";
import { folderAt, rootOf } from "../../workspace/repository";
import { commit, type Engine, isDone, runOf, type SeatTarget, type Target } from "../engine";
import { listRuns } from "../runs/lists";

/** A folder that is yet to become a project stands for itself, and has the built-in factories. */
export async function projectRoot(path: string): Promise<string> {
  return (await isBlank(folderAt(path))) ? folderAt(path) : rootOf(path);
}

export async function listFactories(engine: Engine, path: string, paging: Paging): Promise<FactoryView[]> {
  const repo = await projectRoot(path);
  const views = (await factoryFolders(repo)).map(async (folder): Promise<FactoryView> => {
    const about = {
      name: basename(folder),
      folder,
      builtIn: folder.startsWith(installed("factories")),
      history: historyOf(engine, { repo, factory: basename(folder) }, paging),
    };
    try {
      const { description = "", goal, inputs, team, start } = await readFactory(repo, folder);
      return { ...about, description, goal, inputs, team, start, fault: null };
    } catch (error) {
      if (!(error instanceof Problem)) throw error;
      return {
        ...about,
        description: "",
        goal: "",
        inputs: {},
        team: null,
        fault: { error: error.message, fix: error.fix },
      };
    }
  });
  return Promise.all(views);
}

function historyOf(engine: Engine, of: OfFactory, { limit = Infinity, offset = 0 }: Paging): FactoryView["history"] {
  const runs = listRuns(engine, of);
  const ended = runs.filter(({ summary }) => summary.endedAt);
  const times = ended
    .map(({ summary, restedMs }) => Date.parse(`${summary.endedAt}`) - Date.parse(summary.startedAt) - restedMs)
    .sort((a, b) => a - b);
  const costs = ended.filter(({ summary }) => !summary.rehearsal).map(({ summary }) => summary.cost);
  const known = costs.filter((cost) => cost !== null);
  return {
    runs: runs.slice(offset, offset + limit).map(({ summary }) => summary),
    total: runs.length,
    batches: countBatches(engine.store, of),
    rehearsal: runs.every(({ summary }) => summary.rehearsal),
    estimated: runs.some(({ summary }) => summary.estimated),
    ended: ended.length,
    shipped: ended.filter(({ everShipped }) => everShipped).length,
    medianMs: times[Math.floor(times.length / 2)] ?? null,
    meanCost:
      known.length > 0 && known.length === costs.length ? known.reduce((sum, cost) => sum + cost) / known.length : null,
  };
}

export function previewFactory(engine: Engine, runId: string, input: SaveFactoryInput): Files {
  const run = runOf(engine, runId);
  if (!hasShipped(run))
    throw new Problem("Only a run that ships can be saved as a factory.", "Wait for its proof.", "conflict");
  return { folder: join(run.repo, FACTORIES, input.name), files: factoryFiles(run, input) };
}

export async function saveFactory(engine: Engine, target: Target, input: SaveFactoryInput): Promise<Files> {
  const saved = previewFactory(engine, target.runId, input);
  if (isDone(engine, target)) return saved;
  await writeFactory(runOf(engine, target.runId).repo, input.name, saved.files);
  const event: NewEvent = { type: "factory.saved", text: `The owner saved the run as the factory ${input.name}` };
  await commit(engine, target, () => ({ event, facts: { proposedFactory: null } }));
  return saved;
}

/** It writes nothing: the owner is offered it once the run ships. */
export async function proposeFactory(engine: Engine, target: SeatTarget, input: SaveFactoryInput): Promise<string> {
  await commit(engine, target, (run) => {
    factoryFiles(run, input);
    const event: NewEvent = { type: "factory.proposed", text: `${target.seat} proposes the factory ${input.name}` };
    return { event, facts: { proposedFactory: { ...input, by: target.seat } } };
  });
  return "Recorded. Once the run ships, the owner is offered this factory.";
}
