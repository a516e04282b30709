// What a seat's shell keeps from one command to the next: its PATH, its namespaces and its files in /tmp.

import { mkdirSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import type { CallAccess } from "../../core/model/call";
import type { Run, Seat } from "../../core/model/run";
import { diffBaseOf } from "../../core/proof/claim-state";
import { absoluteOf, type Place, realPath, realPlace } from "../../policy/place";
import { RUNTIMES } from "../../runtimes/runtimes";
import { markOf } from "../../system/process-tree";
import { placeOf, processTreeOf } from "../../workspace/run-place";
import { confine } from "../../workspace/sandbox/confine";
import type { Namespaces } from "../../workspace/sandbox/namespaces";
import { seatNamespaces } from "../../workspace/sandbox/namespaces";
import { releaseNames } from "../../workspace/sandbox/private-tmp";
import type { Ticket } from "../../workspace/sandbox/ticket";
import { writeSeatCommands } from "../../workspace/seat-commands";
import type { Engine } from "../engine";
import { exclusively } from "../engine";

/** Gives the program and arguments that run an allowed shell call, once. */
export function confineCall(
  engine: Engine,
  run: Run,
  seat: Seat,
  call: { command: string; access: CallAccess; seconds: number },
): Promise<string[]> {
  const shell = {
    path: shellPath(engine, run, seat, run.sandbox.kind !== null && call.access.unconfined),
    shown: RUNTIMES[seat.runtime].shown,
    isRehearsal: run.rehearsal !== null,
    namespaces: () => namespacesOf(engine, run, seat.id),
  };
  return confine(engine.home, run, { ...call, seat, shell });
}

function namespacesOf(engine: Engine, run: Run, seat: string): Promise<Namespaces | null> {
  const marks = { ...markOf(processTreeOf(engine.home, run)), ...markOf(processTreeOf(engine.home, run, seat)) };
  const [file, tree] = [
    engine.home.shell(run.id, seat, "namespaces.json"),
    processTreeOf(engine.home, run, `/shell/${seat}`),
  ];
  return exclusively(engine, tree.id, () =>
    seatNamespaces(file, tree, marks, run.project.policy.sandbox.network !== true),
  );
}

/** A command that an approval takes out of the sandbox must not find a program of the agent's under a system's name. */
function shellPath(engine: Engine, run: Run, seat: Seat, hasLeftSandbox: boolean): Ticket["path"] {
  const { worktree, temp, venv } = placeOf(engine.home, run, seat);
  const reviewed = run.claims.find(({ id }) => id === seat.review);
  const base = reviewed ? diffBaseOf(run, reviewed) : (seat.from ?? run.base);
  const bin = engine.home.shell(run.id, seat.id, "bin");
  writeSeatCommands(bin, { worktree, temp, base, project: run.project }, RUNTIMES[seat.runtime].commands ?? {});
  if (!venv) return { before: [], after: [bin] };
  if (hasLeftSandbox) return { before: [], after: [bin, join(venv, "bin")] };
  // By the relative one, a throw-away checkout has its own environment, and so its own code.
  return { before: [join(basename(venv), "bin"), join(venv, "bin")], after: [bin] };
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

/** Where a file tool, which runs outside the sandbox, finds what the seat's commands have at this path. */
export function pathForTool(place: Place, { takenInTmp = [] }: CallAccess, path: string): string {
  const absolute = absoluteOf(path, place);
  const inside = realPath(absolute, { ...realPlace(place), tmpNames: takenInTmp });
  return inside === realPath(absolute) ? path : inside;
}
