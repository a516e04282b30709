// The place of an agent that works in a folder outside any run.
import { statSync } from "node:fs";
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { Problem } from "../core/errors";
import type { Mode } from "../core/model/team";
import type { Place } from "../policy/place";
import { homePath, workRootOf } from "../system/home";

/** `fix` is what to say if there is no such folder. */
export function placeIn(workspace: string, mode: Mode, fix: string): Place {
  const worktree = resolve(workspace);
  if (!statSync(worktree, { throwIfNoEntry: false })?.isDirectory())
    throw new Problem(`There is no folder at ${worktree}.`, fix);
  const musterHome = homePath();
  const workRoot = workRootOf(musterHome);
  return { worktree, temp: join(musterHome, "work/temp"), home: homedir(), musterHome, workRoot, repo: worktree, mode };
}
