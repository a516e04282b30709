// A git command of the agent's, taken apart.
import { resolve } from "node:path";
import { type Place, realPath } from "../../policy/place";
import { options } from "../../policy/programs/use";
import { git, orNull } from "../git";
import type { PartRequest } from "./wire";

/** `folder` is where it works, and `before` are git's own options. */
export function gitCall({ argv, cwd }: PartRequest): {
  folder: string;
  before: string[];
  subcommand: string;
  args: string[];
} {
  const { operands, values } = options(argv.slice(1), "-C -c --git-dir --work-tree", true);
  const [subcommand = "", ...args] = operands;
  return {
    folder: resolve(cwd, ...values("-C")),
    before: argv.slice(1, argv.length - operands.length),
    subcommand,
    args,
  };
}

/** Whether a folder of the agent's lies in the repository of its worktree, whose `gitDir` this is. */
export async function repositoryAt(folder: string, gitDir: string, place: Place): Promise<"own" | "other" | "none"> {
  const used = await git(realPath(folder, place), ["rev-parse", "--path-format=absolute", "--git-common-dir"]).catch(
    orNull,
  );
  return used === null ? "none" : used === realPath(resolve(gitDir, "../..")) ? "own" : "other";
}
