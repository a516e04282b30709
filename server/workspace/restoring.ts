// Putting saved work back into a worktree that has been made again.
import { existsSync } from "node:fs";
import type { Saved } from "../core/model/left-out";
import { MUSTER } from "../core/model/team";
import { copyEntries, entriesAt, statIn } from "../system/file-names";
import { fields, git, orNull, type Worktree } from "./git";
import { identityOf } from "./snapshot";

/** It is left uncommitted. Gives the files in which it met newer work and left markers, or null if git refused it. */
export async function restoreWork(
  worktree: Worktree,
  { from, ref, folder }: Pick<Saved, "from" | "ref" | "folder">,
): Promise<string[] | null> {
  const conflicts = ref ? await applyChanges(worktree, from, ref).catch(orNull) : [];
  if (folder && existsSync(folder)) await copyEntries(folder, worktree.path, await entriesAt(folder, "."), false);
  return conflicts;
}

async function applyChanges(worktree: Worktree, from: string, to: string): Promise<string[]> {
  const env = identityOf(MUSTER);
  const change = await git(worktree, ["commit-tree", `${to}^{tree}`, "-p", from], { env, input: "Saved work\n" });
  await makeWay(worktree, from, to);
  try {
    await git(worktree, ["cherry-pick", "--no-commit", "--no-rerere-autoupdate", change], { env });
    return [];
  } catch (error) {
    const entries = fields(await git(worktree, ["ls-files", "-z", "--unmerged"]));
    if (entries.length === 0) throw error;
    return [...new Set(entries.map((entry) => entry.slice(entry.indexOf("\t") + 1)))];
  } finally {
    // This writes only what is missing: the files that made way, and that the merge had nothing to add to.
    await git(worktree, ["checkout-index", "--all", "--quiet"]).catch(orNull);
    await git(worktree, ["reset", "--quiet"]);
  }
}

/** git merges into no file that the set-up has changed, so those go first. The saved ones have that change too. */
async function makeWay(worktree: Worktree, from: string, to: string): Promise<void> {
  const changed = await git(worktree, ["diff-tree", "-r", "-z", "--name-only", from, to], { encoding: "latin1" });
  const present = fields(changed).filter((path) => statIn(worktree.path, path)?.isFile());
  if (present.length === 0) return;
  const options = { input: present.join("\0"), encoding: "latin1", env: { GIT_LITERAL_PATHSPECS: "1" } } as const;
  await git(worktree, ["update-index", "--add", "-z", "--stdin"], options);
  await git(worktree, ["rm", "--quiet", "--force", "--pathspec-from-file=-", "--pathspec-file-nul"], options);
  await git(worktree, ["reset", "--quiet"]);
}
