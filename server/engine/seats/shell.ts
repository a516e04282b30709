// Where a seat works, and what its shell keeps from one command to the next: its PATH and its files in /tmp.

import { mkdirSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { basename, join } from "node:path";
import type { CallAccess } from "../../core/model/call";
import type { Run, Seat } from "../../core/model/run";
import { startOf } from "../../core/workflow/task-state";
import { absoluteOf, type Place, real, realPlace } from "../../policy/place";
import { RUNTIMES } from "../../runtimes/runtimes";
import type { Home } from "../../system/home";
import { removeTree } from "../../system/remove";
import { entriesOf } from "../../workspace/sandbox/bounds";
import { releaseNames } from "../../workspace/sandbox/private-tmp";
import type { Ticket } from "../../workspace/sandbox/ticket";
import { venvIn, writeSeatCommands } from "../../workspace/seat-commands";
import type { Engine } from "../engine";

export function placeOf(
  { home }: Engine,
  run: Run,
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
    sandbox: run.sandbox.kind ?? undefined,
    tmpNames: run.sandbox.kind === "seatbelt" ? takenBy(home, run.id, id) : [],
    venv: venvIn([run.folder, run.project.folder, ""].map((folder) => join(worktree, folder))),
  };
}

/** A command that an approval takes out of the sandbox must not find a program of the agent's under a system's name. */
export async function shellPath(
  engine: Engine,
  run: Run,
  seat: Seat,
  hasLeftSandbox: boolean,
): Promise<Ticket["path"]> {
  const { worktree, temp, venv } = placeOf(engine, run, seat);
  const reviewed = run.claims.find(({ id }) => id === seat.review);
  const base = reviewed ? startOf(run, reviewed) : (seat.from ?? run.base);
  const bin = engine.home.shell(run.id, seat.id, "bin");
  writeSeatCommands(bin, { worktree, temp, base, project: run.project }, RUNTIMES[seat.runtime].commands ?? {});
  if (!venv) return { before: [], after: [bin] };
  if (hasLeftSandbox) return { before: [], after: [bin, join(venv, "bin")] };
  // By the relative one, a throw-away checkout has its own environment, and so its own code.
  return { before: [join(basename(venv), "bin"), join(venv, "bin")], after: [bin] };
}

function takenBy(home: Home, runId: string, seat: string): string[] {
  return entriesOf(home.shell(runId, seat, "tmp")).map((path) => basename(path));
}

/** Before an allowed call runs. */
export function takeTmp({ home }: Engine, run: Run, seat: Seat, { takenInTmp = [] }: CallAccess): void {
  if (run.sandbox.kind === "bubblewrap") releaseNames(home.temp(run.id, seat.id), takenInTmp);
  else
    for (const name of takenInTmp) {
      mkdirSync(home.shell(run.id, seat.id, "tmp"), { recursive: true });
      writeFileSync(home.shell(run.id, seat.id, "tmp", name), "");
    }
}

/** Removes what the seat made in the real /tmp, which only happens on macOS, so that the next seat can have those names. */
export async function releaseTmp(home: Home, runId: string, seat: string): Promise<void> {
  for (const name of takenBy(home, runId, seat)) await removeTree(`/tmp/${name}`);
  await removeTree(home.shell(runId, seat, "tmp"));
}

/** Where a file tool, which runs outside the sandbox, finds what the seat's commands have at this path. */
export function pathForTool(place: Place, { takenInTmp = [] }: CallAccess, path: string): string {
  const absolute = absoluteOf(path, place);
  const inside = real(absolute, { ...realPlace(place), tmpNames: takenInTmp });
  return inside === real(absolute) ? path : inside;
}
