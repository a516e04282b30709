// What each run takes on the disk, and freeing it. Muster removes only folders that it made in this state folder.

import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import type { DiskUse } from "../../core/api/views";
import { Problem } from "../../core/errors";
import type { Run } from "../../core/model/run";
import { bytesIn } from "../../system/disk";
import { processesIn } from "../../system/process-tree";
import { removeTree } from "../../system/remove";
import { stopPreview } from "../delivery/preview";
import { type Engine, exclusively, runOf } from "../engine";
import { isUnsavable, removeSeatFiles } from "../seats/ending";
import { releaseObjects } from "./holding";

/** Counting a few worktrees takes seconds, so a figure serves this long, or until its run has changed its state. */
const FRESH_MS = 60_000;

export function diskUse(engine: Engine): Promise<DiskUse> {
  return exclusively(engine, "disk", async () => {
    const use: DiskUse = {};
    for (const run of engine.runs.values()) {
      const state = JSON.stringify([
        run.closed,
        existsSync(engine.home.work(run.id)),
        run.seats.filter(({ commit }) => commit).length,
      ]);
      const known = engine.sizes.get(run.id);
      const isFresh = known?.state === state && (run.closed || Date.now() - known.at < FRESH_MS);
      const size = known && isFresh ? known : { state, at: Date.now(), ...(await measure(engine, run)) };
      engine.sizes.set(run.id, size);
      use[run.id] = { work: size.work, kept: size.kept };
    }
    return use;
  });
}

async function measure({ home }: Engine, run: Run): Promise<DiskUse[string]> {
  const temps = run.seats.flatMap(({ id }) => [home.temp(run.id, id), `${home.temp(run.id, id)}.tmp`]);
  return {
    work: await bytesIn([home.work(run.id), ...temps]),
    kept: await bytesIn([home.report(run.id), conversationsOf(home, run), home.kept(run.id)]),
  };
}

function conversationsOf(home: Engine["home"], run: Run): string {
  return dirname(home.seatState(run.id, "any"));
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
    if (hasRepo) await releaseObjects(engine, run);
    await removeTree(work);
    if (run.private) await removeTree(conversationsOf(engine.home, run));
  });
}
