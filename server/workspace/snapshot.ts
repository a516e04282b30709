// Committing a worktree as it is, less what is not the agent's work. Its own index and branch are not touched.

import { randomUUID } from "node:crypto";
import { lstatSync, realpathSync } from "node:fs";
import { readFile, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import picomatch from "picomatch";
import type { Run, Seat } from "../core/run";
import type { Env } from "../system/environment";
import { fields, git, orNull, type Worktree } from "./git";

/** What is not the agent's: the project's `copy` files, and whatever still is as the set-up left it in `setupTree`. */
export type Baseline = { base: string; setupTree: string | null; copy: string[] };

export function baselineOf(run: Run, seat: Seat): Baseline {
  return { base: seat.commit ?? run.base, setupTree: seat.setupTree, copy: run.project.copy };
}

/** Installing and testing leave these behind, even in a project that has not ignored them yet. */
const LITTER = ["node_modules", ".venv", "__pycache__", "*.egg-info", ".pytest_cache", ".mypy_cache", ".ruff_cache"];
const isLitter = picomatch(
  LITTER.flatMap((name) => [`**/${name}`, `**/${name}/**`]),
  { dot: true, ignore: "**/*fixture*/**" },
);

export async function currentTree(worktree: Worktree, { base, setupTree, copy }: Baseline): Promise<string> {
  const env = { GIT_INDEX_FILE: join(tmpdir(), `muster-index-${randomUUID()}`) };
  const isCopied = (path: string): boolean => copy.some((entry) => `${path}/`.startsWith(join(entry, "/")));
  try {
    await git(worktree, ["read-tree", "HEAD"], { env });
    // `git add` would run git inside a submodule, whose configuration the agent can write.
    const entries = fields(await git(worktree, ["ls-files", "-z", "--stage"], { env }));
    const pathOf = (entry: string): string => entry.slice(entry.indexOf("\t") + 1);
    const tracked = entries.map(pathOf);
    const submodules = new Set(entries.filter((entry) => entry.startsWith("160000")).map(pathOf));
    const gone = new Set(tracked.filter((path) => !isThere(join(worktree.path, path), submodules.has(path))));
    const lines = (paths: Iterable<string>): string => [...paths].map((path) => `${path}\0`).join("");
    if (gone.size > 0)
      await git(worktree, ["update-index", "--force-remove", "-z", "--stdin"], { env, input: lines(gone) });
    await git(worktree, ["update-index", "-z", "--stdin"], {
      env,
      input: lines(tracked.filter((path) => !gone.has(path))),
    });
    const untracked = fields(await git(worktree, ["ls-files", "-z", "--others", "--exclude-standard"], { env }));
    const input = untracked.filter((path) => !isLitter(path) && !isCopied(path)).join("\0");
    if (input)
      await git(worktree, ["update-index", "--add", "--replace", "-z", "--stdin"], { env, input: `${input}\0` });

    const [whole, bySetup] = await Promise.all([
      git(worktree, ["write-tree"], { env }),
      setupTree === null ? null : differences(worktree, base, setupTree).catch(orNull),
    ]);
    const changed = await differences(worktree, base, whole);
    const undone = [...changed].flatMap(([path, { before, after, isNew }]) =>
      bySetup?.get(path)?.after === after || isCopied(path) || (isNew && isLitter(path))
        ? [`${before}\t${path}\0`]
        : [],
    );
    if (undone.length === 0) return whole;
    await git(worktree, ["update-index", "-z", "--index-info"], { env, input: undone.join("") });
    return await git(worktree, ["write-tree"], { env });
  } finally {
    await rm(env.GIT_INDEX_FILE, { force: true });
  }
}

function isThere(path: string, isSubmodule: boolean): boolean {
  try {
    return (
      realpathSync.native(dirname(path)).toLowerCase() === dirname(path).toLowerCase() &&
      lstatSync(path).isDirectory() === isSubmodule
    );
  } catch {
    return false;
  }
}

/** `before` and `after` are a mode and an object's id, as `update-index` reads them. */
type Difference = { before: string; after: string; isNew: boolean };

async function differences(worktree: Worktree, from: string, to: string): Promise<Map<string, Difference>> {
  const words = fields(await git(worktree, ["diff-tree", "-r", "-z", "--no-renames", from, to])).values();
  const found = new Map<string, Difference>();
  for (const line of words) {
    const [oldMode, newMode, oldId, newId, status] = line.slice(1).split(" ");
    const difference = { before: `${oldMode} ${oldId}`, after: `${newMode} ${newId}`, isNew: status === "A" };
    found.set(words.next().value ?? "", difference);
  }
  return found;
}

export type Snapshot = { message: string; author: string; baseline: Baseline };

/** A commit that no ref points to yet; the worktree's HEAD if nothing is uncommitted. It concludes an open merge. */
export async function snapshot(worktree: Worktree, { message, author, baseline }: Snapshot): Promise<string> {
  const [tree, heads] = await Promise.all([
    currentTree(worktree, baseline),
    git(worktree, ["rev-parse", "HEAD", "HEAD^{tree}"]),
  ]);
  const [head = "", headTree] = heads.split("\n");
  const merging =
    (await readFile(join(worktree.gitDir, "MERGE_HEAD"), "utf8").catch(() => "")).match(/^[0-9a-f]{40,64}$/gm) ?? [];
  if (tree === headTree && merging.length === 0) return head;
  return git(worktree, ["commit-tree", tree, ...[head, ...merging].flatMap((parent) => ["-p", parent])], {
    input: message.replaceAll("\0", ""),
    env: identityOf(author),
  });
}

export function identityOf(agent: string): Env {
  const [name, email] = [`${agent} (Muster)`, `${agent}@muster.invalid`];
  return { GIT_AUTHOR_NAME: name, GIT_AUTHOR_EMAIL: email, GIT_COMMITTER_NAME: name, GIT_COMMITTER_EMAIL: email };
}

/** Keeps what no branch holds under `refs/muster/saved/<name>/<commit>`. Gives that ref, or null if nothing needed saving. */
export async function saveWork(worktree: Worktree, name: string, work: Snapshot): Promise<string | null> {
  return saveCommit(worktree, name, await snapshot(worktree, work));
}

export async function saveCommit(where: string | Worktree, name: string, commit: string): Promise<string | null> {
  const holders = ["refs/heads/muster", `refs/muster/saved/${name}`];
  const holder = await git(where, [
    "for-each-ref",
    "--count=1",
    "--format=%(refname)",
    "--contains",
    commit,
    ...holders,
  ]);
  if (holder) return holder.startsWith("refs/heads/") ? null : holder;
  const ref = `refs/muster/saved/${name}/${commit.slice(0, 12)}`;
  await git(where, ["update-ref", ref, commit]);
  return ref;
}
