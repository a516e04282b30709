// The ways in which a commit makes the checks easier to pass than they were on the base, as far as its diff shows.

import type { Weakening } from "../core/model/evidence";
import type { Project } from "../core/model/project";
import { cleanReader, type FileChange, type Read } from "./changed-file";
import { weakenedChecks } from "./weakened-checks";
import { weakenedTests } from "./weakened-tests";

/** A finding's detail stays the same for as long as the weakening does, and changes when it does. */
export async function findWeakenings(input: {
  changes: FileChange[];
  project: Project;
  read: Read;
}): Promise<Weakening[]> {
  const read = cleanReader((side, path) => input.read(side, path));
  const changes = input.changes.map((change) => ({ ...change, oldPath: change.oldPath || change.path }));
  return [...(await weakenedTests(changes, read)), ...(await weakenedChecks(changes, input.project, read))];
}
