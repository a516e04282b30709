// What holds up all of a run's work until the owner has put it right: a full disk, or a repository that has moved.

import type { Problem } from "../core/errors";
import { lackOfRoom } from "../system/disk";
import type { Home } from "../system/home";
import { missingRepository } from "./repository";
import type { WorkspaceRun } from "./run-place";

export function diskOrRepoProblem(home: Home, { repo }: WorkspaceRun): Problem | null {
  return lackOfRoom(home.root, repo) ?? missingRepository(repo);
}

export function assertUnobstructed(home: Home, run: WorkspaceRun): void {
  const problem = diskOrRepoProblem(home, run);
  if (problem) throw problem;
}
