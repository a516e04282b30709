// The routes of factories and batches, and preparing a run.

import { z } from "zod";
import { LaunchInput, Paging } from "../core/api/inputs";
import { FactoryView, Files } from "../core/api/views";
import { BatchInput, BatchView } from "../core/model/batch";
import { SaveFactoryInput } from "../core/model/factory";
import { batchView, batchViews, retryBatch, startBatch, stopBatch } from "../engine/queue/batches";
import { listFactories, previewFactory, projectRoot, saveFactory } from "../engine/queue/factories";
import { prepareRun } from "../engine/runs/preparing";
import { type Route, route } from "./route";

const Retry = z.object({ line: z.int().optional(), values: z.record(z.string(), z.unknown()).optional() });
const SAVING = { takes: SaveFactoryInput, gives: Files };

export const FACTORY_ROUTES: Route[] = [
  route(
    "POST /prepare",
    "Write and check a run's manifest, kickoffs and work graph, and launch nothing",
    { takes: LaunchInput, gives: Files },
    ({ engine, input }) => prepareRun(engine, input),
  ),
  route(
    "GET /factories",
    "A repository's factories and the built-in ones, with their history or a page of it",
    { takes: Paging.extend({ repo: z.string().optional() }), gives: z.array(FactoryView) },
    ({ engine, site, input }) => listFactories(engine, input.repo || site.dir, input),
  ),
  route(
    "POST /runs/:run/factory/preview",
    "The files that saving the run as a factory would write",
    SAVING,
    ({ engine, target, input }) => previewFactory(engine, target.runId, input),
  ),
  route("POST /runs/:run/factory", "Save a run that ships as a factory", SAVING, ({ engine, target, input }) =>
    saveFactory(engine, target, input),
  ),
  route(
    "GET /batches",
    "Every batch or a page of them, newest first; with `factory`, those in that factory's history",
    {
      takes: Paging.extend({ repo: z.string().optional(), factory: z.string().optional() }),
      gives: z.array(BatchView),
    },
    async ({ engine, site, input: { repo, factory, ...paging } }) =>
      batchViews(engine, paging, factory ? { factory, repo: await projectRoot(repo || site.dir) } : undefined),
  ),
  route(
    "POST /batches",
    "Run a factory over the rows of a CSV or JSONL text",
    { takes: BatchInput, gives: BatchView },
    ({ engine, input, target }) => startBatch(engine, input, target.command),
  ),
  route("GET /batches/:id", "A batch, and where each row stands", { gives: BatchView }, ({ engine, param }) =>
    batchView(engine, param("id")),
  ),
  route(
    "POST /batches/:id/retry",
    "Run the failed rows again, or one row with other values",
    { takes: Retry, gives: BatchView },
    ({ engine, param, input }) => retryBatch(engine, param("id"), input),
  ),
  route("POST /batches/:id/stop", "Stop a batch and its runs", { gives: BatchView }, ({ engine, param }) =>
    stopBatch(engine, param("id")),
  ),
];
