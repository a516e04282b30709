// Preparing a run: writing what it would be launched with, to be read before anything is spent.

import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { writeFiles } from "../../config/factory/factory-file";
import { overviewOf } from "../../config/project/overview";
import { kickoff } from "../../context/briefs";
import { isOwners, placeLayers, specsOf } from "../../context/layers";
import { rolePrompt } from "../../context/roles";
import type { Files } from "../../core/api/views";
import { applyChange } from "../../core/model/change";
import { commandsOf } from "../../core/model/project";
import { NO_ITEMS, type Run, type Seat } from "../../core/model/run";
import { hasWorker } from "../../core/workflow/graph";
import { newSeat, shownSeats } from "../../core/workflow/seats";
import { fenced, inline } from "../../report/markdown";
import { goalPage } from "../../report/pages";
import { planFiles, workGraph } from "../../report/plan-pages";
import { MANIFEST } from "../../report/schemas";
import { writeManifest } from "../delivery/report";
import type { Engine } from "../engine";
import { draftRun, type LaunchRequest } from "./drafting";

/** It refuses what a launch would, except a missing sign-in. It starts nothing, and leaves the repository as it is. */
export async function prepareRun(engine: Engine, input: LaunchRequest): Promise<Files> {
  const change = await draftRun(engine, { ...input, unattended: input.unattended || Boolean(input.plan), isDry: true });
  const drafted = applyChange({ ...change.facts, ...NO_ITEMS, unattended: input.unattended }, { put: change.put });
  const seats = drafted.tasks
    .filter((task) => !task.seat && task.type !== "decision" && hasWorker(drafted, task))
    .map(({ id, agent }) => newSeat(drafted, { agent, task: id }, engine.home.worktree));
  const tasks = drafted.tasks.map((task) => ({
    ...task,
    seat: task.seat ?? seats.find((seat) => seat.task === task.id)?.id ?? null,
  }));
  const run = applyChange(drafted, { put: { seats, tasks } });
  const { text: overview } = await overviewOf(run.repo, run.base, run.folder, run.project);
  const files: Record<string, string> = {
    "goal.md": goalPage(run),
    "commands.md": commandsPage(run),
    ...(run.plans.length > 0 && { "plan.md": `${planFiles(run)["plan.md"]}` }),
    "work-graph.json": `${JSON.stringify(workGraph(drafted), null, 2)}\n`,
    ...Object.fromEntries(shownSeats(run).flatMap((seat) => briefsOf(run, seat, overview))),
  };
  const folder = engine.home.prepared(run.id);
  await writeFiles(folder, files);
  await writeManifest(folder, run);
  return { folder, files: { ...files, [MANIFEST]: await readFile(join(folder, MANIFEST), "utf8") } };
}

function briefsOf(run: Run, seat: Seat, overview: string): [string, string][] {
  const layers = placeLayers(run, seat, specsOf(run, seat).filter(isOwners), overview).map(({ text }) => text);
  return [
    [`kickoffs/${seat.id}.md`, `${kickoff(run, seat, "")}\n`],
    [`kickoffs/${seat.id}.role.md`, `${[rolePrompt(run, seat), ...layers].filter(Boolean).join("\n\n")}\n`],
  ];
}

function commandsPage({ project, tasks }: Run): string {
  const verify = tasks
    .filter((task) => task.verify)
    .map(({ id, verify: command }) => ({ name: `Verify ${id}`, command }));
  const blocks = [...commandsOf(project), ...verify].flatMap(({ name, command }) => [
    `## ${inline(name)}`,
    fenced(command),
  ]);
  return `${["# What Muster will run", ...(blocks.length > 0 ? blocks : ["Nothing: there is no set-up or check."])].join("\n\n")}\n`;
}
