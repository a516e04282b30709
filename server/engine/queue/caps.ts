// The machine's caps, and holding agents and started runs to them. `holdsOf` keeps the queue's entries to them.
import { availableParallelism } from "node:os";
import { setTimeout as delay } from "node:timers/promises";
import { type Caps, dayOf, defaultCaps } from "../../core/model/caps";
import type { Change } from "../../core/model/change";
import { byId, now } from "../../core/model/items";
import type { Run } from "../../core/model/run";
import { isOverCost } from "../../core/queue/holds";
import { holdsPlace, lacksPlace } from "../../core/queue/places";
import { plural } from "../../core/text";
import { formatAmount, isCapped } from "../../core/workflow/budget";
import { spentOn } from "../../store/spending";
import { missingRepository } from "../../workspace/repository";
import { commit, type Engine, runOf, type SeatTarget } from "../engine";
import { resumed } from "../runs/pausing";
import { readSettings, writeSettings } from "../settings";

/** How often an agent that waits for a place looks again. */
const LOOK_MS = 200;

export function readCaps(engine: Engine): Caps {
  return { ...defaultCaps(availableParallelism()), ...readSettings(engine).caps };
}

export async function setCaps(engine: Engine, caps: Partial<Caps>): Promise<void> {
  await writeSettings(engine, { caps: { ...readSettings(engine).caps, ...caps } });
  engine.slots.cap = readCaps(engine).checks;
  engine.events.emit("queue");
}

export function spentToday({ store }: Engine): number {
  return spentOn(store, dayOf(now()));
}

/** A run whose repository has gone can do nothing until the owner puts it back, so it takes no place and stands in no line. */
export function runsInPlay({ active }: Engine): Run[] {
  return [...active.values()].filter(({ repo }) => !missingRepository(repo));
}

/** A run that has not asked again for this long no longer wants its place. */
const RETURN_MS = 90_000;

/** In order. Their places are kept from the queue, since finishing a pull request comes before starting a goal. */
export function returningRuns({ returning, active }: Engine): string[] {
  for (const [id, at] of returning)
    if (Date.now() - at > RETURN_MS || active.get(id)?.closed === false) returning.delete(id);
  return [...returning.keys()];
}

/** Whether an ended run may go back to work by itself. If not, it is put in line. */
export function mayReturn(engine: Engine, runId: string): boolean {
  const caps = readCaps(engine);
  engine.returning.set(runId, Date.now());
  const taken = runsInPlay(engine).filter(holdsPlace).length + engine.launching.size;
  return taken + returningRuns(engine).indexOf(runId) < caps.runs && !isOverCost(caps, spentToday(engine));
}

/** Waits while the seat may not start its program or a turn. If it had to wait, what it was about to do may be over. */
export async function waitForPlace(
  engine: Engine,
  target: SeatTarget,
  signal: AbortSignal,
): Promise<"waited" | "free"> {
  const mustWait = (run: Run): boolean =>
    lacksPlace(runsInPlay(engine), run, byId(run.seats, target.seat, "seat"), readCaps(engine).agents);
  if (!mustWait(runOf(engine, target.runId))) return "free";
  await commit(engine, { runId: target.runId }, (run) => {
    const seat = byId(run.seats, target.seat, "seat");
    if (seat.awaitsPlace || !mustWait(run)) return null;
    const text = `${seat.id} waits for a place: the machine's cap is ${plural(readCaps(engine).agents, "agent")} at work`;
    return { event: { type: "seat.waiting", seat: seat.id, text }, put: { seats: [{ ...seat, awaitsPlace: true }] } };
  });
  while (mustWait(runOf(engine, target.runId))) await delay(LOOK_MS, undefined, { signal });
  return "waited";
}

/** Pauses the queue's runs once the day's money is spent, and resumes them when there is more. */
export async function keepToCost(engine: Engine): Promise<void> {
  const caps = readCaps(engine);
  const spent = isOverCost(caps, spentToday(engine)) ? caps.cost : null;
  for (const run of [...engine.active.values()])
    if (costChange(run, spent)) await commit(engine, { runId: run.id }, (latest) => costChange(latest, spent));
}

/** `spent` is the cap, if it is reached. A run that the owner has resumed since is left alone for the day. */
export function costChange(run: Run, spent: number | null): Change | null {
  if (run.endedAt || !run.queued) return null;
  if (spent === null) {
    if (!isCapped(run)) return null;
    const { facts, put } = resumed(run);
    const text = "The run goes on, since the day's cap on cost has room again";
    return { event: { type: "run.resumed", text }, facts: { ...facts, cappedAt: null }, put };
  }
  const isFree = run.rehearsal !== null || run.seats.every(({ subscription }) => subscription);
  if (isFree || (run.cappedAt && dayOf(run.cappedAt) === dayOf(now())) || !holdsPlace(run)) return null;
  const [at, text] = [now(), `The run is paused, since today's ${formatAmount("cost", spent)} are spent`];
  return { event: { type: "run.paused", text }, facts: { pausedAt: at, cappedAt: at } };
}
