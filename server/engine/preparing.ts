// Preparing a run: writing what it would be launched with, to be read before anything is spent.
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { kickoff } from "../context/briefs";
import { isOwners, placeLayers, specsOf } from "../context/layers";
import { rolePrompt } from "../context/roles";
import { applyChange } from "../core/change";
import { fenced, inline } from "../core/markdown";
import { planFiles, workGraph } from "../core/plan-report";
import { commandsOf } from "../core/project";
import { MANIFEST } from "../core/report-files";
import { goalPage } from "../core/report-text";
import { NO_ITEMS, type Run, type Seat } from "../core/run";
import { newSeat, shownSeats } from "../core/seats";
import { hasWorker } from "../core/task-state";
import type { Files } from "../core/views";
import { writeFiles } from "../teams/factory-file";
import { profileOf } from "../teams/profile";
import { draftRun, type Wanted } from "./drafting";
import type { Engine } from "./engine";
import { writeManifest } from "./report";

/** It refuses what a launch would, except a missing sign-in. It starts nothing, and leaves the repository as it is. */
export async function prepareRun(engine: Engine, input: Wanted): Promise<Files> {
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
  const { text: profile } = await profileOf(run.repo, run.base, run.folder, run.project);
  const files: Record<string, string> = {
    "goal.md": goalPage(run),
    "commands.md": commandsPage(run),
    ...(run.plans.length > 0 && { "plan.md": `${planFiles(run)["plan.md"]}` }),
    "work-graph.json": `${JSON.stringify(workGraph(drafted), null, 2)}\n`,
    ...Object.fromEntries(shownSeats(run).flatMap((seat) => briefsOf(run, seat, profile))),
  };
  const folder = engine.home.prepared(run.id);
  await writeFiles(folder, files);
  await writeManifest(folder, run);
  return { folder, files: { ...files, [MANIFEST]: await readFile(join(folder, MANIFEST), "utf8") } };
}

function briefsOf(run: Run, seat: Seat, profile: string): [string, string][] {
  const layers = placeLayers(run, seat, specsOf(run, seat).filter(isOwners), profile).map(({ text }) => text);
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
