// What each run takes on the disk, and freeing it. Muster removes only folders that it made in this state folder.

import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { setImmediate } from "node:timers/promises";
import type { Listing } from "../../core/api/summary";
import type { DiskUse } from "../../core/api/views";
import { Problem } from "../../core/errors";
import type { RunEvent } from "../../core/model/event";
import { type Counted, recordedUse, recordUse, seatIdsOf } from "../../store/disk-use";
import { bytesIn, bytesInEach } from "../../system/disk";
import { processesIn } from "../../system/process-tree";
import { removeTree } from "../../system/remove";
import { removeWorktreesIn } from "../../workspace/worktrees";
import { keepConversations } from "../conversation/copy";
import { stopPreview } from "../delivery/preview";
import { type Engine, exclusively, runOf } from "../engine";
import { isUnsavable, removeSeatFiles } from "../seats/ending";
import { releaseObjects } from "./holding";
import { listManyRuns } from "./lists";

/** Counting a few worktrees takes seconds, so the figure of a run that is going serves this long, or until its state changes. */
const FRESH_MS = 60_000;
/** The runs that are looked at, and counted if need be, in one go. */
const BATCH = 200;

/** Of the runs with these ids, or of all. The figure of a run that is over is recorded, and holds until its state changes. */
export function diskUse(engine: Engine, ids?: string[]): Promise<DiskUse> {
  return exclusively(engine, "disk", async () => {
    const runs = await listManyRuns(engine, { ids });
    const use: DiskUse = {};
    for (let from = 0; from < runs.length; from += BATCH) {
      if (from > 0) await setImmediate();
      for (const [id, { work, kept }] of await countsOf(engine, runs.slice(from, from + BATCH)))
        use[id] = { work, kept };
    }
    return use;
  });
}

/** Counts each run as it closes, so that no list has to. Gives the function that stops it. */
export function recordDiskUse(engine: Engine): () => void {
  function onEvent({ type, runId }: RunEvent): void {
    // A count that fails, as when the server stops, is made when it is next asked for.
    if (type === "run.closed") diskUse(engine, [runId]).catch(() => {});
  }
  engine.events.on("event", onEvent);
  return () => engine.events.off("event", onEvent);
}

async function countsOf(engine: Engine, runs: Listing[]): Promise<Map<string, Counted>> {
  const { home, store, sizes } = engine;
  const counts = new Map<string, Counted>();
  const due: { id: string; state: string; closed: boolean; folders: string[] }[] = [];
  for (const { summary, closed } of runs) {
    const { id, endedAt, archived, status } = summary;
    const worktrees = closed ? null : engine.active.get(id)?.seats.filter(({ commit }) => commit).length;
    const state = JSON.stringify([closed, endedAt, archived, status, existsSync(home.work(id)), worktrees]);
    const recent = sizes.get(id);
    const known = closed ? recordedUse(store, id) : recent && Date.now() - recent.at < FRESH_MS ? recent : null;
    if (known?.state === state) counts.set(id, known);
    else due.push({ id, state, closed, folders: [home.report(id), conversationsOf(home, id), home.kept(id)] });
  }
  const keptIn = await bytesInEach(due.flatMap(({ folders }) => folders));
  const final = new Map<string, Counted>();
  for (const { id, state, closed, folders } of due) {
    const temps = seatIdsOf(store, id).flatMap((seat) => [home.temp(id, seat), `${home.temp(id, seat)}.tmp`]);
    const kept = folders.reduce((sum, folder) => sum + (keptIn.get(folder) ?? 0), 0);
    // Worktrees of different runs share files, which one count for all would give to the first.
    const count = { state, kept, work: await bytesIn([home.work(id), ...temps]) };
    counts.set(id, count);
    sizes.delete(id);
    if (closed) final.set(id, count);
    else sizes.set(id, { ...count, at: Date.now() });
  }
  // On a full disk the owner needs the figures most, and they cannot be written.
  if (final.size > 0) await recordUse(store, final).catch(() => {});
  return counts;
}

function conversationsOf(home: Engine["home"], runId: string): string {
  return dirname(home.seatState(runId, "any"));
}

/** Removes an ended run's worktrees, after saving whatever its branch does not hold. */
export function freeDisk(engine: Engine, runId: string): Promise<void> {
  return exclusively(engine, runId, async () => {
    const run = runOf(engine, runId);
    if (!run.endedAt) return;
    const work = engine.home.work(run.id);
    const hasRepo = existsSync(join(run.repo, ".git"));
    if (!hasRepo && existsSync(work))
      throw new Problem(
        `The repository is no longer at ${run.repo}, so Muster cannot save the run's work.`,
        `Put it back, or delete ${work} yourself, and archive the run.`,
        "conflict",
      );
    await stopPreview(engine, run.id);
    const [pid] = await processesIn(work);
    if (pid)
      throw new Problem(
        `The process ${pid} is still in a worktree of this run.`,
        "End it, or leave that folder, and archive the run.",
        "conflict",
      );
    for (const seat of run.seats) {
      if (!(await isUnsavable(engine, run, seat))) continue;
      throw new Problem(
        `git no longer knows the worktree ${engine.home.worktree(run.id, seat.id)}, so Muster cannot save its work.`,
        "Copy what you need from that folder, delete it, and archive the run.",
        "conflict",
      );
    }
    for (const seat of hasRepo ? run.seats : []) await removeSeatFiles(engine, run, seat);
    if (hasRepo) await removeWorktreesIn(run.repo, engine.home.checkout(run.id, ""));
    if (hasRepo) await releaseObjects(engine, run);
    await keepConversations(engine, run.id);
    await removeTree(work);
    if (run.private) await removeTree(conversationsOf(engine.home, run.id));
  });
}
