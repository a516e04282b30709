// What holds up all of a run's work until the owner has put it right: a full disk, or a repository that has moved.
import type { Problem } from "../../core/errors";
import type { Run } from "../../core/model/run";
import { lackOfRoom } from "../../system/disk";
import { missingRepository } from "../../workspace/repository";
import type { Engine } from "../engine";

export function obstacleTo({ home }: Engine, { repo }: Run): Problem | null {
  return lackOfRoom(home.root, repo) ?? missingRepository(repo);
}

export function assertUnobstructed(engine: Engine, run: Run): void {
  const problem = obstacleTo(engine, run);
  if (problem) throw problem;
}
