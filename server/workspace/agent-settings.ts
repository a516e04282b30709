// A repository's settings for the agent programs start hooks and servers outside the sandbox. A script can write them
// without the gate seeing it, so a program is only ever started with those of the run's base.

import { lstat } from "node:fs/promises";
import { dirname, join } from "node:path";
import { AGENT_SETTINGS, AGENT_SETTINGS_FOLDERS } from "../core/model/agent-programs";
import { removeTree } from "../system/remove";
import { fields, git, type Worktree } from "./git";

const SETTINGS = AGENT_SETTINGS.filter((path) => !path.includes("*"));

export async function resetAgentSettings(worktree: Worktree, base: string): Promise<void> {
  for (const path of SETTINGS) {
    const folder = join(worktree.path, dirname(path));
    const isLinked = (await lstat(folder).catch(() => null))?.isDirectory() === false;
    await removeTree(isLinked ? folder : join(worktree.path, path));
  }
  const kept = fields(await git(worktree, ["ls-tree", "-z", "--name-only", base, "--", ...SETTINGS]));
  const tops = fields(await git(worktree, ["ls-tree", "-z", base, "--", ...AGENT_SETTINGS_FOLDERS]));
  const links = tops.filter((entry) => entry.startsWith("120000")).map((entry) => entry.split("\t")[1] ?? "");
  if (kept.length + links.length > 0)
    await git(worktree, ["restore", "--worktree", `--source=${base}`, "--", ...kept, ...links]);
}
