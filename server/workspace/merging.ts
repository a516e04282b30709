// Merging one task's work with that of others.

import { rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { MUSTER } from "../core/model/team";
import { unlockFolders } from "../system/remove";
import { falseEdits, withoutFiles } from "./false-edits";
import { fields, git, orNull, type Worktree } from "./git";
import { checkOut, keepCheckout } from "./kept-checkouts";
import { copyIn } from "./own-repository";
import { identityOf, snapshot } from "./snapshot";

const MERGE = [
  "merge",
  "--quiet",
  "--ff",
  "--commit",
  "--no-squash",
  "--no-edit",
  "--no-verify-signatures",
  "--no-autostash",
  "--no-rerere-autoupdate",
];

/** Gives the files that conflict. They are left with git's markers, and the merge is left open. */
export async function mergeInto(worktree: Worktree, commit: string, message: string): Promise<string[]> {
  await copyIn(worktree, commit);
  await unlockFolders(worktree.path);
  const modified = fields(await git(worktree, ["ls-files", "-z", "--modified"]));
  try {
    await withoutFiles(worktree, await falseEdits(worktree, modified), () =>
      git(worktree, [...MERGE, "-m", message, commit], { env: identityOf(MUSTER) }),
    );
    return [];
  } catch (error) {
    const entries = fields(await git(worktree, ["ls-files", "-z", "--unmerged"]));
    if (entries.length === 0) throw error;
    return [...new Set(entries.map((entry) => entry.slice(entry.indexOf("\t") + 1)))];
  }
}

/** The merge of `theirs` into `ours`, made at `scratch`. With `conflicts`, its commit has git's markers in those files. */
export async function mergeAside(
  repo: string,
  scratch: string,
  ours: string,
  theirs: string,
  message: string,
): Promise<{ commit: string; conflicts: string[] }> {
  const worktree = await checkOut(repo, scratch, ours);
  try {
    const conflicts = await mergeInto(worktree, theirs, message);
    const baseline = { base: ours, setupTree: null, copy: [] };
    const made =
      conflicts.length > 0
        ? snapshot(worktree, { message, author: MUSTER, baseline })
        : git(worktree, ["rev-parse", "HEAD"]);
    return { commit: await made, conflicts };
  } finally {
    await keepCheckout(repo, scratch);
  }
}

/**
 * A commit with the files of `tip` that also descends from `base`, which `tip` does not. Merged with work on `base`, it
 * undoes what `tip` no longer holds, where `tip` itself would take that for a part of the work.
 */
export function bridgeTo(repo: string, base: string, tip: string): Promise<string> {
  const args = ["commit-tree", `${tip}^{tree}`, "-p", tip, "-p", base, "-m", "Follow the rewritten target"];
  return git(repo, args, { env: identityOf(MUSTER) });
}

/** Those of `files` that still hold the markers of a conflict in this commit. */
export async function unresolved(repo: string, commit: string, files: string[]): Promise<string[]> {
  if (files.length === 0) return [];
  const args = ["grep", "-lzE", "^(<{7}|>{7}) ", commit, "--", ...files.map((file) => `:(literal)${file}`)];
  return fields((await git(repo, args).catch(orNull)) ?? "").map((name) => name.slice(commit.length + 1));
}

/** A commit of `onto` in which `paths` are as `from` has them, or gone if it has none, and other files have these `texts`. */
export async function commitWithFiles(
  repo: string,
  {
    onto,
    from,
    paths,
    texts = new Map(),
  }: { onto: string; from: string; paths: string[]; texts?: Map<string, string> },
  message: string,
): Promise<string> {
  const env = { GIT_INDEX_FILE: join(tmpdir(), `muster-index-${crypto.randomUUID()}`), ...identityOf(MUSTER) };
  const wanted = new Set(paths);
  try {
    const kept = fields(await git(repo, ["ls-tree", "-r", "-z", from])).filter((entry) =>
      wanted.has(entry.slice(entry.indexOf("\t") + 1)),
    );
    const entries = [...paths.map((path) => `0 ${"0".repeat(onto.length)}\t${path}`), ...kept];
    for (const [path, input] of texts)
      entries.push(`100644 ${await git(repo, ["hash-object", "-w", "--stdin"], { input })}\t${path}`);
    await git(repo, ["read-tree", onto], { env });
    await git(repo, ["update-index", "-z", "--index-info"], {
      env,
      input: entries.map((entry) => `${entry}\0`).join(""),
    });
    return await git(repo, ["commit-tree", await git(repo, ["write-tree"], { env }), "-p", onto], {
      env,
      input: `${message}\n`,
    });
  } finally {
    await rm(env.GIT_INDEX_FILE, { force: true });
  }
}
