// Finding what was written in a worktree after its set-up, and is not in its tree.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { LeftOut } from "../core/model/left-out";
import { entriesAt, type FileEntry, fromRaw, type Raw, statIn, toRaw } from "../system/file-names";
import { isByProduct } from "./by-products";
import { fields, git, orNull, type Worktree } from "./git";
import { type Difference, foldersIn, type Index, type Staged, stagedIn, withIndex } from "./staging";

/** `entries` are what must be kept of it. */
export type LeftOutFiles = LeftOut & { entries: FileEntry[] };

/** `since` is when the set-up ended. `whyOf` gives the reason for a path that git does not ignore. */
export type LeftOutSearch = {
  worktree: Worktree;
  repo: string;
  since: number;
  whyOf(path: Raw): LeftOut["why"] | null;
};

/** `index` and `tree` have the worktree's files. `withheld` are among them and are left out too, as are the moves of `pinned` submodules. */
export async function leftOutOf(
  search: LeftOutSearch,
  index: Index,
  tree: string,
  withheld: Raw[],
  pinned: Map<Raw, Difference>,
): Promise<LeftOutFiles[]> {
  const [folders, others] = await Promise.all([
    foldersIn(index, tree),
    index(["ls-files", "-z", "--others", "--directory"]).then(fields),
  ]);
  const found: LeftOutFiles[] = [];
  for (const path of new Set([...others, ...withheld])) {
    const entries = await writtenAt(search, path);
    const why = search.whyOf(path) ?? (entries.every(({ stats }) => stats.isDirectory()) ? "empty" : "ignored");
    if (entries.length > 0) found.push({ path: fromRaw(path), why, entries });
  }
  for (const { path: folder } of folders.filter(({ isSubmodule }) => !isSubmodule)) {
    const path = `${folder}/.git`;
    if (!statIn(search.worktree.path, path) || (await writtenAt(search, path)).length === 0) continue;
    found.push({ path: `${fromRaw(path)}/`, why: "repository", entries: await entriesAt(search.worktree.path, path) });
  }
  for (const submodule of folders.filter(({ isSubmodule }) => isSubmodule)) {
    const changed = await changedInSubmodule(search, {
      ...submodule,
      id: pinned.get(submodule.path)?.before.slice(7) ?? submodule.id,
    });
    const paths = changed.length === 0 && pinned.has(submodule.path) ? [`${submodule.path}/.git/`] : changed;
    // It is kept whole, with its own commits.
    const entries = paths.length > 0 ? await entriesAt(search.worktree.path, submodule.path, isInstalled) : [];
    found.push(
      ...paths.map((path, at): LeftOutFiles => ({ path: fromRaw(path), why: "submodule", entries: at ? [] : entries })),
    );
  }
  return found;
}

function isInstalled(path: Raw, names: Raw[]): boolean {
  return isByProduct(fromRaw(path), names);
}

/** The time of a file's last change, unlike that of its last write, is also set by moving or unpacking it. */
async function writtenAt({ worktree, repo, since }: LeftOutSearch, path: Raw): Promise<FileEntry[]> {
  const entries = await entriesAt(worktree.path, path.replace(/\/$/, ""), isInstalled);
  return entries.filter((entry) => entry.stats.ctimeMs > since && !isOwners(repo, worktree, entry));
}

/** A copy of the owner's own file, such as those that Muster renews when an agent restarts. */
function isOwners(repo: string, worktree: Worktree, { path, stats }: FileEntry): boolean {
  const owners = statIn(repo, path);
  if (!owners?.isFile() || !stats.isFile() || owners.size !== stats.size || stats.size > COMPARED_BYTES) return false;
  const read = (root: string): Buffer => readFileSync(Buffer.from(join(toRaw(root), path), "latin1"));
  return read(repo).equals(read(worktree.path));
}

const COMPARED_BYTES = 50_000_000;

/** Only the submodule's objects are read. Its configuration, which the agent can write, is not used. */
async function changedInSubmodule(search: LeftOutSearch, { path, id }: Staged): Promise<Raw[]> {
  const { worktree } = search;
  if (!statIn(worktree.path, path)?.isDirectory()) return [];
  const inner = { gitDir: worktree.gitDir, path: join(worktree.path, fromRaw(path)) };
  const objects = await git(inner.path, ["rev-parse", "--path-format=absolute", "--git-path", "objects"]).catch(orNull);
  const compare = async (index: Index): Promise<Raw[]> => {
    await index(["read-tree", id]).catch(orNull);
    const changed: Raw[] = [];
    for (const name of new Set(fields(await index(["ls-files", "-z", "--modified", "--others", "--directory"])))) {
      const full = `${path}/${name}`;
      if (!statIn(worktree.path, full) || (await writtenAt(search, full)).length > 0) changed.push(full);
    }
    for (const nested of (await stagedIn(index)).filter(({ isSubmodule }) => isSubmodule))
      changed.push(...(await changedInSubmodule(search, { ...nested, path: `${path}/${nested.path}` })));
    return changed;
  };
  return withIndex(inner, compare, objects ? { GIT_ALTERNATE_OBJECT_DIRECTORIES: JSON.stringify(objects) } : {});
}
