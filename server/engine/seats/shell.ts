// What a seat's shell keeps from one command to the next: its PATH and its files in /tmp. And confining one command.

import { mkdirSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import type { CallAccess } from "../../core/model/call";
import type { Run, Seat } from "../../core/model/run";
import { diffBaseOf } from "../../core/proof/claim-state";
import { absoluteOf, type Place, realPath, realPlace } from "../../policy/place";
import { RUNTIMES } from "../../runtimes/runtimes";
import { serveParts } from "../../workspace/parts/serve";
import { placeOf } from "../../workspace/run-place";
import { confinement } from "../../workspace/sandbox/confine";
import { makeEntries, removeUnused } from "../../workspace/sandbox/entries";
import { releaseNames } from "../../workspace/sandbox/private-tmp";
import { leaveNews } from "../../workspace/sandbox/records";
import type { Ticket } from "../../workspace/sandbox/ticket";
import { writeSeatCommands } from "../../workspace/seat-commands";
import { admitFor } from "../calls/connections";
import type { Engine } from "../engine";

/** A part that its command has just left to the background gets this long to start. */
const GRACE_MS = 3000;
const WATCH_MS = 500;

/** Gives the program and arguments that run an allowed shell call, once. */
export async function confineCall(
  engine: Engine,
  run: Run,
  seat: Seat,
  call: { id: string; command: string; access: CallAccess; onlyReads: boolean; seconds: number },
): Promise<string[]> {
  const { home } = engine;
  const { access, seconds } = call;
  const admit = async (host: string): Promise<string | null> => {
    const refusal = await admitFor(engine, { runId: run.id, seat: seat.id })(host);
    // Few programs print what a proxy answers.
    if (refusal) leaveNews(home.shell(run.id, seat.id, "commands"), refusal.trim());
    return refusal && `Muster refused the connection to ${host}.\n`;
  };
  const path = shellPath(engine, run, seat, run.sandbox.kind !== null && access.unconfined);
  const parts = run.sandbox.kind && access.parts ? await serveParts({ home, run, seat, access, admit }) : null;
  const made = run.sandbox.kind ? makeEntries(access.write) : [];
  const shell = {
    path,
    shown: RUNTIMES[seat.runtime].shown,
    isRehearsal: run.rehearsal !== null,
    prelude: parts?.prelude ?? "",
  };
  const { argv, gateway, isOver } = await confinement(home, run, {
    ...call,
    seat,
    shell,
    admit,
    readable: parts ? [parts.folder] : [],
  });
  const closeHosts = access.hosts && (await gateway?.open(access.hosts));
  if (!parts && !closeHosts && made.length === 0) return argv;
  const key = `${run.id}/${call.id}`;
  const deadline = Date.now() + (seconds + 60) * 1000;
  // An agent's program may report a result while the command goes on in the background, or report none.
  const closeIfOver = (): void => {
    if (!isOver() && Date.now() < deadline) return;
    clearInterval(watching);
    engine.opened.delete(key);
    closeHosts?.();
    removeUnused(made);
    setTimeout(() => parts?.close(), GRACE_MS).unref();
  };
  const watching = setInterval(closeIfOver, WATCH_MS).unref();
  engine.opened.set(key, closeIfOver);
  return argv;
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
