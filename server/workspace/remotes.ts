// The owner's remotes.

import { Problem } from "../core/errors";
import { git, orNull } from "./git";

function setting(repo: string, key: string): Promise<string | null> {
  return git(repo, ["config", key]).catch(orNull);
}

/** The remote that is `wanted`, or else the one that `branch` follows, and the branch's name there. */
export async function remoteOf(
  repo: string,
  branch: string,
  wanted?: string,
): Promise<{ remote: string; base: string }> {
  const remotes = (await git(repo, ["remote"])).split("\n").filter(Boolean);
  const followed = await setting(repo, `branch.${branch}.remote`);
  const remote = (wanted ? [wanted] : [followed, "origin", ...remotes]).find((name) => name && remotes.includes(name));
  if (!remote)
    throw new Problem(
      `The repository has no remote${wanted ? ` named "${wanted}"` : ""}.`,
      `Add one: git remote add ${wanted ?? "origin"} URL`,
      "conflict",
    );
  const merged = remote === followed && (await setting(repo, `branch.${branch}.merge`));
  return { remote, base: merged ? merged.replace("refs/heads/", "") : branch };
}
