// The engine's state, and the one way in which a run changes: decide, write with an event, then publish.

import { EventEmitter, on } from "node:events";
import { Mutex } from "async-mutex";
import type { DiskUse, Fault, Preview } from "../core/api/views";
import { Problem } from "../core/errors";
import { applyChange, type Change } from "../core/model/change";
import type { RunEvent } from "../core/model/event";
import type { Entry } from "../core/model/queue";
import type { Run } from "../core/model/run";
import { withEnding } from "../core/proof/outcome";
import { withClock } from "../core/queue/clock";
import { isActive } from "../core/workflow/next-steps";
import type { Store } from "../store/database";
import { runOfCommand } from "../store/events";
import { loadActiveRuns, loadRun, saveChange } from "../store/runs";
import type { Home } from "../system/home";
import type { Workers } from "../workers/settings";
import { createSlots, type Slots } from "../workspace/checks/slots";

/** More than the pages of a few browsers ask for at once. */
const CACHED_RUNS = 50;

export type Engine = {
  home: Home;
  store: Store;
  /** The owner's token, from which seats' tokens are derived. */
  secret: string;
  /** Null if checks run on this machine. */
  workers: Workers | null;
  /** The runs that Muster has work to do for. `findRun` loads any other when it is asked for. */
  active: Map<string, Run>;
  /** The other runs that were asked for last, the latest at the end. */
  cached: Map<string, Run>;
  events: EventEmitter<{ event: [RunEvent]; grants: []; queue: []; devices: [] }>;
  writing: Mutex;
  locks: Map<string, Mutex>;
  /** The checks of all runs share them. */
  slots: Slots;
  /** The entries of the queue that are being launched, by their ids. */
  launching: Map<string, Entry>;
  /** The ended runs that wait for a place to answer their pull request, in order, with when each last asked. */
  returning: Map<string, number>;
  /** The runs whose first pull request Muster has yet to open. */
  opening: Set<string>;
  previews: Map<string, { view: Preview; stop(): Promise<unknown> }>;
  /** For each running command that was given more than its sandbox, by run and call: what takes that back. */
  opened: Map<string, () => void>;
  /** Steps that keep failing. */
  faults: Map<string, Fault>;
  rates: Map<string, { since: number; count: number }>;
  /** What the runs that are going take on the disk. */
  sizes: Map<string, DiskUse[string] & { state: string; at: number }>;
};

/** A run, the id of the command that is changing it, if that may be sent twice, and the name of the device that sent it. */
export type Target = { runId: string; command?: string | undefined; device?: string | undefined };

export type SeatTarget = Target & { seat: string };

export function createEngine(home: Home, store: Store, secret: string, workers: Workers | null = null): Engine {
  const active = new Map(loadActiveRuns(store).map((run) => [run.id, run]));
  const events: Engine["events"] = new EventEmitter();
  return {
    home,
    store,
    secret,
    workers,
    active,
    cached: new Map(),
    events: events.setMaxListeners(0),
    writing: new Mutex(),
    locks: new Map(),
    slots: createSlots(),
    launching: new Map(),
    returning: new Map(),
    opening: new Set(),
    previews: new Map(),
    opened: new Map(),
    faults: new Map(),
    rates: new Map(),
    sizes: new Map(),
  };
}

export function findRun(engine: Engine, runId: string): Run | undefined {
  const active = engine.active.get(runId);
  if (active) return active;
  const run = engine.cached.get(runId) ?? loadRun(engine.store, runId) ?? undefined;
  if (run) keepInMemory(engine, run);
  return run;
}

function keepInMemory({ active, cached }: Engine, run: Run): void {
  cached.delete(run.id);
  if (isActive(run)) return void active.set(run.id, run);
  active.delete(run.id);
  cached.set(run.id, run);
  for (const id of [...cached.keys()].slice(0, -CACHED_RUNS)) cached.delete(id);
}

export function runOf(engine: Engine, runId: string): Run {
  const run = findRun(engine, runId);
  if (run) return run;
  throw new Problem(`There is no run "${runId}".`, "Choose one from the list of runs.", "not-found");
}

/** `decide` sees the latest state, and gives null to change nothing. A command that was carried out before is skipped. */
export function commit(engine: Engine, target: Target, decide: (run: Run) => Change | null): Promise<Run> {
  return engine.writing.runExclusive(async () => {
    const run = runOf(engine, target.runId);
    const change = isDone(engine, target) ? null : decide(run);
    return change ? record(engine, run, fromDevice(change, target.device), target.command) : run;
  });
}

function fromDevice(change: Change, device: string | undefined): Change {
  return device
    ? { ...change, event: { ...change.event, device, text: `${change.event.text} (from ${device})` } }
    : change;
}

/** Call it only while holding `engine.writing`. */
export async function record(engine: Engine, before: Run, decided: Change, command: string | undefined): Promise<Run> {
  const change = withEnding(before, withClock(before, decided));
  const run = applyChange(before, change);
  const event = await saveChange(engine.store, run, change, command ?? null);
  keepInMemory(engine, run);
  engine.events.emit("event", event);
  return run;
}

export function isDone(engine: Engine, { command }: Target): boolean {
  return command !== undefined && runOfCommand(engine.store, command) !== undefined;
}

/** Resolves with the first thing that `look` finds in the run, now or after a change. */
export async function until<Found>(
  engine: Engine,
  runId: string,
  look: (run: Run) => Found | false | undefined,
  signal?: AbortSignal,
): Promise<Found> {
  const changes = on(engine.events, "event", { signal });
  try {
    for (;;) {
      const found = look(runOf(engine, runId));
      if (found) return found;
      await changes.next();
    }
  } finally {
    await changes.return?.();
  }
}

/** For work on git or on files that must not overlap other work under the same key. */
export function exclusively<Result>(engine: Engine, key: string, work: () => Promise<Result>): Promise<Result> {
  const lock = engine.locks.get(key) ?? new Mutex();
  engine.locks.set(key, lock);
  return lock.runExclusive(work).finally(() => {
    if (!lock.isLocked() && engine.locks.get(key) === lock) engine.locks.delete(key);
  });
}
