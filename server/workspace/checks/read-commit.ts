// What the provers see in a commit before any check runs, and the commit on which the base's tests are to run.

import type { Claim } from "../../core/model/evidence";
import type { Finding } from "../../core/model/finding";
import type { Project } from "../../core/model/project";
import type { FileChange } from "../../proof/changed-file";
import { commitWithFiles } from "../merging";
import { proveChange } from "./read-change";

export async function readCommit(
  { repo, project }: { repo: string; project: Project },
  base: string,
  head: string,
  changes: FileChange[],
): Promise<Pick<Claim, "findings" | "testChanges" | "testSide">> {
  const { findings, tests, restoration } = await proveChange({ repo, project, base, head, changes });
  const { testChanges, ...side } = tests;
  if (restoration.paths.length + restoration.texts.size === 0) return { findings, testChanges, testSide: null };
  const commit = await commitWithFiles(
    repo,
    { onto: head, from: base, ...restoration },
    "The claim's code, with the base's tests",
  );
  const configures = findings.some(({ kind }) => kind === "check-file-changed" || kind === "manifest-changed");
  const chooses = (finding: Finding): boolean =>
    finding.kind === "manifest-changed" ||
    (finding.kind === "check-file-changed" && finding.role !== "lint") ||
    (finding.kind === "not-proved" && finding.why === "not-counted");
  const added = findings.some(chooses) ? side.added : 0;
  return { findings, testChanges, testSide: { from: base, commit, configures, ...side, added } };
}
