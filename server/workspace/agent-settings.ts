// A repository's settings for the agent programs start hooks and servers outside the sandbox. A script can write them
// without the gate seeing it, so a program is only ever started with those of the run's base.

import { lstat, realpath } from "node:fs/promises";
import { dirname, join } from "node:path";
import { AGENT_SETTINGS, AGENT_SETTINGS_FOLDERS, settingsPlaces } from "../core/model/agent-programs";
import { removeTree } from "../system/remove";
import { fields, git, orNull, type Worktree } from "./git";

const SETTINGS = AGENT_SETTINGS.filter((path) => !path.includes("*"));

/** `start` is the folder in which the program starts. */
export async function resetAgentSettings(worktree: Worktree, base: string, start: string): Promise<void> {
  const top = await realpath(worktree.path);
  const places: string[] = [];
  // A folder that has become a link may lead out of the worktree, where nothing is Muster's to remove.
  for (const place of settingsPlaces(start))
    if ((await realpath(join(top, place)).catch(orNull)) === join(top, place)) places.push(place);
  const inEach = (paths: string[]): string[] => places.flatMap((place) => paths.map((path) => join(place, path)));
  const settings = inEach(SETTINGS);
  for (const path of settings) {
    const folder = join(worktree.path, dirname(path));
    const isLinked = (await lstat(folder).catch(() => null))?.isDirectory() === false;
    await removeTree(isLinked ? folder : join(worktree.path, path));
  }
  const kept = fields(await git(worktree, ["ls-tree", "-z", "--name-only", base, "--", ...settings]));
  const tops = fields(await git(worktree, ["ls-tree", "-z", base, "--", ...inEach(AGENT_SETTINGS_FOLDERS)]));
  const links = tops.filter((entry) => entry.startsWith("120000")).map((entry) => entry.split("\t")[1] ?? "");
  if (kept.length + links.length > 0)
    await git(worktree, ["restore", "--worktree", `--source=${base}`, "--", ...kept, ...links]);
}
