// A repository of a seat's own, for one that must not see all that the owner's holds. It starts with the base's history
// and nothing else. Muster copies commits in when it hands them to the seat, and out when it looks at the seat's work.

import { existsSync } from "node:fs";
import { cp, mkdir } from "node:fs/promises";
import { join } from "node:path";
import { git, type Worktree } from "./git";

/** No seat's name has a dot. */
export function ownRepositoryOf(worktree: string): string {
  return `${worktree}.repo`;
}

export function commonDirOf(repo: string): Promise<string> {
  return git(repo, ["rev-parse", "--path-format=absolute", "--git-common-dir"]);
}

async function fetchFrom(source: string, into: string, wanted: string[], ...flags: string[]): Promise<void> {
  const quiet = ["--quiet", "--no-write-fetch-head", "--no-recurse-submodules"];
  await git(into, ["-c", "protocol.version=2", "fetch", ...quiet, ...flags, source, ...wanted]);
}

/** `refspecs` say what it gets. It follows the owner's settings, and shares the owner's LFS files. */
export async function makeOwnRepository(repo: string, worktree: string, refspecs: string[]): Promise<string> {
  const [own, common] = [ownRepositoryOf(worktree), await commonDirOf(repo)];
  const format = await git(repo, ["rev-parse", "--show-object-format"]);
  await mkdir(own, { recursive: true });
  await git(own, ["init", "--quiet", "--template=", `--object-format=${format}`]);
  await fetchFrom(repo, own, refspecs, "--update-shallow", "--update-head-ok");
  await git(own, ["config", "lfs.storage", join(common, "lfs")]);
  await git(own, ["config", "include.path", join(common, "config")]);
  for (const file of ["info/exclude", "info/attributes"])
    if (existsSync(join(common, file))) await cp(join(common, file), join(own, ".git", file));
  return own;
}

/** Makes one of the owner's commits known in the worktree. */
export async function copyIn({ path, owner }: Worktree, commit: string): Promise<void> {
  if (owner) await fetchFrom(owner, ownRepositoryOf(path), [commit], "--no-tags", "--update-shallow");
}

/** Makes a commit of the worktree known in the owner's repository. */
export async function copyOut({ path, owner }: Pick<Worktree, "path" | "owner">, commit: string): Promise<string> {
  if (owner) await fetchFrom(ownRepositoryOf(path), owner, [commit], "--no-tags");
  return commit;
}
