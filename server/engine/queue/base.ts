// The branch from which a queued goal starts.
import type { LaunchInput } from "../../core/api/inputs";
import { openRepository, resolveCommit, rootOf } from "../../workspace/repository";

type Start = Pick<LaunchInput, "repo" | "base" | "pr">;

/** It starts from the branch that is checked out now, whichever is checked out when its turn comes. A pull request's base outranks that. */
export async function withBase<Input extends Start>(input: Input): Promise<Input> {
  const { branch, commit } = await openRepository(input.repo, input.base);
  return input.base || input.pr?.base ? input : { ...input, base: branch ? `refs/heads/${branch}` : commit };
}

export async function hasLostBranch({ repo, base }: Start): Promise<boolean> {
  return base?.startsWith("refs/heads/") === true && !(await resolveCommit(await rootOf(repo), base));
}
