// What the provers see in a commit before any check runs, and the commit on which the base's tests are to run.

import type { Claim } from "../../core/model/evidence";
import type { Finding } from "../../core/model/finding";
import type { Project } from "../../core/model/project";
import type { FileChange, Sides } from "../../proof/changed-file";
import { readChange } from "../../proof/provers";
import { fields, git, orNull } from "../git";
import { commitWithFiles } from "../merging";
import { filesAt, readFileAt } from "../repository";

export function sidesOf(repo: string, commits: { base: string; head: string }, changes: FileChange[]): Sides {
  const lists: { base?: Promise<string[]>; head?: Promise<string[]> } = {};
  return {
    changes,
    read: (side, path) => readFileAt(repo, commits[side], path),
    list: (side) => (lists[side] ??= filesAt(repo, commits[side]).then(({ paths }) => paths)),
    async search(side, text) {
      const names = await git(repo, ["grep", "-lzIF", "-e", text, commits[side], "--"]).catch(orNull);
      return fields(names ?? "").map((name) => name.slice(commits[side].length + 1));
    },
  };
}

export async function readCommit(
  { repo, project }: { repo: string; project: Project },
  base: string,
  head: string,
  changes: FileChange[],
): Promise<Pick<Claim, "findings" | "testChanges" | "testSide">> {
  const { findings, tests, restoration } = await readChange(sidesOf(repo, { base, head }, changes), project);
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
