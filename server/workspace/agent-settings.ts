// A repository's settings for the agent programs start hooks and servers outside the sandbox. A script can write them
// without the gate seeing it, so a program is only ever started with those of the run's base.

import { lstat } from "node:fs/promises";
import { dirname, join } from "node:path";
import { removeTree } from "../system/remove";
import { fields, git, type Worktree } from "./git";

const SETTINGS = [
  ".claude/settings.json",
  ".claude/settings.local.json",
  ".claude/hooks",
  ".mcp.json",
  ".codex/config.toml",
  ".codex/hooks.json",
  ".pi/extensions",
  ".pi/mcp.json",
  ".pi/settings.json",
];

export async function resetAgentSettings(worktree: Worktree, base: string): Promise<void> {
  for (const path of SETTINGS) {
    const folder = join(worktree.path, dirname(path));
    const isLinked = (await lstat(folder).catch(() => null))?.isDirectory() === false;
    await removeTree(isLinked ? folder : join(worktree.path, path));
  }
  const kept = fields(await git(worktree, ["ls-tree", "-z", "--name-only", base, "--", ...SETTINGS]));
  const tops = fields(await git(worktree, ["ls-tree", "-z", base, "--", ".claude", ".codex", ".pi"]));
  const links = tops.filter((entry) => entry.startsWith("120000")).map((entry) => entry.split("\t")[1] ?? "");
  if (kept.length + links.length > 0)
    await git(worktree, ["restore", "--worktree", `--source=${base}`, "--", ...kept, ...links]);
}
