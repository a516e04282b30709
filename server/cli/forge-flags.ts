// The flags that concern a forge: those of every command that launches runs, and those of `muster pr`.
import { type Command, InvalidArgumentError, Option } from "commander";
import { Problem } from "../core/errors";
import type { PullRequestChoices } from "../core/model/forge";

export type ForgeFlags = Pick<PullRequestChoices, "draft" | "signoff" | "follow"> & {
  issue?: number;
  pr?: boolean;
  prBranch?: string;
  prBase?: string;
  prRemote?: string;
  prFork?: string;
  prRounds?: number;
};

function issueNumber(text: string): number {
  if (/^#?[1-9]\d{0,8}$/.test(text)) return Number(text.replace("#", ""));
  throw new InvalidArgumentError("Give the issue's number, such as 12.");
}

function roundCount(text: string): number {
  if (/^\d{1,3}$/.test(text)) return Number(text);
  throw new InvalidArgumentError("Give a whole number from 0 to 999.");
}

/** `prefix` keeps them apart from a launch's own flags, such as its `--base`. */
export function withPullRequestFlags(command: Command, prefix = ""): Command {
  return command
    .option("--draft", "open the pull request as a draft")
    .option(`--${prefix}branch <name>`, "its branch, with {run}, {issue} and {title} filled in (default: muster/{run})")
    .option(`--${prefix}base <branch>`, "the branch that it goes into (default: the run's target)")
    .option(`--${prefix}remote <name>`, "the git remote that gets it (default: the one that the target follows)")
    .option(`--${prefix}fork <name>`, "the git remote that gets its branch, if that is a fork")
    .option("--signoff", "add your Signed-off-by to its commits")
    .option(
      `--${prefix}rounds <number>`,
      "how many rounds of CI, reviews and conflicts before Muster asks (default: 5)",
      roundCount,
    );
}

export function withForgeFlags(command: Command): Command {
  command
    .addOption(
      new Option("--issue <number>", "take the goal from this issue on the forge; --goal then adds to it")
        .argParser(issueNumber)
        .conflicts("factory"),
    )
    .option("--pr", "when the run ships, open a pull request and follow it through");
  return withPullRequestFlags(command, "pr-").option("--no-follow", "only open the pull request");
}

export function pullRequestChoices(flags: ForgeFlags): PullRequestChoices | undefined {
  const { draft, signoff, prBranch: branch, prBase: base, prRemote: remote, prFork: fork, prRounds: rounds } = flags;
  const choices = { draft, signoff, branch, base, remote, fork, rounds, follow: flags.follow && undefined };
  if (flags.pr) return choices;
  if (Object.values(choices).every((value) => value === undefined)) return undefined;
  throw new Problem("Those flags describe a pull request, and the run opens none.", "Add --pr.");
}
