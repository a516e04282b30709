// Pushing a branch as the owner, and its pull request through `gh`.
import { execa } from "execa";
import { messageOf, Problem } from "../core/errors";
import { userEnv } from "../system/environment";
import { git, orNull, ownerGit } from "../workspace/git";
import { isAncestor } from "../workspace/repository";

const GH_MS = 120_000;

function gh(args: string[], cwd?: string, input = "") {
  const env = { ...userEnv(), GH_PROMPT_DISABLED: "1", NO_COLOR: "1" };
  return execa("gh", args, { cwd, input, env, extendEnv: false, reject: false, timeout: GH_MS });
}

export async function assertGh(): Promise<void> {
  if ((await gh(["--version"])).failed)
    throw new Problem(
      "The GitHub command line, `gh`, is not installed.",
      "Install it, and run `gh auth login`.",
      "conflict",
    );
}

/** The remote that a branch follows, and its name there. */
export async function remoteOf(repo: string, branch: string): Promise<{ remote: string; base: string }> {
  const setting = (key: string): Promise<string | null> =>
    git(repo, ["config", `branch.${branch}.${key}`]).catch(orNull);
  const remotes = (await git(repo, ["remote"])).split("\n").filter(Boolean);
  const followed = await setting("remote");
  const remote = [followed, "origin", ...remotes].find((name) => name && remotes.includes(name));
  if (!remote) throw new Problem("The repository has no remote.", "Add one: git remote add origin URL", "conflict");
  return { remote, base: (remote === followed && (await setting("merge"))?.replace("refs/heads/", "")) || branch };
}

/** Whether `commit` builds on something that the remote's branch once held, and has lost by the last fetch. */
export async function buildsOnDropped(repo: string, remoteBranch: string, commit: string): Promise<boolean> {
  const ref = `refs/remotes/${remoteBranch}`;
  const fork = await git(repo, ["merge-base", "--fork-point", ref, commit]).catch(orNull);
  return fork !== null && !(await isAncestor(repo, fork, ref));
}

export type Publishing = {
  repo: string;
  remote: string;
  base: string;
  branch: string;
  commit: string;
  /** A commit of an earlier push that this one may take off the branch. */
  replaces: string | undefined;
  title: string;
  /** Whether a pull request that exists keeps the title that it has, which the owner may have edited there. */
  keepsTitle: boolean;
  body: string;
};

/** Gives the pull request's address. One that the branch has already gets the new text. It overwrites no commit but `replaces`. */
export async function publish(request: Publishing): Promise<string> {
  const { repo, remote, base, branch, commit, replaces, title, keepsTitle, body } = request;
  const lease = replaces ? [`--force-with-lease=refs/heads/${branch}:${replaces}`] : [];
  await ownerGit(repo, ["push", "--quiet", ...lease, "--", remote, `${commit}:refs/heads/${branch}`]).catch(
    (error: unknown) => {
      throw new Problem(
        `git could not push to ${remote}:\n${messageOf(error)}`,
        "Put that right, and try again.",
        "conflict",
      );
    },
  );
  const text = [`--title=${title}`, "--body-file=-"];
  const made = await gh(["pr", "create", `--head=${branch}`, `--base=${base}`, ...text], repo, body);
  const existing = made.failed && /already exists:?\s+(https?:\/\/\S+)/.exec(made.stderr)?.[1];
  const changes = keepsTitle ? ["--body-file=-"] : text;
  const { failed, stdout, stderr } = existing ? await gh(["pr", "edit", existing, ...changes], repo, body) : made;
  const url = existing || /^https?:\/\/\S+$/m.exec(stdout)?.[0];
  if (url && !failed) return url;
  throw new Problem(
    `The branch is pushed, but gh could not open its pull request:\n${stderr || stdout}`,
    "Put that right, and try again.",
    "conflict",
  );
}
