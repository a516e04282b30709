// Landing a commit on the owner's branch, as one squashed commit. The new commit is made aside and the branch is
// fast-forwarded to it, so a refusal at any point leaves the owner's checkout exactly as it was.

import { constants } from "node:fs";
import { access, mkdir, readFile, rm, writeFile } from "node:fs/promises";
import { dirname } from "node:path";
import { execa } from "execa";
import { messageOf, Problem } from "../core/errors";
import { userEnv } from "../system/environment";
import { fields, git, orNull, ownerGit } from "./git";
import { changedFiles, resolveCommit } from "./repository";
import { identityOf } from "./snapshot";
import { addWorktree, removeWorktree } from "./worktrees";

/** `scratch` is a path that Muster may use and remove. */
export type Landing = { repo: string; target: string; base: string; commit: string; scratch: string };

type Plan = { tip: string; tree: string; checkout: string | undefined };

/** Commits on the target since the run's base. */
export async function commitsBehind({ repo, target, base }: Landing): Promise<number> {
  return Number(await git(repo, ["rev-list", "--count", `${base}..refs/heads/${target}`, "--"]).catch(orNull));
}

/** Throws the Problem that would stop this landing. */
export async function planLanding(landing: Landing): Promise<Plan> {
  const { repo, target, base, commit } = landing;
  const tip = await resolveCommit(repo, `refs/heads/${target}`);
  if (!tip) throw refusal(`The branch ${target} no longer exists.`, `Create it again: git branch ${target} ${base}`);
  const tree = tip === base ? await git(repo, ["rev-parse", `${commit}^{tree}`]) : await mergedTree(landing, tip);
  const touched = (await changedFiles(repo, tip, tree)).flatMap(({ path, oldPath }) => [path, oldPath]);
  if (touched.length === 0) throw refusal(`The run would change nothing on ${target}.`, "Archive the run.");

  const checkout = await checkoutOf(repo, target);
  const status = checkout && (await ownerGit(checkout, ["status", "--porcelain", "-z", "--no-renames", "-uall"]));
  const inTheWay = fields(status ?? "")
    .map((entry) => entry.slice(3))
    .filter((path) => touched.includes(path));
  if (inTheWay.length > 0) {
    throw refusal(
      `Landing would overwrite your uncommitted changes to ${inTheWay.join(", ")}.`,
      "Commit or stash them, then land again.",
    );
  }
  return { tip, tree, checkout };
}

/** Gives the new commit. */
export async function land(landing: Landing, message: string): Promise<string> {
  const { repo, target } = landing;
  const { tip, tree, checkout } = await planLanding(landing);
  const input = await passCommitMsgHook(landing, message);
  const signs = (await ownerGit(repo, ["config", "--bool", "commit.gpgSign"]).catch(orNull)) === "true";
  const known = await ownerGit(repo, ["var", "GIT_COMMITTER_IDENT"]).catch(orNull);
  try {
    const args = ["commit-tree", tree, "-p", tip, ...(signs ? ["-S"] : [])];
    const landed = await ownerGit(repo, args, { input, env: known ? {} : identityOf("owner") });
    if (checkout)
      await ownerGit(checkout, ["merge", "--ff-only", "--no-autostash", "--no-overwrite-ignore", "--quiet", landed]);
    else await ownerGit(repo, ["update-ref", `refs/heads/${target}`, landed, tip]);
    return landed;
  } catch (error) {
    throw refusal(
      `git refused to land the run:\n${messageOf(error)}`,
      "Nothing was changed. Put that right, then land again.",
    );
  }
}

function refusal(cause: string, fix: string): Problem {
  return new Problem(cause, fix, "conflict");
}

async function mergedTree({ repo, target, commit, scratch }: Landing, tip: string): Promise<string> {
  const worktree = await addWorktree(repo, scratch, tip);
  try {
    await git(worktree, ["merge", "--squash", "--ff", "--no-verify-signatures", commit], { env: identityOf("owner") });
    return await git(worktree, ["write-tree"]);
  } catch (error) {
    const conflicts = new Set(
      fields(await git(worktree, ["ls-files", "-z", "--unmerged"])).map((entry) => entry.split("\t")[1]),
    );
    const cause =
      conflicts.size > 0 ? `It conflicts with ${target} in ${[...conflicts].join(", ")}.` : messageOf(error);
    throw refusal(
      `The run cannot be merged. ${cause}`,
      `Merge it by hand (git merge ${commit.slice(0, 12)}), or launch the goal again.`,
    );
  } finally {
    await removeWorktree(repo, scratch);
  }
}

async function checkoutOf(repo: string, branch: string): Promise<string | undefined> {
  const entries = (await git(repo, ["worktree", "list", "--porcelain"]))
    .split("\n\n")
    .map((entry) => entry.split("\n"));
  return entries.find((lines) => lines.includes(`branch refs/heads/${branch}`))?.[0]?.slice("worktree ".length);
}

async function passCommitMsgHook({ repo, scratch }: Landing, message: string): Promise<string> {
  const hook = await ownerGit(repo, ["rev-parse", "--path-format=absolute", "--git-path", "hooks/commit-msg"]);
  if (
    !(await access(hook, constants.X_OK).then(
      () => true,
      () => false,
    ))
  )
    return `${message}\n`;
  await mkdir(dirname(scratch), { recursive: true });
  await writeFile(scratch, `${message}\n`);
  try {
    const options = { cwd: repo, env: userEnv(), extendEnv: false, all: true, reject: false, input: "" } as const;
    const { failed, all } = await execa("sh", ["-c", '"$0" "$1"', hook, scratch], options);
    if (failed)
      throw refusal(`Your commit-msg hook refused the message:\n${all}`, "Edit the message, then land again.");
    return await readFile(scratch, "utf8");
  } finally {
    await rm(scratch);
  }
}
