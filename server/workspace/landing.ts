// Landing a commit on the owner's branch, as one squashed commit. The new commit is made aside and the branch is
// fast-forwarded to it, so a refusal at any point leaves the owner's checkout exactly as it was.

import { symlink } from "node:fs/promises";
import { join } from "node:path";
import { messageOf, Problem } from "../core/errors";
import { fields, git, orNull, ownerGit } from "./git";
import { hooksFolder, ignoredPaths } from "./habits";
import { changedFiles, isAncestor, resolveCommit } from "./repository";
import { identityOf } from "./snapshot";
import { addWorktree, removeWorktree } from "./worktrees";

/** `target` is a branch, or `HEAD` for a checkout that is on none. `scratch` is a path that Muster may use and remove. */
export type Landing = { repo: string; target: string; base: string; commit: string; scratch: string };

type Plan = { tip: string; tree: string; checkout: string | undefined };

/** Commits on the target since the run's base. */
export async function commitsBehind({
  repo,
  target,
  base,
}: Pick<Landing, "repo" | "target" | "base">): Promise<number> {
  return Number(await git(repo, ["rev-list", "--count", `${base}..${refOf(target)}`, "--"]).catch(orNull));
}

/** Throws the Problem that would stop this landing. */
export async function planLanding(landing: Landing): Promise<Plan> {
  const { repo, target, base, commit } = landing;
  const tip = await resolveCommit(repo, refOf(target));
  if (!tip) throw refusal(`The branch ${target} no longer exists.`, `Create it again: git branch ${target} ${base}`);
  const tree = tip === base ? await git(repo, ["rev-parse", `${commit}^{tree}`]) : await mergedTree(landing, tip);
  const touched = (await changedFiles(repo, tip, tree)).flatMap(({ path, oldPath }) => [path, oldPath]);
  if (touched.length === 0) throw refusal(`The run would change nothing on ${target}.`, "Archive the run.");

  const checkout = target === "HEAD" ? repo : await checkoutOf(repo, target);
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

/** `intend` is given the new commit before the branch moves to it. */
export async function land(
  landing: Landing,
  message: string,
  intend: (commit: string) => Promise<unknown>,
): Promise<void> {
  const { repo, target } = landing;
  const { tip, tree, checkout } = await planLanding(landing);
  try {
    const landed = await commitAsOwner(landing, tip, tree, message);
    await intend(landed);
    if (checkout)
      await ownerGit(checkout, ["merge", "--ff-only", "--no-autostash", "--no-overwrite-ignore", "--quiet", landed]);
    else await ownerGit(repo, ["update-ref", `refs/heads/${target}`, landed, tip]);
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

async function mergedTree({ repo, target, base, commit, scratch }: Landing, tip: string): Promise<string> {
  const worktree = await addWorktree(repo, scratch, tip);
  try {
    const env = identityOf("owner");
    // A base that the target does not hold would bring its own commits along, so the work is merged from there.
    const ours = (await isAncestor(repo, base, tip))
      ? tip
      : await git(repo, ["commit-tree", `${tip}^{tree}`, "-p", base, "-m", target], { env });
    if (ours !== tip) await git(worktree, ["update-ref", "HEAD", ours]);
    await git(worktree, ["merge", "--squash", "--ff", "--no-verify-signatures", commit], { env });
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

export function refOf(target: string): string {
  return target === "HEAD" ? target : `refs/heads/${target}`;
}

/** With the owner's hooks, identity and signing. The hooks' tools are linked in from the owner's checkout. */
async function commitAsOwner({ repo, scratch }: Landing, tip: string, tree: string, message: string): Promise<string> {
  const worktree = await addWorktree(repo, scratch, tip);
  try {
    await git(worktree, ["read-tree", "--reset", "-u", tree]);
    const tools = (await ignoredPaths(repo)).filter((path) => /(^|\/)(node_modules\/|\.?venv\/|\.env)$/.test(path));
    for (const path of tools.map((name) => name.replace(/\/$/, "")))
      await symlink(join(repo, path), join(scratch, path)).catch(() => {});
    const isKnown = await ownerGit(repo, ["var", "GIT_COMMITTER_IDENT"]).catch(orNull);
    const args = [
      "-c",
      `core.hooksPath=${await hooksFolder(repo)}`,
      "commit",
      "--quiet",
      "--cleanup=whitespace",
      "--file=-",
    ];
    await ownerGit(scratch, args, { input: `${message}\n`, env: isKnown ? {} : identityOf("owner") });
    return await git(worktree, ["rev-parse", "HEAD"]);
  } finally {
    await removeWorktree(repo, scratch);
  }
}
