// Committing a worktree as it is, less what is not the agent's work. Its own index and branch are not touched.

import { readFile } from "node:fs/promises";
import { basename, join } from "node:path";
import type { Run, Seat } from "../core/model/run";
import { MUSTER } from "../core/model/team";
import type { Env } from "../system/environment";
import { fromRaw, type Raw } from "../system/file-names";
import { isLitter } from "./by-products";
import { encryptedAmong } from "./encrypted";
import { git, orNull, type Worktree } from "./git";
import { type LeftOutFiles, leftOutOf } from "./left-out";
import { copyOut } from "./own-repository";
import { saveCommit } from "./saved-refs";
import { type Difference, differences, type Index, stageAll, undo, withIndex } from "./staging";
import { isMadeIn } from "./submodules";
import { untouchedSince } from "./untouched";

/** What is not the agent's: the project's `copy` files, and whatever still is as the set-up left it in `setupTree`. */
export type Baseline = {
  base: string;
  setupTree: string | null;
  copy: string[];
  /** A file that the owner's git encrypts stays as the commit `target` has it. */
  owner?: { repo: string; target: string };
};

export function baselineOf(run: Run, seat: Seat): Required<Baseline> {
  const owner = { repo: run.repo, target: run.nextBase ?? run.base };
  return { base: seat.commit ?? run.base, setupTree: seat.setupTree, copy: run.project.copy, owner };
}

export async function currentTree(worktree: Worktree, baseline: Baseline): Promise<string> {
  const tree = await withIndex(worktree, async (index) => (await stageWork(worktree, index, baseline)).tree);
  // git copies a tree to another repository most cheaply as part of a commit.
  if (worktree.owner) await commitTree(worktree, tree, { message: "Work in progress\n", author: MUSTER });
  return tree;
}

/** The tree, and all else that was written in the worktree after the time `since`. */
export function surveyWorktree(
  worktree: Worktree,
  baseline: Required<Baseline>,
  since: number,
): Promise<{ tree: string; left: LeftOutFiles[] }> {
  return withIndex(worktree, async (index) => {
    const { tree, whole, changed, encrypted, pinned } = await stageWork(worktree, index, baseline);
    const whyOf = (path: Raw): LeftOutFiles["why"] | null =>
      encrypted.includes(path) ? "encrypted" : isAmong(baseline.copy, fromRaw(path)) ? "copied" : null;
    const withheld = [...changed.keys()].filter(whyOf);
    if (tree !== whole) await index(["read-tree", whole]);
    return {
      tree,
      left: await leftOutOf({ worktree, repo: baseline.owner.repo, since, whyOf }, index, whole, withheld, pinned),
    };
  });
}

function isAmong(entries: string[], path: string): boolean {
  return entries.some((entry) => `${path}/`.startsWith(join(entry, "/")));
}

/** `whole` has all that was `changed`, and `tree` only the agent's part of that. `pinned` submodules stay where they were. */
type Work = {
  tree: string;
  whole: string;
  changed: Map<Raw, Difference>;
  encrypted: Raw[];
  pinned: Map<Raw, Difference>;
};

async function stageWork(worktree: Worktree, index: Index, baseline: Baseline): Promise<Work> {
  const { base, setupTree, copy } = baseline;
  await stageAll(worktree, index, base, (path) => !isLitter(path) && !isAmong(copy, path));
  const staged = await index(["write-tree"]);
  const whole = await undo(index, staged, await untouchedSince(index, "HEAD", staged));
  const [changed, bySetup] = await Promise.all([
    differences(index, base, whole),
    // Without that tree the set-up's files count as work: saving loses nothing by it, and a claim looks for it first.
    setupTree === null ? null : differences(index, base, setupTree).catch(orNull),
  ]);
  // `git commit -a` takes untouched files along. With new attributes, the agent may have meant to convert them.
  const isConverting = [...changed.keys()].some((path) => basename(path) === ".gitattributes");
  const [untouched, encrypted] = await Promise.all([
    isConverting ? [] : untouchedSince(index, base, whole, changed),
    inClear(worktree, index, baseline, whole, changed),
  ]);
  const notOwn = [...changed].filter(
    ([path, { after, status }]) =>
      bySetup?.get(path)?.after === after ||
      isAmong(copy, fromRaw(path)) ||
      (status === "A" && isLitter(fromRaw(path))),
  );
  const pinned = new Map<Raw, Difference>();
  for (const [path, change] of changed)
    if (
      change.after.startsWith("160000") &&
      (await isMadeIn(join(worktree.path, fromRaw(path)), change.after.slice(7)))
    )
      pinned.set(path, change);
  const tree = await undo(index, whole, [...untouched, ...notOwn, ...encrypted, ...pinned]);
  return { tree, whole, changed, encrypted: encrypted.map(([path]) => path), pinned };
}

/** The files that the owner's git would have encrypted, and that came neither with the target nor by a renaming. */
async function inClear(
  worktree: Worktree,
  index: Index,
  { owner }: Baseline,
  whole: string,
  changed: Map<Raw, Difference>,
): Promise<[Raw, Difference][]> {
  const encrypted = owner && (await encryptedAmong(owner.repo, worktree, [...changed.keys()]));
  if (!owner || !encrypted?.size) return [];
  const own = [...(await differences(index, owner.target, whole))].filter(([path]) => encrypted.has(path));
  const stored = new Set(own.map(([, { before }]) => before.slice(7)));
  return own.filter(([, { after }]) => after.startsWith("100") && !stored.has(after.slice(7)));
}

export type Snapshot = { message: string; author: string; baseline: Baseline };

/** A commit that no ref points to yet; the worktree's HEAD if nothing is uncommitted. It concludes an open merge. */
export async function snapshot(worktree: Worktree, work: Snapshot): Promise<string> {
  return commitTree(worktree, await currentTree(worktree, work.baseline), work);
}

export async function commitTree(
  worktree: Worktree,
  tree: string,
  { message, author }: Omit<Snapshot, "baseline">,
): Promise<string> {
  const [head = "", headTree] = (await git(worktree, ["rev-parse", "HEAD", "HEAD^{tree}"])).split("\n");
  const merging =
    (await readFile(join(worktree.gitDir, "MERGE_HEAD"), "utf8").catch(() => "")).match(/^[0-9a-f]{40,64}$/gm) ?? [];
  if (tree === headTree && merging.length === 0) return copyOut(worktree, head);
  const made = await git(worktree, ["commit-tree", tree, ...[head, ...merging].flatMap((parent) => ["-p", parent])], {
    input: message.replaceAll("\0", ""),
    env: identityOf(author),
  });
  return copyOut(worktree, made);
}

export function identityOf(agent: string): Env {
  const [name, email] = [`${agent} (Muster)`, `${agent}@muster.invalid`];
  return { GIT_AUTHOR_NAME: name, GIT_AUTHOR_EMAIL: email, GIT_COMMITTER_NAME: name, GIT_COMMITTER_EMAIL: email };
}

/** Gives the ref that holds it, or null if nothing needed saving. */
export async function saveWork(worktree: Worktree, name: string, work: Snapshot): Promise<string | null> {
  return saveCommit(worktree.owner ?? worktree, name, await snapshot(worktree, work));
}
