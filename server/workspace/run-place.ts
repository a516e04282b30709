// Where a run's commands work: the folders of a seat or a check, and the processes that belong to it.

import { homedir } from "node:os";
import { basename, join } from "node:path";
import type { Run, Seat } from "../core/model/run";
import type { Place } from "../policy/place";
import type { Home } from "../system/home";
import type { ProcessTree } from "../system/process-tree";
import { removeTree } from "../system/remove";
import { entriesOf } from "./sandbox/bounds";
import { venvIn } from "./seat-commands";

/** All that running a command needs to know of its run. A worker and `muster verify` have no more than this. */
export type WorkspaceRun = Pick<Run, "id" | "repo" | "folder" | "base" | "project" | "sandbox" | "startedAt"> & {
  factory: { folder: string } | null;
};

/** All of a run's processes or, with `part`, those of one seat or check. */
export function processTreeOf(home: Home, run: Pick<WorkspaceRun, "id" | "startedAt">, part = ""): ProcessTree {
  return { id: `${home.root}/${run.id}/${part}`, since: run.startedAt };
}

export function placeOf(
  home: Home,
  run: WorkspaceRun,
  { id, worktree, mode }: Pick<Seat, "id" | "worktree" | "mode">,
): Place {
  return {
    worktree,
    folder: run.folder,
    temp: home.temp(run.id, id),
    home: homedir(),
    musterHome: home.root,
    workRoot: home.workRoot,
    repo: run.repo,
    factory: run.factory?.folder,
    mode,
    project: run.project,
    sandbox: run.sandbox.kind ?? undefined,
    tmpNames: run.sandbox.kind === "seatbelt" ? takenBy(home, run.id, id) : [],
    venv: venvIn([run.folder, run.project.folder, ""].map((folder) => join(worktree, folder))),
  };
}

function takenBy(home: Home, runId: string, seat: string): string[] {
  return entriesOf(home.shell(runId, seat, "tmp")).map((path) => basename(path));
}

/** Removes what the seat made in the real /tmp, which only happens on macOS, so that the next seat can have those names. */
export async function releaseTmp(home: Home, runId: string, seat: string): Promise<void> {
  for (const name of takenBy(home, runId, seat)) await removeTree(`/tmp/${name}`);
  await removeTree(home.shell(runId, seat, "tmp"));
}

export async function removeTemp(home: Home, run: WorkspaceRun, seat: string): Promise<void> {
  await releaseTmp(home, run.id, seat);
  for (const folder of [home.temp(run.id, seat), `${home.temp(run.id, seat)}.tmp`]) await removeTree(folder);
}
