// What a seat's worktree holds beyond its claims: finding it, saving it before it would be lost, and putting it back.

import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { workRestored } from "../../context/claim-signals";
import { LIMITS } from "../../core/limits";
import type { NewEvent } from "../../core/model/event";
import { newSignal, now } from "../../core/model/items";
import type { LeftOut, Saved, Unclaimed } from "../../core/model/left-out";
import type { Delivery, Run, Seat } from "../../core/model/run";
import { MUSTER } from "../../core/model/team";
import { headCommit } from "../../core/proof/head";
import { copyEntries, type FileEntry } from "../../system/file-names";
import { unlockFolders } from "../../system/remove";
import { git, orNull, type Worktree } from "../../workspace/git";
import { copyOut } from "../../workspace/own-repository";
import { changedFiles } from "../../workspace/repository";
import { restoreWork } from "../../workspace/restoring";
import { saveAs, saveCommit } from "../../workspace/saved-refs";
import { baselineOf, commitTree, surveyWorktree } from "../../workspace/snapshot";
import { openWorktree } from "../../workspace/worktrees";
import { commit, type Engine } from "../engine";

/** `commit` has the worktree as it is now, less what is `leftOut`: that is in `entries` and `stashes`. */
export type UnclaimedWork = { commit: string; leftOut: LeftOut[]; entries: FileEntry[]; stashes: string[] };

export async function lookAt(
  engine: Engine,
  run: Run,
  seat: Seat,
  worktree: Worktree,
  message: string,
): Promise<UnclaimedWork> {
  const look = () => surveyWorktree(worktree, baselineOf(run, seat), seat.setUpAt ?? 0);
  const { tree, left } = await look().catch(async (error: NodeJS.ErrnoException) => {
    if (error.code !== "EACCES") throw error;
    // A folder that cannot be listed may hold work, and git keeps no folder's mode.
    await unlockFolders(worktree.path);
    return look();
  });
  const stashes = stashesOf(engine, run, seat);
  for (const stash of stashes) await copyOut(worktree, stash).catch(orNull);
  const leftOut = [
    ...stashes.map((_, at): LeftOut => ({ path: `stash@{${at}}`, why: "stash" })),
    ...left.map(({ path, why }) => ({ path, why })),
  ];
  return {
    commit: await commitTree(worktree, tree, { message: `${message}\n`, author: seat.id }),
    leftOut: leftOut.slice(0, LIMITS.list),
    entries: left.flatMap(({ entries }) => entries),
    stashes,
  };
}

/** Those that the sandbox keeps apart from the owner's, newest first. */
function stashesOf({ home }: Engine, run: Run, seat: Seat): string[] {
  const log = home.shell(run.id, seat.id, "git/logs/refs/stash");
  const lines = existsSync(log) ? readFileSync(log, "utf8").split("\n") : [];
  return lines.flatMap((line) => /^\w+ ([0-9a-f]{40,64}) /.exec(line)?.[1] ?? []).reverse();
}

/** Against the latest claim that its work builds on. */
async function unclaimedOf(run: Run, seat: Seat, { commit: head, leftOut }: UnclaimedWork): Promise<Unclaimed> {
  const start = seat.commit ?? run.base;
  const claims = run.claims.filter((claim) => claim.seat === seat.id || claim.seat === MUSTER).slice(-LIMITS.list);
  const known = [start, headCommit(run), ...[...claims, ...run.exams].map((claim) => claim.commit)];
  const from = (await git(run.repo, ["merge-base", head, ...known]).catch(orNull)) ?? start;
  // A specialist's changes went to its delegator as a patch.
  const isHandedIn = run.jobs.some(({ id, result }) => id === seat.job && result?.ok);
  const changes = isHandedIn ? [] : await changedFiles(run.repo, from, head);
  return { seat: seat.id, from, files: changes.slice(0, LIMITS.list).map(({ path }) => path), leftOut };
}

/** What a landing would leave behind in the worktrees. */
export async function unclaimedIn(engine: Engine, run: Run): Promise<Unclaimed[]> {
  const all: Unclaimed[] = [];
  for (const seat of run.seats) {
    const worktree = seat.commit && (await openWorktree(run.repo, seat.worktree).catch(orNull));
    const found = worktree && (await lookAt(engine, run, seat, worktree, "Unclaimed work").catch(orNull));
    if (found) all.push(await unclaimedOf(run, seat, found));
  }
  return all.filter(({ files, leftOut }) => files.length + leftOut.length > 0);
}

/** Saves it under refs and in a folder, and records that for the owner. `isGoing` if the worktree is removed next. */
export async function saveUnclaimed(
  engine: Engine,
  run: Run,
  seat: Seat,
  found: UnclaimedWork,
  isGoing: boolean,
): Promise<void> {
  const name = `${run.id}/${seat.id}`;
  await saveCommit(run.repo, name, found.commit);
  const unclaimed = await unclaimedOf(run, seat, found);
  if (unclaimed.files.length + unclaimed.leftOut.length === 0) return;
  const at = now();
  const isKept = found.entries.some(({ stats }) => !stats.isDirectory());
  const folder = isKept ? join(engine.home.kept(run.id), `${seat.id}-${at.replace(/\D/g, "")}`) : null;
  if (folder) await copyEntries(seat.worktree, folder, found.entries, isGoing);
  const ref = unclaimed.files.length > 0 ? await saveAs(run.repo, name, found.commit) : null;
  const stashes: string[] = [];
  for (const stash of found.stashes) stashes.push((await saveAs(run.repo, name, stash).catch(orNull)) ?? "");
  const saved: Saved = {
    ...unclaimed,
    ref,
    folder,
    stashes: stashes.filter(Boolean),
    state: isGoing ? "due" : "kept",
    at,
  };
  const places = [ref, folder, ...stashes].filter(Boolean);
  if (places.length === 0) return;
  const event: NewEvent = {
    type: "work.saved",
    seat: seat.id,
    text: `The unclaimed work of ${seat.id} was saved in ${places.join(" and ")}`,
  };
  await commit(engine, { runId: run.id }, (latest) => ({ event, facts: { saved: [...latest.saved, saved] } }));
}

export function dueFor(run: Run, seat: string): Saved | undefined {
  return run.saved.findLast((saved) => saved.seat === seat && saved.state === "due");
}

/** Gives what the agent is told of it. */
export async function restoreUnclaimed(worktree: Worktree, saved: Saved): Promise<Delivery> {
  const text = workRestored(saved, await restoreWork(worktree, saved));
  return { ...newSignal(saved.seat, "Its unclaimed work was put back", text), interrupts: false };
}

export function withRestored(run: Run, seat: string): Saved[] {
  return run.saved.map((saved) =>
    saved.seat === seat && saved.state === "due" ? { ...saved, state: "restored" } : saved,
  );
}
