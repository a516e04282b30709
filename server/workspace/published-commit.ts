// The commits that Muster pushes: the proved files, under the owner's name and signature. No commit hook runs, since it
// could change those files, and would run the agent's code outside the sandbox while the owner is away.

import { messageOf, Problem } from "../core/errors";
import { orNull, ownerGit } from "./git";
import { identityOf } from "./snapshot";

/** A signing program may be waiting for a passphrase that nobody is there to type. */
const SIGNING_MS = 120_000;

type Draft = { files: string; parents: string[]; message: string; signoff: boolean | undefined };

/** It has exactly the tree of the commit `files`. `message` ends with its trailers. */
export async function publishedCommit(repo: string, { files, parents, message, signoff }: Draft): Promise<string> {
  const isOn = async (key: string): Promise<boolean> =>
    (await ownerGit(repo, ["config", "--type=bool", key]).catch(orNull)) === "true";
  const owner = (await ownerGit(repo, ["var", "GIT_AUTHOR_IDENT"]).catch(orNull))?.replace(/ \d+ \S+$/, "");
  const signsOff = signoff ?? (await isOn("format.signOff"));
  if (signsOff && !owner)
    throw new Problem(
      "git does not know who you are, so it cannot sign off.",
      "Set `user.name` and `user.email` with `git config`.",
      "conflict",
    );
  const args = ["commit-tree", `${files}^{tree}`, ...parents.flatMap((parent) => ["-p", parent])];
  return ownerGit(repo, (await isOn("commit.gpgSign")) ? [...args, "-S"] : args, {
    input: `${message}\n${signsOff ? `Signed-off-by: ${owner}\n` : ""}`,
    env: owner ? {} : identityOf("owner"),
    signal: AbortSignal.timeout(SIGNING_MS),
  }).catch((error: unknown) => {
    throw new Problem(
      `git could not make the commit to push:\n${messageOf(error)}`,
      "If you sign commits, unlock the key for Muster's server. Then try again.",
      "conflict",
    );
  });
}
