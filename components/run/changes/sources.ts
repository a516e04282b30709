// What the Changes tab can show: the head commit, a task's latest claim, or a seat's worktree as it is now.

import type { Run } from "@/server/core/model/run";
import { changesWork } from "@/server/core/model/team";
import { headClaim, headCommit } from "@/server/core/proof/head";
import { headline, plain, short } from "@/server/core/text";
import { areRivals, leadingAttempt } from "@/server/core/workflow/attempts";
import { goalTask, partsOf } from "@/server/core/workflow/graph";

/** A review of it goes to the author of `task`. `version` changes whenever its diff does, except for a worktree. */
export type Source = { label: string; version: string; task?: string; worktree?: string };

export function sourcesOf(run: Run): [Source, ...Source[]] {
  const head = { label: `Whole run at ${short(headCommit(run))}`, version: `${run.base}..${headCommit(run)}` };
  const tasks = partsOf(run).flatMap(({ id, type, title }) => {
    const claim = type === "write" && run.claims.findLast(({ task }) => task === id);
    return claim ? { label: `${id}: ${plain(headline(title, 40))}`, version: claim.id, task: id } : [];
  });
  // A review goes to the attempt that leads. The Attempts tab shows the others.
  const author = leadingAttempt(run, goalTask(run)).seat;
  const worktrees = run.seats
    .filter(({ id }) => !areRivals(run, author, id))
    .filter(({ mode, commit, retired }) => !run.archived && changesWork(mode) && commit && !retired)
    .map(({ id, task }) => ({
      label: `Worktree of ${id}`,
      version: "",
      worktree: id,
      task: task ?? undefined,
    }));
  // Before the first claim the head commit is the base, so only the others have anything to show.
  const [first, ...rest] = [...tasks, ...worktrees];
  return first && !headClaim(run) && headCommit(run) === run.base ? [first, ...rest] : [head, ...tasks, ...worktrees];
}
