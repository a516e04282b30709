// Which checks a commit needs, by the paths that each check names.
import { Problem } from "../../core/errors";
import type { Run } from "../../core/model/run";
import { pathMatcher } from "../../policy/patterns";
import { changedFiles, filesAt } from "../repository";

const ROOT = { worktree: "/", home: "/" };

/** The names of the checks whose paths a commit touches. */
export async function neededChecks(
  { repo, base, project }: Pick<Run, "repo" | "base" | "project">,
  head: string,
): Promise<string[]> {
  const isAlways = project.checks.every(({ paths }) => paths.length === 0);
  const changed = (isAlways ? [] : await changedFiles(repo, base, head)).flatMap(({ path, oldPath }) => [
    `/${path}`,
    `/${oldPath}`,
  ]);
  const isTouched = (paths: string[]): boolean => paths.length === 0 || changed.some(pathMatcher(paths, ROOT));
  return project.checks.filter(({ paths }) => isTouched(paths)).map(({ name }) => name);
}

/** A pattern that matches nothing would switch its check off without a word. */
export async function assertPathsMatch(repo: string, base: string, { checks }: Run["project"]): Promise<void> {
  const limited = checks.filter(({ paths }) => paths.length > 0);
  const files = limited.length > 0 ? (await filesAt(repo, base)).paths.map((path) => `/${path}`) : [];
  const idle = limited.find(({ paths }) => !files.some(pathMatcher(paths, ROOT)));
  if (!idle) return;
  throw new Problem(
    `The paths of the check "${idle.name}" (${idle.paths.join(", ")}) match no file, so it would never run.`,
    "Give them from the folder that holds .muster, or leave `paths` out.",
  );
}
