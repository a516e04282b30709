// Launching the entries whose turn has come, and recording how that went.
import { setTimeout as delay } from "node:timers/promises";
import { describeError, Problem } from "../../core/errors";
import { now } from "../../core/model/items";
import type { Entry } from "../../core/model/queue";
import { isMerged } from "../../core/workflow/publishing";
import { findEntry, putEntry, waitingEntries } from "../../store/entries";
import { runOfCommand } from "../../store/events";
import { rootOf } from "../../workspace/repository";
import { fetchTarget } from "../delivery/remote-target";
import { type Engine, exclusively } from "../engine";
import { stopRun } from "../runs/ending";
import { launch } from "../runs/launch";
import { hasLostBranch } from "./base";
import { readCaps } from "./caps";
import { faultOfRow, noteOnRow } from "./rows";
import { lineOf, placesTaken, runOfEntry } from "./standing";

/** Runs start in their order, but one whose launch takes longer than this holds up no other. */
const IN_ORDER_MS = 5000;
/** A launch that may yet work is tried again, less and less often. With an unknown fault, that ends after `patience`. */
const FAULT_MS = { soonest: 5000, latest: 60_000, patience: 120_000 };

export function launchDue(engine: Engine, signal?: AbortSignal): Promise<void> {
  return exclusively(engine, "queue", async () => {
    while (!signal?.aborted && placesTaken(engine).length < readCaps(engine).runs) {
      const next = lineOf(engine).find(({ held }) => !held)?.entry;
      if (!next) return;
      engine.launching.set(next.id, next);
      const launching = launchEntry(engine, next).finally(() => engine.launching.delete(next.id));
      await Promise.race([launching.then(() => engine.events.emit("queue")), delay(IN_ORDER_MS, null, { ref: false })]);
    }
  });
}

/** For a server that was killed between a launch and its record. */
export async function settleLaunches(engine: Engine): Promise<void> {
  for (const entry of waitingEntries(engine.store)) {
    const run = runOfCommand(engine.store, entry.command);
    if (run) await record(engine, entry, { run, fault: null });
  }
}

async function launchEntry(engine: Engine, entry: Entry): Promise<void> {
  const { input, batch, command } = entry;
  let run: string;
  try {
    const wrong = await faultOfRow(entry);
    if (wrong)
      return void (await record(engine, entry, { refusal: { text: describeError(wrong), at: now() }, fault: null }));
    run = await launch(engine, { ...input, base: await baseOf(engine, entry), batch, queued: true }, command);
  } catch (error) {
    return void (await record(engine, entry, afterFailure(entry, error)));
  }
  // Its batch was stopped meanwhile.
  if (!(await record(engine, entry, { run, fault: null }))) await stopRun(engine, { runId: run });
}

/** Work that was merged on the forge is not in the owner's checkout yet. */
async function baseOf(engine: Engine, { input, after }: Entry): Promise<string | undefined> {
  if (await hasLostBranch(input))
    throw new Problem(
      `The branch ${input.base?.replace("refs/heads/", "")}, on which it was queued, is gone.`,
      "Queue it again, and it starts from the branch that is checked out then.",
    );
  const first = after ? runOfEntry(engine, after) : undefined;
  const buildsOnMerge =
    first &&
    isMerged(first) &&
    input.base === `refs/heads/${first.target}` &&
    first.repo === (await rootOf(input.repo));
  return (buildsOnMerge && (await fetchTarget(first))) || input.base;
}

/** A full disk and a forge's outage are waited out. A batch waits on any fault, which would otherwise fail row after row. */
export function afterFailure(entry: Entry, error: unknown, at = Date.now()): Pick<Entry, "fault" | "refusal"> {
  const [text, since] = [describeError(error), entry.fault?.since ?? new Date(at).toISOString()];
  const lasted = at - Date.parse(since);
  const passes = error instanceof Problem && (error.kind === "no-room" || error.kind === "unavailable");
  const isFinal = !passes && (lasted > FAULT_MS.patience || (error instanceof Problem && !entry.batch));
  const pause = Math.min(Math.max(FAULT_MS.soonest, lasted / 4), FAULT_MS.latest);
  const fault = { text, since, again: new Date(at + pause).toISOString() };
  return { fault, refusal: isFinal ? { text, at: new Date(at).toISOString() } : null };
}

/** False if the entry is no longer there. */
function record(engine: Engine, { id }: Entry, result: Partial<Entry>): Promise<boolean> {
  const { store } = engine;
  return store.transact(() => {
    const latest = findEntry(store, id);
    if (!latest) return false;
    const entry = { ...latest, ...result };
    const { fault, refusal } = entry;
    putEntry(store, entry);
    noteOnRow(engine, entry, {
      refusal: refusal?.text ?? null,
      fault: fault ? { text: fault.text, since: fault.since, lasts: refusal !== null } : undefined,
    });
    return true;
  }, true);
}
