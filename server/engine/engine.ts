// The engine's state, and the one way in which a run changes: decide, write with an event, then publish.

import { EventEmitter, on } from "node:events";
import { Mutex, type Semaphore } from "async-mutex";
import type { DiskUse, Fault, Preview } from "../core/api/views";
import { Problem } from "../core/errors";
import { applyChange, type Change, type RunEvent } from "../core/model/change";
import type { Run } from "../core/model/run";
import type { Store } from "../store/database";
import { runOfCommand } from "../store/events";
import { loadRuns, saveChange } from "../store/runs";
import type { Home } from "../system/home";
import type { Workers } from "../workers/settings";
import { createSlots } from "../workspace/checks/slots";

export type Engine = {
  home: Home;
  store: Store;
  /** The owner's token, from which seats' tokens are derived. */
  secret: string;
  /** Null if checks run on this machine. */
  workers: Workers | null;
  runs: Map<string, Run>;
  events: EventEmitter<{ event: [RunEvent]; grants: [] }>;
  writing: Mutex;
  locks: Map<string, Mutex>;
  /** The checks of all runs share them. */
  slots: Semaphore;
  previews: Map<string, { view: Preview; stop(): Promise<unknown> }>;
  /** Steps that keep failing. */
  faults: Map<string, Fault>;
  rates: Map<string, { since: number; count: number }>;
  sizes: Map<string, DiskUse[string] & { state: string; at: number }>;
};

/** A run, and the id of the command that is changing it, if that may be sent twice. */
export type Target = { runId: string; command?: string | undefined };

export type SeatTarget = Target & { seat: string };

export function createEngine(home: Home, store: Store, secret: string, workers: Workers | null = null): Engine {
  const runs = new Map(loadRuns(store).map((run) => [run.id, run]));
  const events: Engine["events"] = new EventEmitter();
  return {
    home,
    store,
    secret,
    workers,
    runs,
    events: events.setMaxListeners(0),
    writing: new Mutex(),
    locks: new Map(),
    slots: createSlots(),
    previews: new Map(),
    faults: new Map(),
    rates: new Map(),
    sizes: new Map(),
  };
}

export function runOf(engine: Engine, runId: string): Run {
  const run = engine.runs.get(runId);
  if (run) return run;
  throw new Problem(`There is no run "${runId}".`, "Choose one from the list of runs.", "not-found");
}

/** `decide` sees the latest state, and gives null to change nothing. A command that was carried out before is skipped. */
export function commit(engine: Engine, target: Target, decide: (run: Run) => Change | null): Promise<Run> {
  return engine.writing.runExclusive(async () => {
    const run = runOf(engine, target.runId);
    const change = isDone(engine, target) ? null : decide(run);
    return change ? record(engine, run, change, target.command) : run;
  });
}

/** Call it only while holding `engine.writing`. */
export async function record(engine: Engine, before: Run, change: Change, command: string | undefined): Promise<Run> {
  const run = applyChange(before, change);
  const event = await saveChange(engine.store, run, change, command ?? null);
  engine.runs.set(run.id, run);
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
  return lock.runExclusive(work);
}
