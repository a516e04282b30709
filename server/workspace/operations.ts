// Operations of git's that the owner has begun and not finished. A branch that moves under one is lost when it is aborted.
import { existsSync } from "node:fs";
import { readdir, readFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { git } from "./git";

export type Operation = { name: string; end: string; where: string };

/** `mark` is in a worktree's git folder while it lasts. `holds` name the branches that it will move or go back to. */
const OPERATIONS = [
  { name: "rebase", mark: "rebase-merge", holds: ["rebase-merge/head-name", "rebase-merge/update-refs"] },
  { name: "am", mark: "rebase-apply/applying", holds: [] },
  { name: "rebase", mark: "rebase-apply", holds: ["rebase-apply/head-name"] },
  { name: "bisect", mark: "BISECT_START", holds: ["BISECT_START"] },
  { name: "merge", mark: "MERGE_HEAD", holds: [] },
  { name: "revert", mark: "REVERT_HEAD", holds: [] },
  { name: "cherry-pick", mark: "CHERRY_PICK_HEAD", holds: [] },
  { name: "cherry-pick", mark: "sequencer", holds: [] },
];

const linesOf = async (file: string): Promise<string[]> => (await readFile(file, "utf8").catch(() => "")).split("\n");

/** The one that holds `branch` in any worktree, or that is under way in `checkout`. */
export async function operationOn(repo: string, branch: string, checkout?: string): Promise<Operation | undefined> {
  const common = await git(repo, ["rev-parse", "--path-format=absolute", "--git-common-dir"]);
  const own = checkout && (await git(checkout, ["rev-parse", "--absolute-git-dir"]));
  const linked = (await readdir(join(common, "worktrees")).catch(() => [])).map((id) => join(common, "worktrees", id));
  for (const gitDir of [common, ...linked]) {
    for (const { name, holds } of OPERATIONS.filter((each) => existsSync(join(gitDir, each.mark)))) {
      const held = (await Promise.all(holds.map((file) => linesOf(join(gitDir, file))))).flat();
      if (gitDir !== own && !held.includes(branch) && !held.includes(`refs/heads/${branch}`)) continue;
      const where = dirname((await linesOf(join(gitDir, "gitdir")))[0] || gitDir);
      return { name, where, end: name === "bisect" ? "git bisect reset" : `git ${name} --continue or --abort` };
    }
  }
  return undefined;
}
