// A git command of the agent's, taken apart.
import { resolve } from "node:path";
import { options } from "../../policy/programs/use";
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
