// What each run takes on the disk, and freeing it. Muster removes only folders that it made in this state folder.

import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import type { DiskUse } from "../../core/api/views";
import { Problem } from "../../core/errors";
import { bytesIn } from "../../system/disk";
import { processesIn } from "../../system/process-tree";
import { removeTree } from "../../system/remove";
import { keepConversations } from "../conversation/copy";
import { stopPreview } from "../delivery/preview";
import { type Engine, exclusively, findRun, runOf } from "../engine";
import { isUnsavable, removeSeatFiles } from "../seats/ending";
import { releaseObjects } from "./holding";
import { listRuns } from "./lists";

/** Counting a few worktrees takes seconds, so a figure serves this long, or until its run has changed its state. */
const FRESH_MS = 60_000;

/** Of the runs with these ids, or of all. */
export function diskUse(engine: Engine, ids?: string[]): Promise<DiskUse> {
  return exclusively(engine, "disk", async () => {
    const use: DiskUse = {};
    for (const { summary, closed } of listRuns(engine, { ids })) {
      const { id } = summary;
      const worktrees = engine.active.get(id)?.seats.filter(({ commit }) => commit).length;
      const state = JSON.stringify([closed, summary.endedAt, existsSync(engine.home.work(id)), worktrees]);
      const known = engine.sizes.get(id);
      const isFresh = known?.state === state && (closed || Date.now() - known.at < FRESH_MS);
      const size = known && isFresh ? known : { state, at: Date.now(), ...(await measure(engine, id)) };
      engine.sizes.set(id, size);
      use[id] = { work: size.work, kept: size.kept };
    }
    return use;
  });
}

async function measure(engine: Engine, runId: string): Promise<DiskUse[string]> {
  const { home } = engine;
  const seats = findRun(engine, runId)?.seats ?? [];
  const temps = seats.flatMap(({ id }) => [home.temp(runId, id), `${home.temp(runId, id)}.tmp`]);
  return {
    work: await bytesIn([home.work(runId), ...temps]),
    kept: await bytesIn([home.report(runId), conversationsOf(home, runId), home.kept(runId)]),
  };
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
    if (hasRepo) await releaseObjects(engine, run);
    await keepConversations(engine, run.id);
    await removeTree(work);
    if (run.private) await removeTree(conversationsOf(engine.home, run.id));
  });
}
