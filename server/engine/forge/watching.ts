// When Muster looks at pull requests: at start-up, when a run has come to rest, and on a timer.

import { setTimeout as delay } from "node:timers/promises";
import { Semaphore } from "async-mutex";
import { Problem } from "../../core/errors";
import { awaitsPullRequest, isPushDue, isWatched, needsServerForForge } from "../../core/workflow/publishing";
import { runsOnForges } from "../../store/pull-requests";
import { type Engine, findRun } from "../engine";
import { lookAt } from "./looking";

/** Twice a minute, so that a slow look still leaves one in each. */
const DEFAULT_SECONDS = 30;
/** A fault that needs the owner is tried at every tenth look, since trying may prompt for a key or run a hook. */
const LOOKS_SKIPPED = 10;
/** Forges limit how many requests come at once. */
const AT_ONCE = 4;
/** A server that exits lets a look finish for this long. What it cuts short is done at the next start. */
const GRACE_MS = 5000;

export type ForgeWatch = { isNeeded(): boolean; stop(): Promise<void> };

export function forgeInterval(): number {
  const seconds = Number(process.env.MUSTER_FORGE_SECONDS || DEFAULT_SECONDS);
  if (seconds > 0 && seconds <= 86_400) return seconds * 1000;
  throw new Problem("MUSTER_FORGE_SECONDS is not a number of seconds.", "Give one between 0 and 86400, or unset it.");
}

export function watchForges(engine: Engine, everyMs: number): ForgeWatch {
  const watched = new Map<string, { needsServer: boolean; needsOwner: boolean }>();
  const looks = new Map<string, { done: Promise<unknown>; isStale: boolean }>();
  const turns = new Semaphore(AT_ONCE);
  let [ticks, stopped] = [0, false];

  function track(runId: string): boolean {
    const run = findRun(engine, runId);
    watched.delete(runId);
    engine.opening[run && awaitsPullRequest(run) ? "add" : "delete"](runId);
    if (!run || !(isWatched(run) || isPushDue(run))) return false;
    watched.set(runId, { needsServer: needsServerForForge(run), needsOwner: run.publishing?.fault?.passes === false });
    return run.closed;
  }

  function look(runId: string): void {
    if (stopped || looks.has(runId)) return;
    const done = turns
      .runExclusive(async () => (stopped ? null : lookAt(engine, runId)))
      .catch(console.error)
      .finally(() => {
        const isStale = looks.get(runId)?.isStale;
        looks.delete(runId);
        if (isStale) look(runId);
      });
    looks.set(runId, { done, isStale: false });
  }

  engine.events.on("event", ({ runId, type }) => {
    const isAtRest = track(runId);
    // A look's own events start no other.
    if (!isAtRest || type.startsWith("forge.") || type === "run.published") return;
    const underWay = looks.get(runId);
    if (underWay) underWay.isStale = true;
    else look(runId);
  });
  for (const runId of runsOnForges(engine.store)) track(runId);
  for (const runId of watched.keys()) look(runId);
  const timer = setInterval(() => {
    ticks++;
    for (const [runId, { needsOwner }] of watched) if (!needsOwner || ticks % LOOKS_SKIPPED === 0) look(runId);
  }, everyMs);

  return {
    isNeeded: () => [...watched.values()].some(({ needsServer }) => needsServer),
    async stop() {
      stopped = true;
      clearInterval(timer);
      await Promise.race([
        Promise.all([...looks.values()].map(({ done }) => done)),
        delay(GRACE_MS, null, { ref: false }),
      ]);
    },
  };
}
