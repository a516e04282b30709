// The routes that read one run.

import { z } from "zod";
import { LandingPreview, TargetView } from "../core/api/landing";
import { Lane } from "../core/api/timeline";
import {
  Artifact,
  DefinitionDrift,
  Diff,
  FileView,
  Output,
  Reference,
  RunningCommand,
  RunResult,
  RunView,
} from "../core/api/views";
import { Call } from "../core/model/call";
import { Briefing } from "../core/model/context";
import { RunEvent } from "../core/model/event";
import { previewLanding } from "../engine/delivery/landing";
import { targetView } from "../engine/delivery/updating";
import { artifactsOf, fileBytes, fileView, referencesOf } from "../engine/runs/files";
import { driftOf } from "../engine/runs/pausing";
import { diffView, followRun, outputView, recentCalls, runView, timelineView } from "../engine/runs/views";
import { briefingOf } from "../engine/seats/briefing";
import { runningView } from "../engine/seats/running";
import { type Route, route } from "./route";

const Offset = z.coerce.number().int().min(0).default(0);
const Events = z.object({ events: z.array(RunEvent), result: RunResult.nullable() });
const DiffOf = z.object({
  seat: z.string().optional(),
  task: z.string().optional(),
  attempt: z.coerce.number().int().optional(),
});

export const RUN_VIEWS: Route[] = [
  route("GET /runs/:run", "A run, and all that it holds", { gives: RunView }, ({ engine, target }) =>
    runView(engine, target.runId),
  ),
  route(
    "GET /runs/:run/events",
    "Wait for events after a number; `result` is set once the run has ended",
    { takes: z.object({ after: Offset }), gives: Events },
    ({ engine, target, input, c }) => followRun(engine, target.runId, input.after, c.req.raw.signal),
  ),
  route("GET /runs/:run/calls", "The latest 200 calls, newest first", { gives: z.array(Call) }, ({ engine, target }) =>
    recentCalls(engine, target.runId),
  ),
  route(
    "GET /runs/:run/running",
    "The commands, background processes and checks that are running",
    { gives: z.array(RunningCommand) },
    ({ engine, target }) => runningView(engine, target.runId),
  ),
  route(
    "GET /runs/:run/diff",
    "The diff of the head commit, the latest claim of a task or an attempt, or a seat's worktree",
    { takes: DiffOf, gives: Diff },
    ({ engine, target, input }) => diffView(engine, target.runId, input),
  ),
  route(
    "GET /runs/:run/checks/:check/output",
    "A check's output, from a byte on",
    { takes: z.object({ from: Offset }), gives: Output },
    ({ engine, target, input, param }) => outputView(engine, target.runId, param("check"), input.from),
  ),
  route(
    "GET /runs/:run/references",
    "What the evidence of each message and claim points to",
    { gives: z.record(z.string(), z.array(Reference)) },
    ({ engine, target }) => referencesOf(engine, target.runId),
  ),
  route(
    "GET /runs/:run/artifacts",
    "The files that can be previewed",
    { gives: z.array(Artifact) },
    ({ engine, target }) => artifactsOf(engine, target.runId),
  ),
  route(
    "GET /runs/:run/file",
    "One file of a commit, a tree or the report",
    { takes: Artifact, gives: FileView },
    // A device cannot reach the previews' port, and an agent's HTML is never served from the dashboard's origin.
    ({ engine, site, target, input }) =>
      fileView(engine, target.runId, input, target.device ? null : `http://127.0.0.1:${site.framePort}`),
  ),
  route(
    "GET /runs/:run/download",
    "The exact bytes of such a file",
    { takes: Artifact, gives: "octet-stream" },
    // Never under its own type, in which an agent's page could be opened from the dashboard's origin.
    async ({ engine, target, input, c }) =>
      c.body(new Uint8Array(await fileBytes(engine, target.runId, input)), 200, {
        "content-type": "application/octet-stream",
      }),
  ),
  route("GET /runs/:run/timeline", "Where the time and money went", { gives: z.array(Lane) }, ({ engine, target }) =>
    timelineView(engine, target.runId),
  ),
  route(
    "GET /runs/:run/seats/:seat/context",
    "What an agent was given, what was cut, and why",
    { gives: Briefing },
    ({ engine, target }) => briefingOf(engine, target),
  ),
  route(
    "GET /runs/:run/drift",
    "The fields that have changed in the run's files since its launch",
    { gives: DefinitionDrift },
    ({ engine, target }) => driftOf(engine, target.runId),
  ),
  route(
    "GET /runs/:run/target",
    "How far the run is behind its target branch",
    { gives: TargetView },
    ({ engine, target }) => targetView(engine, target.runId),
  ),
  route("GET /runs/:run/landing", "What landing would do", { gives: LandingPreview }, ({ engine, target }) =>
    previewLanding(engine, target.runId),
  ),
];
