// Putting a worktree's files into an index of Muster's own, so that the worktree's index is neither touched nor trusted.

import { randomUUID } from "node:crypto";
import { rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Env } from "../system/environment";
import { fromRaw, type Raw, statIn } from "../system/file-names";
import { fields, git, orNull, tamedFilters, type Worktree } from "./git";
import { EXACT_STATS, recallFiles, rememberFiles } from "./known-files";

/** Runs git on that index. What goes in and what comes out is `Raw`. */
export type Index = ((args: string[], input?: Raw) => Promise<Raw>) & { file: string };

export async function withIndex<Result>(
  worktree: Worktree,
  work: (index: Index) => Promise<Result>,
  more: Env = {},
): Promise<Result> {
  const env = { ...more, GIT_INDEX_FILE: join(tmpdir(), `muster-index-${randomUUID()}`) };
  const filters = await tamedFilters(worktree);
  try {
    const run = (args: string[], input?: Raw): Promise<Raw> =>
      git(worktree, args, { env, input, encoding: "latin1", settings: EXACT_STATS, filters });
    return await work(Object.assign(run, { file: env.GIT_INDEX_FILE }));
  } finally {
    await rm(env.GIT_INDEX_FILE, { force: true });
  }
}

/** Gives `update-index` these lines: paths or, with `--index-info`, entries. */
async function updateIndex(index: Index, flags: string[], lines: Raw[]): Promise<void> {
  if (lines.length === 0) return;
  const from = flags.includes("--index-info") ? [] : ["--stdin"];
  await index(["update-index", "-z", ...flags, ...from], lines.map((line) => `${line}\0`).join(""));
}

export type Staged = { path: Raw; id: string; isSubmodule: boolean };

export async function stagedIn(index: Index): Promise<Staged[]> {
  return fields(await index(["ls-files", "-z", "--stage"])).map((entry) => ({
    path: entry.slice(entry.indexOf("\t") + 1),
    id: entry.split(" ", 2)[1] ?? "",
    isSubmodule: entry.startsWith("160000"),
  }));
}

/** The folders and submodules of a tree, of which there are far fewer than files. */
export async function foldersIn(index: Index, tree: string): Promise<Staged[]> {
  return fields(await index(["ls-tree", "-r", "-d", "-z", tree])).map((entry) => ({
    path: entry.slice(entry.indexOf("\t") + 1),
    id: entry.split(/[ \t]/, 3)[2] ?? "",
    isSubmodule: entry.startsWith("160000"),
  }));
}

/** Of an index of HEAD: the files whose times or sizes are not the known ones, and every submodule. */
async function touchedIn(index: Index): Promise<Omit<Staged, "id">[]> {
  const [files, folders] = await Promise.all([
    index(["diff-files", "-z", "--name-only", "--ignore-submodules"]),
    foldersIn(index, "HEAD"),
  ]);
  const submodules = folders.filter(({ isSubmodule }) => isSubmodule);
  const others = fields(files).filter((path) => !submodules.some((each) => each.path === path));
  return [...others.map((path) => ({ path, isSubmodule: false })), ...submodules];
}

/** `git add` is not used: it would run git inside a submodule, whose configuration the agent can write. */
export async function stageAll(
  worktree: Worktree,
  index: Index,
  base: string,
  isWanted: (path: string) => boolean,
): Promise<void> {
  const since = new Date();
  const isKnown = await recallFiles(worktree.path, index.file);
  await index(["read-tree", ...(isKnown ? ["--reset"] : []), "HEAD"]);
  const staged = isKnown ? await touchedIn(index) : await stagedIn(index);
  const stray = await strayRepositories(worktree, index, base, staged);
  const isThere = ({ path, isSubmodule }: Omit<Staged, "id">): boolean => {
    const stats = statIn(worktree.path, path);
    return isSubmodule ? !!stats?.isDirectory() && !stray.has(path) : !!(stats?.isFile() || stats?.isSymbolicLink());
  };
  const [kept, gone]: [Raw[], Raw[]] = [[], []];
  for (const entry of staged) (isThere(entry) ? kept : gone).push(entry.path);
  await updateIndex(index, ["--force-remove"], gone);
  await updateIndex(index, [], kept);
  await updateIndex(index, ["--add", "--replace"], await untrackedIn(index, isWanted));
  await rememberFiles(worktree.path, index.file, since);
}

/** The nested repositories that `git add` took for submodules. Nobody else could check their files out. */
async function strayRepositories(
  worktree: Worktree,
  index: Index,
  base: string,
  staged: Omit<Staged, "id">[],
): Promise<Set<Raw>> {
  const links = staged.filter(({ isSubmodule }) => isSubmodule);
  if (links.length === 0) return new Set();
  const listed = await index(["config", "-z", "--file", ".gitmodules", "--get-regexp", "\\.path$"]).catch(orNull);
  const declared = fields(listed ?? "").map((entry) => entry.slice(entry.indexOf("\n") + 1));
  const stray = links.filter(({ path }) => !declared.includes(path) && statIn(worktree.path, `${path}/.git`));
  const added = stray.length > 0 ? await differences(index, base, "HEAD") : null;
  return new Set(stray.flatMap(({ path }) => (added?.get(path)?.before.startsWith("160000") === false ? path : [])));
}

/** git looks into a nested repository only once the index has an entry there, so each gets one for the while. */
async function untrackedIn(index: Index, isWanted: (path: string) => boolean): Promise<Raw[]> {
  const placeholders: Raw[] = [];
  for (;;) {
    const listed = fields(await index(["ls-files", "-z", "--others", "--exclude-standard"]));
    const paths = listed.filter((path) => isWanted(fromRaw(path).replace(/\/$/, "")));
    const nested = paths.filter((path) => path.endsWith("/")).map((path) => `${path}.muster-placeholder`);
    if (nested.every((path) => placeholders.includes(path))) {
      await updateIndex(index, ["--force-remove"], placeholders);
      return paths.filter((path) => !path.endsWith("/"));
    }
    const empty = await index(["hash-object", "--stdin"], "");
    await updateIndex(
      index,
      ["--index-info"],
      nested.map((path) => `100644 ${empty}\t${path}`),
    );
    placeholders.push(...nested);
  }
}

/** `before` and `after` are a mode and an object's id, as `update-index` reads them. */
export type Difference = { before: string; after: string; status: string };

export async function differences(index: Index, from: string, to: string): Promise<Map<Raw, Difference>> {
  const words = fields(await index(["diff-tree", "-r", "-z", "--no-renames", from, to])).values();
  const found = new Map<Raw, Difference>();
  for (const line of words) {
    const [oldMode, newMode, oldId, newId, status = ""] = line.slice(1).split(" ");
    found.set(words.next().value ?? "", { before: `${oldMode} ${oldId}`, after: `${newMode} ${newId}`, status });
  }
  return found;
}

/** Puts these entries back as they were before, and gives the tree. */
export async function undo(index: Index, tree: string, changes: [Raw, Difference][]): Promise<string> {
  if (changes.length === 0) return tree;
  const entries = changes.map(([path, { before }]) => `${before}\t${path}`);
  await updateIndex(index, ["--index-info"], entries);
  return index(["write-tree"]);
}
