// The files that a launch names, as the server needs them: its current folder is not the caller's.
import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { isFile, isTeamPath } from "../config/team/team-file";
import type { LaunchInput } from "../core/api/inputs";

type Paths = Pick<LaunchInput, "repo" | "team" | "rehearsal" | "plan">;

export function launchPaths({ repo, team, rehearsal, plan }: Paths): Paths {
  return {
    repo: resolve(repo),
    team: team !== undefined && isTeamPath(team) && isFile(pathFrom(repo, team)) ? pathFrom(repo, team) : team,
    rehearsal: rehearsal === undefined ? undefined : pathFrom(repo, rehearsal),
    plan: plan === undefined ? undefined : pathFrom(repo, plan),
  };
}

/** A relative path is taken from the current folder or, if it is only there, from the repository. */
export function pathFrom(dir: string, path: string): string {
  return !existsSync(path) && existsSync(resolve(dir, path)) ? resolve(dir, path) : resolve(path);
}
